package gen

import (
	"context"
	"fmt"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

// worstBoards returns each engine's worst known input among small cases, which
// its rivals accept too. Beyond them, towers is the worst for queue and linked.
func worstBoards(rule stack.Rule, game string) []Family[stack.Case] {
	const widestPacked = 14
	unlimited := judgeShape()
	unlimited.Stack = stack.MaxStack
	wide, few := judgeShape(), judgeShape()
	wide.Size = widestPacked
	few.Pieces, few.Turns = stack.JudgeMinPieces, 200

	var families []Family[stack.Case]
	if rule == stack.BottomMoves {
		tower := towers(rule).Fill
		families = []Family[stack.Case]{
			{"worst-queue", "All pieces in one stack: each move copies and reverses it in a temporary list, " +
				"and each turn visits nine pieces that cannot move", unlimited, tower},
			{"worst-linked", "Variations of the record for reversals: every reversal leaves the short path " +
				"and changes the set of bottom pieces", judgeShape(), variationsOf(rule, game, "work-reversals")},
			{"worst-tree", "All pieces in one stack that reverses at nearly every move, " +
				"too low to repay a tree", unlimited, tower},
			worstOrbit(),
		}
	} else {
		crowded := unlimited
		crowded.Size = stack.JudgeMinSize
		crowd := fillEach(checkBoard, palette{red: certain / 2}.board)
		families = []Family[stack.Case]{
			{"worst-queue", "Variations of the record for pieces carried: " +
				"most moves copy a load through a temporary list",
				judgeShape(), variationsOf(rule, game, "work-carried")},
			{"worst-linked", "Ten pieces on 16 open cells: loads of unpredictable length, " +
				"each followed link by link", crowded, crowd},
			{"worst-tree", "Ten pieces on 16 open cells: most moves split or join trees " +
				"that are too low to repay it", crowded, crowd},
			worstIslands(),
		}
	}
	short := fillEach(checkShortGame, shortGame)
	return append(families, []Family[stack.Case]{
		{"worst-packed", "Games that end on their third move, on the largest board that it takes: " +
			"its tables are built for nothing", wide, short},
		{"worst-cycle", "Four pieces that never repeat a position: " +
			"saving and comparing gain nothing, and have few moves to hide behind", few, endless(rule).Fill},
		{"worst-avx2", "One endless game among 255 that end on their third move: " +
			"a whole vector goes on stepping for its one lane", judgeShape(), oneLongAmongShort(rule)},
		{"worst-auto", "As worst-avx2: most games cost so little that auto's look at them shows",
			judgeShape(), oneLongAmongShort(rule)},
	}...)
}

// oneLongAmongShort makes games that end at once, with an endless one at long intervals.
func oneLongAmongShort(rule stack.Rule) fill[stack.Case] {
	const interval = 256
	return func(ctx context.Context, shape Shape, seed uint64, first int, cases []stack.Case) error {
		err := fillEach(checkShortGame, shortGame)(ctx, shape, seed, first, cases)
		for i := 0; i < len(cases) && err == nil; i++ {
			if (first+i)%interval == 0 {
				err = endless(rule).Fill(ctx, shape, seed, first+i, cases[i:i+1])
			}
		}
		return err
	}
}

func checkShortGame(shape Shape) error {
	if err := checkBoard(shape); err != nil {
		return err
	}
	if shape.Stack > min(shape.Size, shape.Pieces) {
		return fmt.Errorf("a stack of %d forms at once only with a size and a number of pieces of at least that",
			shape.Stack)
	}
	return nil
}

// shortGame makes a random board whose first pieces stand in a row and sweep
// each other into the final stack.
func shortGame(shape Shape, random *rules.Random, c *stack.Case) {
	uniform().board(shape, random, c)
	row, left := random.Below(c.Size), random.Below(c.Size-c.Stack+1)
	for i := range c.Stack {
		place := stack.Piece{Row: uint16(row), Col: uint16(left + i), Dir: stack.Right}
		for j, other := range c.Pieces {
			if other.Row == place.Row && other.Col == place.Col {
				c.Pieces[j] = c.Pieces[i]
			}
		}
		c.Pieces[i] = place
		c.Cells[row*c.Size+left+i] = stack.Colour(random.Below(2))
	}
	turnAtRandom(random, c)
}
