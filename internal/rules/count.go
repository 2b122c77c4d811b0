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

var idleGames = sync.Pool{New: func() any { return new(Stack) }}

// WithStack lends use a game at the start of the valid case c.
func WithStack(rule stack.Rule, c *stack.Case, use func(*Stack)) {
	g := idleGames.Get().(*Stack)
	defer idleGames.Put(g)
	g.Reset(rule, c)
	use(g)
}

// CountStack plays the valid case c to its end and counts what happens.
func CountStack(ctx context.Context, rule stack.Rule, c *stack.Case) (counts StackCounts, err error) {
	WithStack(rule, c, func(g *Stack) { err = g.Play(ctx, func() { counts.add(&g.Move) }) })
	return counts, err
}

func (n *StackCounts) add(m *StackMove) {
	if m.Outcome == Buried {
		return
	}
	n.Moves++
	if m.Outcome != Stepped {
		n.Bounces++
	}
	if m.Load > 1 {
		n.Carried += int64(m.Load - 1)
		if m.Reverse {
			n.Reversals++
		}
	}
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
		g, outcome = g.Plan(StepOf(m))
		switch outcome {
		case Pushed:
			counts.Pushes++
		case KingBlocked, StoneBlocked:
			counts.Blocked++
		case Walked:
		}
	}
	return counts
}

// CellsInUse plays the valid case c, and marks the cells whose colour matters to some move.
func CellsInUse(rule stack.Rule, c *stack.Case) []bool {
	used := make([]bool, len(c.Cells))
	WithStack(rule, c, func(g *Stack) {
		for g.PlayMove() {
			for _, dir := range [...]stack.Direction{g.Move.Faced, g.Move.Faces} {
				cell := g.Next(g.Move.From, dir)
				if g.Move.Outcome != Buried && g.OnBoard(cell) {
					row, col := g.RowCol(cell)
					used[row*c.Size+col] = true
				}
			}
		}
	})
	return used
}
