// Package grid is the textbook solution to the king game, and the reference that
// every other engine must agree with: the moves become a queue of (column, row)
// offsets, and each is applied with bounds checks.
//
// It loses where blocked moves and pushes are hard to predict, since each is a branch.
package grid

import (
	"context"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
)

// Spec describes the engine.
func Spec() engines.Spec[king.Case, king.Result] {
	return engines.Spec[king.Case, king.Result]{
		Name: "grid",
		Idea: "The reference: a queue of (column, row) offsets with bounds checks",
		New:  func() engines.Engine[king.Case, king.Result] { return new(engine) },
	}
}

// queueLength keeps the queue in the first-level cache, however long the case.
const queueLength = 1024

type point struct{ col, row int }

func (p point) plus(q point) point { return point{p.col + q.col, p.row + q.row} }
func (p point) onBoard() bool      { return 0 <= p.col && p.col < 8 && 0 <= p.row && p.row < 8 }

type engine struct {
	queue []point
}

func (*engine) Accept(*king.Case) error { return nil }

func (e *engine) Run(ctx context.Context, cases []king.Case, out []king.Result) error {
	for i, c := range cases {
		k, stone := point{c.King.Col(), c.King.Row()}, point{c.Stone.Col(), c.Stone.Row()}
		for done := 0; done == 0 || done < len(c.Moves); done += queueLength {
			if err := ctx.Err(); err != nil {
				return err
			}
			e.enqueue(c.Moves[done:min(done+queueLength, len(c.Moves))])
			k, stone = e.drain(k, stone)
		}
		out[i] = king.Result{King: king.At(k.col, k.row), Stone: king.At(stone.col, stone.row)}
	}
	return nil
}

func (e *engine) enqueue(moves []king.Move) {
	queue := e.queue[:0]
	for _, m := range moves {
		cols, rows := m.Step()
		queue = append(queue, point{cols, rows})
	}
	e.queue = queue
}

func (e *engine) drain(k, stone point) (point, point) {
	for _, offset := range e.queue {
		next := k.plus(offset)
		if !next.onBoard() {
			continue
		}
		if next == stone {
			pushed := stone.plus(offset)
			if !pushed.onBoard() {
				continue
			}
			stone = pushed
		}
		k = next
	}
	return k, stone
}
