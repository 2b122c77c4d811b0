package gen

import (
	"context"
	"fmt"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

// hardBoards returns the families that were each made to hurt one engine of a stacking game. Their
// cases are small, so that the engine's rivals accept them too.
func hardBoards(rule stack.Rule, game string) []Family[stack.Case] {
	const widest = 14 // the largest board that every engine but avx512 takes
	unlimited := judgeShape()
	unlimited.Stack = stack.MaxStack
	open, crowded := unlimited, unlimited
	open.Size = widest
	crowded.Size = stack.JudgeMinSize
	wide, few := judgeShape(), judgeShape()
	wide.Size = widest
	few.Pieces = stack.JudgeMinPieces
	few.Turns = 200
	halfRed := fillEach(checkBoard, palette{red: certain / 2}.board)

	common := []Family[stack.Case]{{
		Name: "short", Against: "packed", Shape: wide, Fill: fillEach(checkShortGame, shortGame),
		About: "Games that end on their third move, on a large board: whatever an engine prepares is wasted",
	}, {
		Name: "few-pieces", Against: "cycle", Shape: few, Fill: endless(rule).Fill,
		About: "Four pieces that never repeat a position: " +
			"saving and comparing gain nothing, and have few moves to hide behind",
	}, {
		Name: "stragglers", Against: "avx2", Shape: judgeShape(), Fill: oneLongAmongShort(rule),
		About: "One endless game among 255 that end on their third move: " +
			"a whole vector goes on stepping for its one lane",
	}}
	if rule == stack.BottomMoves {
		return append(common, []Family[stack.Case]{{
			Name: "one-stack", Against: "queue", Shape: unlimited, Fill: towers(rule).Fill,
			About: "All pieces in one stack that reverses at nearly every move: " +
				"costly to copy, yet too low to repay a tree",
		}, {
			Name: "reversals", Against: "linked", Shape: judgeShape(), Fill: variationsOf(rule, game, "work-reversals"),
			About: "Variations of the record for reversals, each of which changes the set of bottom pieces",
		}, {
			// A stack of two that faces along both axes turns at every red cell. With no blue to pen
			// it in, it roams the whole board before it repeats.
			Name: "open", Against: "orbit", Shape: open, Fill: halfRed,
			About: "Open boards, half red, with no limit on a stack: each join makes a stack whose long orbit " +
				"is followed to its end, and thrown away at the next join",
		}}...)
	}
	return append(common, []Family[stack.Case]{{
		Name: "carrying", Against: "queue", Shape: judgeShape(), Fill: variationsOf(rule, game, "work-carried"),
		About: "Variations of the record for pieces carried: most moves take a load along",
	}, {
		Name: "crowded", Against: "linked", Shape: crowded, Fill: halfRed,
		About: "Ten pieces on 16 open cells: most moves split or join stacks, of unpredictable height",
	}, {
		// With no blue cells every piece sweeps a whole row or column, so it crosses the path of any group.
		Name: "open", Against: "islands", Shape: open, Fill: halfRed,
		About: "Open boards, half red, with no limit on a stack: pieces go on disturbing each other " +
			"for hundreds of turns, so islands form late and are soon put back",
	}}...)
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

// hardMoves returns the families that were each made to hurt one engine of the king game.
func hardMoves() []Family[king.Case] {
	besideEdgeStone := func(p position) bool { return onEdge(p.stone) && !inCorner(p.stone) && p.apart() == 1 }

	brief := anyWalk()
	brief.length = func(moves, _, draw int) int { return moves - draw%(moves/2+1) }
	uneven := walksWithin(func(p position) bool { return !onEdge(p.stone) }, isPush)
	uneven.length = func(moves, index, _ int) int {
		if index%4 == 0 {
			return moves
		}
		return moves / 256
	}
	adrift := walksWithin(func(p position) bool { return inCentre(p.king) && inCorner(p.stone) }, isPush)

	return []Family[king.Case]{
		walksWithin(besideEdgeStone, isBlocked).family(Family[king.Case]{
			Name: "jostling", Against: "grid", Shape: Shape{Moves: 1 << 12},
			About: "The king jostles the stone along an edge: steps, pushes and both kinds of blocked move " +
				"come at random, and each is a branch",
		}),
		brief.family(Family[king.Case]{
			Name: "short", Against: "bitboard", Shape: Shape{Moves: 12},
			About: "Cases of 6 to 12 moves: an engine starts and stops often, at unpredictable times",
		}),
		brief.family(Family[king.Case]{
			Name: "tiny", Against: "pairs", Shape: Shape{Moves: 7},
			About: "Cases of 4 to 7 moves from anywhere on the board: each load from a table waits for " +
				"the one before, and misses the first cache",
		}),
		uneven.family(Family[king.Case]{
			Name: "uneven", Against: "table", Shape: Shape{Moves: 1 << 16},
			About: "One case in four is long, so none are played side by side, " +
				"and king and stone roam more of the table than the first cache holds",
		}),
		adrift.family(Family[king.Case]{
			Name: "adrift", Against: "avx2", Shape: Shape{Moves: 1 << 19},
			About: "Long cases in which the king touches neither edge nor stone: " +
				"nothing brings a wrong guess back to the truth, so chunks cannot be played side by side",
		}),
	}
}

func inCorner(s king.Square) bool { return s.Col()%7 == 0 && s.Row()%7 == 0 }

func inCentre(s king.Square) bool { return min(s.Col(), s.Row()) >= 2 && max(s.Col(), s.Row()) <= 5 }
