// Package queue is the textbook solution to the stacking games, and the
// reference that every other engine must agree with: a board padded with blue, a
// queue of pieces on each cell, and a temporary list for each move.
//
// A move costs time in proportion to the height of the stack, so it loses on
// tall stacks. It plays cases of any size.
package queue

import (
	"context"
	"slices"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
)

// Spec describes the engine for the game that has the given rule.
func Spec(rule stack.Rule) engines.Spec[stack.Case, stack.Result] {
	return engines.Spec[stack.Case, stack.Result]{
		Name: "queue",
		Idea: "The reference: a padded board, a queue per cell, a temporary list per move",
		New:  func() engines.Engine[stack.Case, stack.Result] { return &engine{rule: rule} },
	}
}

// checkEvery is how many pieces are visited or carried between looks at the context.
const checkEvery = 1 << 16

// shortLoad is the most pieces in a temporary list that is on the goroutine's stack.
const shortLoad = 8

type piece struct {
	cell int32
	dir  stack.Direction
}

type engine struct {
	rule     stack.Rule
	stride   int32
	steps    [4]int32
	colours  []stack.Colour
	queues   [][]int32 // bottom piece first; all empty between games
	pieces   []piece
	longList []int32
	work     int
}

func (*engine) Accept(*stack.Case) error { return nil }

func (e *engine) Run(ctx context.Context, cases []stack.Case, out []stack.Result) error {
	for i := range cases {
		if err := ctx.Err(); err != nil {
			return err
		}
		e.load(&cases[i])
		turn, err := e.play(ctx, &cases[i])
		e.unload(turn, &out[i])
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *engine) load(c *stack.Case) {
	stride := c.Size + 2
	e.stride = int32(stride)
	e.steps = [4]int32{stack.Right: 1, stack.Left: -1, stack.Up: -e.stride, stack.Down: e.stride}
	cells := stride * stride
	if len(e.colours) < cells {
		e.colours, e.queues = make([]stack.Colour, cells), make([][]int32, cells)
	}
	for cell := range cells {
		e.colours[cell] = stack.Blue
	}
	for row := range c.Size {
		copy(e.colours[(row+1)*stride+1:], c.Cells[row*c.Size:][:c.Size])
	}
	e.pieces = slices.Grow(e.pieces[:0], len(c.Pieces))
	for i, p := range c.Pieces {
		cell := (int32(p.Row)+1)*e.stride + int32(p.Col) + 1
		e.pieces = append(e.pieces, piece{cell, p.Dir})
		e.queues[cell] = append(e.queues[cell], int32(i))
	}
}

func (e *engine) play(ctx context.Context, c *stack.Case) (int64, error) {
	for turn := int64(1); turn <= c.Turns; turn++ {
		for i := range e.pieces {
			if e.move(int32(i)) >= c.Stack {
				return turn, nil
			}
			e.work++
			if e.work >= checkEvery {
				e.work = 0
				if err := ctx.Err(); err != nil {
					return 0, err
				}
			}
		}
	}
	return stack.NoStack, nil
}

// move gives a piece its go. It returns the height of the stack that the piece
// lands in, or 0 if it stays.
func (e *engine) move(mover int32) int {
	p := &e.pieces[mover]
	from := p.cell
	level := 0
	if e.rule == stack.AnyMoves {
		level = slices.Index(e.queues[from], mover)
	} else if e.queues[from][0] != mover {
		return 0
	}

	to := from + e.steps[p.dir]
	if e.colours[to] == stack.Blue {
		p.dir = p.dir.Reverse()
		to = from + e.steps[p.dir]
		if e.colours[to] == stack.Blue {
			return 0
		}
	}

	carried := e.queues[from][level:]
	list := make([]int32, 0, shortLoad)
	if len(carried) > shortLoad {
		e.longList = slices.Grow(e.longList[:0], len(carried))
		list = e.longList
	}
	list = append(list, carried...)
	e.queues[from] = e.queues[from][:level]
	if level == 0 && cap(e.queues[from]) > 2*shortLoad {
		// A tall stack takes its memory along, rather than leave some on every cell that it visits.
		if len(e.queues[to]) == 0 {
			e.queues[to] = e.queues[from]
		}
		e.queues[from] = nil
	}

	if e.colours[to] == stack.Red {
		slices.Reverse(list)
	}
	for _, i := range list {
		e.pieces[i].cell = to
	}
	e.queues[to] = append(e.queues[to], list...)
	e.work += len(list)
	return len(e.queues[to])
}

// unload reports the position and empties the board for the next game.
func (e *engine) unload(turn int64, out *stack.Result) {
	out.Reset(turn, len(e.pieces))
	for _, p := range e.pieces {
		row, col := uint16(p.cell/e.stride-1), uint16(p.cell%e.stride-1)
		for level, i := range e.queues[p.cell] {
			piece := stack.Piece{Row: row, Col: col, Dir: e.pieces[i].dir}
			out.Pieces[i] = stack.Placed{Piece: piece, Level: int32(level)}
		}
		e.queues[p.cell] = e.queues[p.cell][:0]
	}
}
