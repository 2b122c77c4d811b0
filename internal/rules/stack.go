// Package rules is the one statement of the three games outside the engines. All
// that must see single moves plays by it: counters, cycles, faulty variants and replays.
//
// A move is first planned, which changes nothing, and then made. A faulty variant
// edits the plan between those two steps, or the position after them.
package rules

import (
	"context"
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
)

// A Cell is a place on the board, or in the ring of blue that stands for its edge.
type Cell int32

// An Outcome is what becomes of a piece's go.
type Outcome uint8

// The outcomes.
const (
	Buried  Outcome = iota // it may not move, because it is not at the bottom
	Stepped                // it moves the way it faces
	Bounced                // it turns round and moves the other way
	Blocked                // it turns round and stays
)

// A StackMove is one piece's go.
type StackMove struct {
	Mover    int32
	Lowest   int32 // the load is this piece and all above it; by the rules, the mover
	From, To Cell  // the same if it stays
	Outcome  Outcome
	Faced    stack.Direction // before the move
	Faces    stack.Direction // after it
	Reverse  bool            // the load lands upside down
	Load     int             // how many pieces change cell; set after Stack.Planned
}

const nobody = -1

// The pieces on a cell are a list from the top down, with levels that fall by one to 0.
type piece struct {
	cell  Cell
	below int32
	level int32
	dir   stack.Direction
}

// A Stack is a stacking game in progress. Reset starts one.
type Stack struct {
	Rule  stack.Rule
	Case  stack.Case // shares its slices with the caller's; Stack and Turns may be changed in play
	Order []int32    // in which the pieces get their goes

	// Planned, if not nil, is called before each move is made, and may change Move.
	Planned func()

	Turn  int64     // of the latest go, from 1
	Move  StackMove // the latest go, unless PlayTurn played it with no Planned
	Moves int64     // goes so far at which the piece was allowed to move
	Ends  bool      // it has formed the stack that ends the game

	done    int // goes so far in this turn
	work    int // goes and carried pieces since the last look at a context
	size    int
	steps   [4]Cell
	colours []stack.Colour
	tops    []int32 // the top piece of each cell plus one, so that 0 is an empty cell
	pieces  []piece
}

// Reset sets up the valid case c, reusing the memory of the game before.
func (g *Stack) Reset(rule stack.Rule, c *stack.Case) {
	for _, p := range g.pieces {
		g.tops[p.cell] = 0
	}
	if g.size != c.Size {
		g.resize(c.Size)
	}
	for row := range c.Size {
		copy(g.colours[g.At(row, 0):], c.Cells[row*c.Size:][:c.Size])
	}
	g.pieces, g.Order = g.pieces[:0], g.Order[:0]
	for i, p := range c.Pieces {
		cell := g.At(int(p.Row), int(p.Col))
		g.pieces = append(g.pieces, piece{cell: cell, below: nobody, dir: p.Dir})
		g.Order = append(g.Order, int32(i))
		g.tops[cell] = int32(i) + 1
	}
	g.Rule, g.Case = rule, *c
	g.Turn, g.Moves, g.Ends, g.done = 0, 0, false, len(c.Pieces)
}

// resize makes the board empty and all blue. Its ring stays so until the next resize.
func (g *Stack) resize(size int) {
	stride := size + 2
	g.size = size
	g.steps = [4]Cell{stack.Right: 1, stack.Left: -1, stack.Up: Cell(-stride), stack.Down: Cell(stride)}
	g.colours = slices.Repeat([]stack.Colour{stack.Blue}, stride*stride)
	g.tops = make([]int32, stride*stride)
}

// PlayMove gives the next piece its go, or returns false if the game is over.
func (g *Stack) PlayMove() bool { return g.play(1, true) }

// PlayTurn plays to the end of a turn or of the game, or returns false if the game is over.
func (g *Stack) PlayTurn() bool { return g.play(len(g.Order), g.Planned != nil) }

// Play plays until the game is over or ctx is done. After each go it calls moved, unless that is nil.
func (g *Stack) Play(ctx context.Context, moved func()) error {
	for g.PlayMove() {
		if moved != nil {
			moved()
		}
		if err := g.Poll(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Poll returns ctx.Err(), but looks only after so much play that it is cheap to call after every go.
func (g *Stack) Poll(ctx context.Context) error {
	if g.work < 1<<16 {
		return nil
	}
	g.work = 0
	return ctx.Err()
}

// TurnIsOver reports whether the latest go is the last of its turn.
func (g *Stack) TurnIsOver() bool { return g.done == len(g.Order) }

// NextMover returns the piece whose go comes next.
func (g *Stack) NextMover() int32 { return g.Order[g.done%len(g.Order)] }

// Over reports whether a stack has ended the game or the last turn is done.
func (g *Stack) Over() bool { return g.Ends || g.TurnIsOver() && g.Turn >= g.Case.Turns }

// Answer returns the turn on which the stack has formed, or stack.NoStack.
func (g *Stack) Answer() int64 {
	if g.Ends {
		return g.Turn
	}
	return stack.NoStack
}

// play plays the given number of goes, or fewer if the turn or the game ends
// first. The searches spend their time here, so it fills in g.Move only if watched.
func (g *Stack) play(goes int, watched bool) bool {
	if g.Over() {
		return false
	}
	if g.TurnIsOver() {
		g.Turn, g.done = g.Turn+1, 0
	}
	movers := g.Order[g.done:min(g.done+goes, len(g.Order))]
	g.done, g.work = g.done+len(movers), g.work+len(movers)
	for _, mover := range movers {
		p := &g.pieces[mover]
		if p.level > 0 && g.Rule == stack.BottomMoves {
			if watched {
				g.makeWatched(mover, p.cell, p.dir, Buried)
			}
			continue
		}
		g.Moves++
		from, faces, outcome := p.cell, p.dir, Stepped
		to := g.Next(from, faces)
		if g.colours[to] == stack.Blue {
			faces, to, outcome = faces.Reverse(), 2*from-to, Bounced
			if g.colours[to] == stack.Blue {
				to, outcome = from, Blocked
			}
		}
		switch {
		case watched:
			g.makeWatched(mover, to, faces, outcome)
		case to == from:
			p.dir = faces
		case (g.tops[from]-1)^mover|p.level|g.tops[to] == 0: // alone, to an empty cell
			p.cell, p.dir, g.tops[from], g.tops[to] = to, faces, 0, mover+1
			continue
		default:
			p.dir = faces
			g.carry(mover, to, g.colours[to] == stack.Red)
		}
		if g.Ends {
			break
		}
	}
	return true
}

// makeWatched writes down a planned move, lets g.Planned change it, and makes it.
func (g *Stack) makeWatched(mover int32, to Cell, faces stack.Direction, outcome Outcome) {
	p, m := &g.pieces[mover], &g.Move
	m.Mover, m.Lowest, m.From, m.To, m.Outcome = mover, mover, p.cell, to, outcome
	m.Faced, m.Faces, m.Reverse, m.Load = p.dir, faces, to != p.cell && g.colours[to] == stack.Red, 0
	if g.Planned != nil {
		g.Planned()
	}
	p.dir = m.Faces
	if m.To != m.From {
		m.Load = g.carry(m.Lowest, m.To, m.Reverse)
	}
}

// carry moves a piece and all above it, sees whether that ends the game, and returns how many moved.
func (g *Stack) carry(piece int32, to Cell, reverse bool) int {
	lowest := &g.pieces[piece]
	top, rest, under := g.tops[lowest.cell]-1, lowest.below, g.tops[to]-1
	load, base := g.pieces[top].level-lowest.level+1, int32(g.Height(to))
	g.work += int(load)
	g.tops[lowest.cell] = rest + 1
	if reverse {
		for next, level := top, base; next != rest; level++ {
			p := &g.pieces[next]
			next, under, p.below = p.below, next, under
			p.cell, p.level = to, level
		}
		top = piece
	} else {
		lift := base - lowest.level
		for next := top; next != rest; {
			p := &g.pieces[next]
			p.cell, p.level, next = to, p.level+lift, p.below
		}
		lowest.below = under
	}
	g.tops[to] = top + 1
	g.Ends = int(base+load) >= g.Case.Stack
	return int(load)
}

// Size returns the length of the board's side.
func (g *Stack) Size() int { return g.size }

// At returns the cell in the given row and column, both from 0.
func (g *Stack) At(row, col int) Cell { return Cell((row+1)*(g.size+2) + col + 1) }

// RowCol is the inverse of At.
func (g *Stack) RowCol(cell Cell) (row, col int) {
	return int(cell)/(g.size+2) - 1, int(cell)%(g.size+2) - 1
}

// Next returns the neighbour of a cell that is on the board.
func (g *Stack) Next(cell Cell, d stack.Direction) Cell { return cell + g.steps[d&3] }

// OnBoard tells the board from its edge.
func (g *Stack) OnBoard(cell Cell) bool {
	row, col := g.RowCol(cell)
	return 0 <= row && row < g.size && 0 <= col && col < g.size
}

// Colour returns a cell's colour. The edge is blue.
func (g *Stack) Colour(cell Cell) stack.Colour { return g.colours[cell] }

// Height returns the number of pieces on a cell.
func (g *Stack) Height(cell Cell) int {
	top := g.tops[cell]
	if top == 0 {
		return 0
	}
	return int(g.pieces[top-1].level) + 1
}

// Level returns a piece's level in its stack; 0 is the bottom.
func (g *Stack) Level(piece int32) int { return int(g.pieces[piece].level) }

// Cell returns where a piece stands.
func (g *Stack) Cell(piece int32) Cell { return g.pieces[piece].cell }

// Facing returns a piece's direction.
func (g *Stack) Facing(piece int32) stack.Direction { return g.pieces[piece].dir }

// AppendPile appends the pieces on a cell, bottom first.
func (g *Stack) AppendPile(pile []int32, cell Cell) []int32 {
	start := len(pile)
	for next := g.tops[cell] - 1; next != nobody; next = g.pieces[next].below {
		pile = append(pile, next)
	}
	slices.Reverse(pile[start:])
	return pile
}

// SetPile makes pile, bottom first, all that stands on a cell. It and Face are for
// variants that break the rules; the caller sees that each piece ends in one pile.
func (g *Stack) SetPile(cell Cell, pile []int32) {
	below := int32(nobody)
	for level, i := range pile {
		g.pieces[i] = piece{cell: cell, below: below, level: int32(level), dir: g.pieces[i].dir}
		below = i
	}
	g.tops[cell] = below + 1
}

// Face sets a piece's direction.
func (g *Stack) Face(piece int32, d stack.Direction) { g.pieces[piece].dir = d }

// AppendPosition appends where every piece is.
func (g *Stack) AppendPosition(position []stack.Placed) []stack.Placed {
	for _, p := range g.pieces {
		row, col := g.RowCol(p.cell)
		position = append(position, stack.Placed{
			Piece: stack.Piece{Row: uint16(row), Col: uint16(col), Dir: p.dir},
			Level: p.level,
		})
	}
	return position
}

// StandsAs reports whether AppendPosition would give this position.
func (g *Stack) StandsAs(position []stack.Placed) bool {
	for i, p := range g.pieces {
		want := &position[i]
		if p.cell != g.At(int(want.Row), int(want.Col)) || p.dir != want.Dir || p.level != want.Level {
			return false
		}
	}
	return true
}

// IsSpread reports whether every piece has a cell to itself, as in a case.
func (g *Stack) IsSpread() bool {
	return !slices.ContainsFunc(g.pieces, func(p piece) bool { return p.level > 0 })
}
