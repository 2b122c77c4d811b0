package rules

import (
	"context"
	"sync"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
)

// StackCounts says how much work a stacking game is.
type StackCounts struct {
	Moves     int64 // goes at which the piece is allowed to move, blocked or not
	Carried   int64 // pieces that rode on a mover, summed over the moves
	Reversals int64 // loads of two or more pieces that landed on red
	Bounces   int64 // times that blue or the edge turned a mover round, blocked or not
}

// checkEvery is how many pieces are visited or carried between looks at the context.
const checkEvery = 1 << 16

var idleGames = sync.Pool{New: func() any { return new(Stack) }}

// CountStack plays the valid case c to its end and counts what happens.
func CountStack(ctx context.Context, rule stack.Rule, c *stack.Case) (StackCounts, error) {
	g := idleGames.Get().(*Stack)
	defer idleGames.Put(g)
	g.Reset(rule, c)

	var counts StackCounts
	work := checkEvery
	for range c.Turns {
		for mover := range int32(len(c.Pieces)) {
			if work++; work >= checkEvery {
				if err := ctx.Err(); err != nil {
					return StackCounts{}, err
				}
				work = 0
			}
			m := g.Plan(mover)
			if m.Outcome == Buried {
				continue
			}
			load, height := g.Apply(&m)
			counts.Moves++
			if m.Outcome != Stepped {
				counts.Bounces++
			}
			if load > 1 {
				counts.Carried += int64(load - 1)
				work += load
				if m.Reverse {
					counts.Reversals++
				}
			}
			if height >= c.Stack {
				return counts, nil
			}
		}
	}
	return counts, nil
}

// KingCounts says what happens in a king game.
type KingCounts struct {
	Pushes  int64 // moves that push the stone
	Blocked int64 // moves that are skipped
}

// CountKing plays the valid case c and counts what happens.
func CountKing(c *king.Case) KingCounts {
	var counts KingCounts
	var outcome KingOutcome
	g := KingAtStart(c)
	for _, m := range c.Moves {
		switch g, outcome = g.Plan(StepOf(m)); outcome {
		case Pushed:
			counts.Pushes++
		case KingBlocked, StoneBlocked:
			counts.Blocked++
		case Walked:
		}
	}
	return counts
}
