// Package board separates how a stacking game is stored and moved (a Board) from
// how it is driven to its last turn, so that engines can combine the two freely.
package board

import (
	"context"

	"github.com/boardbench/boardbench/engines/stack"
)

// A Board holds one game at a time, and reuses its memory for the next.
type Board interface {
	// Load sets up c, whatever state the game before was left in. The board may
	// read c until the next Load.
	Load(c *stack.Case)

	// Play goes on from where the clock stands and keeps it up to date. It returns
	// when the clock shows until turns, or soon after its fuel has run out, or with
	// true at the move that ends the game, whose turn it does not count.
	Play(clock *Clock, until int64) (ended bool)

	// Report stores the position in pieces, which has an element for each piece.
	Report(pieces []stack.Placed)
}

// A Saver is a Board that can tell when a position comes round again.
type Saver interface {
	Board
	// Save remembers the position between two turns, in place of the one before.
	Save()
	// AtSaved reports whether the position between two turns is exactly the saved
	// one. It is called often, and only after a Save.
	AtSaved() bool
}

// A Clock says how far a game has come, and how much more may be done before
// someone looks at the context.
type Clock struct {
	Turns int64 // the turns that are over
	Gone  int   // the pieces that have had their go in the next; 0 if a board plays only whole turns
	Fuel  int   // in units of about one simple move
}

// MaxFuel is the fuel between two looks at the context.
const MaxFuel = 1 << 15

// Burn uses fuel. When it has run out, Burn refills it and returns ctx.Err().
func (c *Clock) Burn(ctx context.Context, fuel int) error {
	c.Fuel -= fuel
	if c.Fuel > 0 {
		return nil
	}
	c.Fuel = MaxFuel
	return ctx.Err()
}

// Reserve pays for the next goes of this turn, as many as the fuel allows, and counts
// them as gone. They belong to the pieces from first up to last, which is excluded.
func (c *Clock) Reserve(pieces int) (first, last uint32) {
	first = uint32(c.Gone)
	goes := min(pieces-c.Gone, c.Fuel)
	c.Gone, c.Fuel = c.Gone+goes, c.Fuel-goes
	return first, uint32(c.Gone)
}

// EndTurn ends the turn if all the pieces have had their go.
func (c *Clock) EndTurn(pieces int) {
	if c.Gone == pieces {
		c.Turns, c.Gone = c.Turns+1, 0
	}
}

// Drive plays b until the clock shows until turns, the game ends or ctx is done.
func Drive(ctx context.Context, b Board, clock *Clock, until int64) (ended bool, err error) {
	for !ended && err == nil && clock.Turns < until {
		ended = b.Play(clock, until)
		err = clock.Burn(ctx, 0)
	}
	return ended, err
}

// A Driver takes a loaded board to the end of the game or of turn last.
type Driver[B Board] func(ctx context.Context, b B, clock *Clock, last int64) (ended bool, err error)

// An Engine plays each case on a board. It accepts every case.
type Engine[B Board] struct {
	board B
	drive Driver[B]
	clock Clock
}

// NewEngine returns an engine that drives every case on b.
func NewEngine[B Board](b B, drive Driver[B]) *Engine[B] { return &Engine[B]{board: b, drive: drive} }

// EveryTurn returns an engine that plays all the turns of every case on b.
func EveryTurn(b Board) *Engine[Board] { return NewEngine(b, Drive) }

// Accept returns nil.
func (*Engine[B]) Accept(*stack.Case) error { return nil }

// Run plays the cases one after another.
func (e *Engine[B]) Run(ctx context.Context, cases []stack.Case, out []stack.Result) error {
	e.clock.Fuel = 0 // so that the first case looks at ctx
	for i := range cases {
		c := &cases[i]
		if err := e.clock.Burn(ctx, len(c.Pieces)+len(c.Cells)/16); err != nil {
			return err
		}
		e.board.Load(c)
		e.clock.Turns, e.clock.Gone = 0, 0
		ended, err := e.drive(ctx, e.board, &e.clock, c.Turns)
		if err != nil {
			return err
		}
		answer := int64(stack.NoStack)
		if ended {
			answer = e.clock.Turns + 1
		}
		out[i].Reset(answer, len(c.Pieces))
		e.board.Report(out[i].Pieces)
	}
	return nil
}

// AllMatch reports whether matches holds for 0 to n-1. It starts at *witness and
// leaves that at a mismatch: what differed from the saved position last time
// probably still does, so a game that does not repeat costs about one test.
func AllMatch(n int, witness *int, matches func(int) bool) bool {
	for range n {
		if !matches(*witness) {
			return false
		}
		*witness++
		if *witness == n {
			*witness = 0
		}
	}
	return true
}

// A Grid is the cells of a case inside a blue border. A cell is an index, and a
// direction is the step that it adds to one, so turning back is a negation.
type Grid struct {
	Colours []stack.Colour
	// Occupants says for each cell which stack is there, in the board's own terms, or 0.
	// The board zeroes what it set before the next Load, which is less work than
	// clearing a large grid.
	Occupants []uint32

	stride uint32
	steps  [4]int32
}

// Load copies the colours of c.
func (g *Grid) Load(c *stack.Case) {
	stride := c.Size + 1 // one blue cell ends a row and begins the next
	cells := stride * (c.Size + 2)
	g.Colours, g.Occupants = Resize(g.Colours, cells), Resize(g.Occupants, cells)
	g.stride = uint32(stride)
	g.steps = [4]int32{stack.Right: 1, stack.Left: -1, stack.Up: -int32(stride), stack.Down: int32(stride)}
	for col := range stride {
		g.Colours[col], g.Colours[cells-stride+col] = stack.Blue, stack.Blue
	}
	for row := range c.Size {
		padded := g.Colours[(row+1)*stride:][:stride]
		copy(padded, c.Cells[row*c.Size:][:c.Size])
		padded[c.Size] = stack.Blue
	}
}

// Encode returns the cell and the step of p.
func (g *Grid) Encode(p stack.Piece) (cell uint32, step int32) {
	return (uint32(p.Row)+1)*g.stride + uint32(p.Col), g.steps[p.Dir&3]
}

// Decode is the inverse of Encode.
func (g *Grid) Decode(cell uint32, step int32) stack.Piece {
	return stack.Piece{Row: uint16(cell/g.stride - 1), Col: uint16(cell % g.stride), Dir: Direction(step)}
}

// Direction returns the direction of a step.
func Direction(step int32) stack.Direction {
	backwards := uint32(step) >> 31
	vertical := uint32(1-step*step) >> 31
	return stack.Direction(vertical<<1 | (backwards ^ vertical))
}

// Aim returns the step that a piece has after turning back from blue, if it must,
// and the cell that it then heads for. Bounces are too irregular for a branch.
func Aim(colours []stack.Colour, from uint32, step int32) (to uint32, aimed int32) {
	blocked := int32(colours[from+uint32(step)] / stack.Blue)
	aimed = (step ^ -blocked) + blocked
	return from + uint32(aimed), aimed
}

// Resize returns a list of the given length. It keeps the memory and contents of
// list if there is room, and is otherwise all zeros.
func Resize[T any](list []T, length int) []T {
	if length > cap(list) {
		return make([]T, length)
	}
	return list[:length]
}
