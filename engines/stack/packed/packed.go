// Package packed keeps a whole stack in one machine word, four bits a piece, and
// works out every cell's moves before the game starts. A move is then two table
// lookups and a few shifts, with no branch on the colour or on a bounce.
//
// It loses on games that end within a few turns, which do not repay the tables.
// It plays boards up to 14 by 14 with up to 15 pieces.
package packed

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/internal/board"
)

// Spec describes the engine for the game that has the given rule.
func Spec(rule stack.Rule) engines.Spec[stack.Case, stack.Result] {
	return engines.Spec[stack.Case, stack.Result]{
		Name: "packed",
		Idea: "A whole stack in one machine word; moves precomputed per cell",
		New: func() engines.Engine[stack.Case, stack.Result] {
			if rule == stack.BottomMoves {
				return engine{board.EveryTurn(new(bottomBoard))}
			}
			return engine{board.EveryTurn(new(anyBoard))}
		},
	}
}

var errTooLarge = fmt.Errorf("a word holds at most %d pieces, on a board of at most %d by %[2]d", maxPieces, maxSize)

type engine struct{ *board.Engine[board.Board] }

func (engine) Accept(c *stack.Case) error {
	if c.Size > maxSize || len(c.Pieces) > maxPieces {
		return errTooLarge
	}
	return nil
}

const (
	// maxSize is the largest board that, with a blue border, has a byte for each cell's number.
	maxSize = stride - 2
	// maxPieces is how many pieces four bits can name, with 0 for none.
	maxPieces = 15

	stride = 16
	cells  = stride * stride
)

// landsOnRed is a bit in table.how, above the mover's new direction.
const landsOnRed = 1 << 7

// A table is the pieces, the stacks and the precomputed moves, which the boards of both games share.
type table struct {
	at, dir [maxPieces + 1]uint8 // of each piece, counted from 1
	stacks  [cells]uint64
	pieces  int
	full    uint64 // the least stack that ends the game

	// For each direction and cell: where a mover ends up, and how. From the border it goes nowhere.
	to, how [4][cells]uint8
	colours [cells]uint8
}

func (t *table) load(c *stack.Case) {
	// Only cells with a piece hold a stack, so this empties the board of the game before.
	for _, cell := range t.at {
		t.stacks[cell] = 0
	}
	t.pieces = len(c.Pieces)
	clear(t.at[:])
	t.full = 1 << (4 * (min(c.Stack, maxPieces+1) - 1))
	for i, p := range c.Pieces {
		cell := uint8((p.Row+1)*stride + p.Col + 1)
		t.at[i+1], t.dir[i+1], t.stacks[cell] = cell, uint8(p.Dir), uint64(i+1)
	}

	for at := 0; at < (c.Size+2)*stride; at += 8 {
		binary.LittleEndian.PutUint64(t.colours[at:], eachByte*uint64(stack.Blue))
	}
	for row := range c.Size {
		into := t.colours[(row+1)*stride+1:][:c.Size]
		for col, colour := range c.Cells[row*c.Size:][:c.Size] {
			into[col] = uint8(colour)
		}
	}
	for at := stride; at < (c.Size+1)*stride; at += 8 {
		t.tabulateAxis(uint8(at), stack.Right, 1)
		t.tabulateAxis(uint8(at), stack.Up, -stride)
	}
	for dir := range t.how {
		t.how[dir][0] = uint8(dir)
	}
}

const eachByte = 0x0101010101010101

// tabulateAxis works out the moves along one axis for eight cells at once, a byte each.
func (t *table) tabulateAxis(first uint8, forth stack.Direction, step int) {
	at := int(first)
	ahead, behind := binary.LittleEndian.Uint64(t.colours[at+step:]), binary.LittleEndian.Uint64(t.colours[at-step:])
	blueAhead, blueBehind := ahead>>1&eachByte, behind>>1&eachByte
	redAhead, redBehind := ahead&eachByte, behind&eachByte
	here, facing := uint64(first)*eachByte+0x0706050403020100, uint64(forth)*eachByte
	set := func(dir stack.Direction, goesAhead, goesBehind, facesBack uint64) {
		red := goesAhead&redAhead | goesBehind&redBehind
		binary.LittleEndian.PutUint64(t.to[dir&3][at:], here+(goesAhead-goesBehind)*uint64(step))
		binary.LittleEndian.PutUint64(t.how[dir&3][at:], facing|facesBack|red*landsOnRed)
	}
	set(forth, blueAhead^eachByte, blueAhead&^blueBehind, blueAhead)
	set(forth.Reverse(), blueBehind&^blueAhead, blueBehind^eachByte, blueBehind^eachByte)
}

func (t *table) place(pieces []stack.Placed, piece uint64, cell uint8, level int) {
	p := stack.Piece{Row: uint16(cell/stride - 1), Col: uint16(cell%stride - 1), Dir: stack.Direction(t.dir[piece])}
	pieces[piece-1] = stack.Placed{Piece: p, Level: int32(level)}
}

// width returns the bits that a stack takes.
func width(pile uint64) uint { return uint(bits.Len64(pile)+3) &^ 3 }

// reversed returns a stack of the given width the other way up.
func reversed(pile uint64, width uint) uint64 {
	const lowHalves = eachByte * 0x0f
	pile = bits.ReverseBytes64(pile)
	return (pile&lowHalves<<4 | pile>>4&lowHalves) >> (-width & 63)
}

// bottomBoard is the board for newgame. The bottom piece is in a stack's lowest bits.
//
// Stacks never split, so the piece at each end of a stack keeps the stack's word as it reads
// with that piece at the bottom. A red cell then only picks the other end's word. A piece that is
// not at the bottom is on cell 0, where its move changes nothing, which is cheaper than a branch.
type bottomBoard struct {
	table
	upright  [maxPieces + 1]uint64
	otherEnd [maxPieces + 1]uint8
}

// Load sets up c.
func (b *bottomBoard) Load(c *stack.Case) {
	b.load(c)
	for piece := range b.upright {
		b.upright[piece], b.otherEnd[piece] = uint64(piece), uint8(piece)
	}
}

// Play plays whole turns.
func (b *bottomBoard) Play(clock *board.Clock, until int64) (ended bool) {
	return playTurns(clock, until, b.pieces, b.play)
}

func (b *bottomBoard) play(turns int) (finished int) {
	last := uint(b.pieces) & maxPieces
	for turn := range turns {
		for piece := uint(1); piece <= last; piece++ {
			from, dir, other := b.at[piece], b.dir[piece]&3, uint(b.otherEnd[piece]&15)
			to, how := b.to[dir][from], b.how[dir][from]
			b.dir[piece] = how & 3
			red := uint(int(int8(how)) >> 7)
			load := b.upright[(piece^(piece^other)&red)&15]

			b.stacks[from] = 0
			if b.stacks[to] != 0 {
				b.at[piece] = 0
				if b.join(to, load) >= b.full {
					return turn
				}
				continue
			}
			b.stacks[to] = load
			b.at[piece] = to &^ uint8(red)
			b.at[other] |= to & uint8(red)
		}
	}
	return turns
}

// join puts a load on the stack in a cell, and returns the new stack.
func (b *bottomBoard) join(cell uint8, load uint64) uint64 {
	pile := b.stacks[cell] | load<<width(b.stacks[cell])
	bottom, top := uint8(pile&15), uint8(pile>>((bits.Len64(pile)-1)&^3))
	b.stacks[cell], b.upright[bottom], b.upright[top] = pile, pile, reversed(pile, width(pile))
	b.otherEnd[bottom], b.otherEnd[top] = top, bottom
	return pile
}

// Report stores the position.
func (b *bottomBoard) Report(pieces []stack.Placed) {
	for _, cell := range b.at {
		for pile, level := b.stacks[cell], 0; cell != 0 && pile != 0; pile, level = pile>>4, level+1 {
			b.place(pieces, pile&15, cell, level)
		}
	}
}

// anyBoard is the board for newgame2. The top piece is in a stack's lowest bits, so a
// load is a mask and landing is a shift.
type anyBoard struct {
	table
}

// Load sets up c.
func (b *anyBoard) Load(c *stack.Case) { b.load(c) }

// Play plays whole turns.
func (b *anyBoard) Play(clock *board.Clock, until int64) (ended bool) {
	return playTurns(clock, until, b.pieces, b.play)
}

// playTurns calls play for as many turns as are due and the fuel allows. The function play returns
// how many turns it finished, which is fewer than it was given only if the game ended.
func playTurns(clock *board.Clock, until int64, pieces int, play func(turns int) int) (ended bool) {
	turns := int(min(until-clock.Turns, int64(clock.Fuel/(maxPieces+1)+1)))
	finished := play(turns)
	clock.Turns, clock.Fuel = clock.Turns+int64(finished), clock.Fuel-finished*pieces
	return finished < turns
}

func (b *anyBoard) play(turns int) (finished int) {
	last := uint64(b.pieces) & maxPieces
	for turn := range turns {
		for piece := uint64(1); piece <= last; piece++ {
			from, dir := b.at[piece], b.dir[piece]&3
			to, how := b.to[dir][from], b.how[dir][from]
			b.at[piece], b.dir[piece] = to, how&3

			// A blocked mover is lifted off its cell and put back, which needs no branch.
			pile := b.stacks[from]
			if pile&15 == piece {
				b.stacks[from] = pile >> 4
				pile = b.stacks[to]<<4 | piece
			} else {
				const eachPiece = 0x1111111111111111
				x := pile ^ piece*eachPiece
				loadWidth := uint(bits.TrailingZeros64((x-eachPiece)&^x&(8*eachPiece)|1<<63)+1) & 63
				b.stacks[from] = pile >> loadWidth
				load := pile & (1<<loadWidth - 1)
				b.at[load&15], b.at[load>>4&15] = to, to
				for riders := load >> 8; riders > 15; riders >>= 4 {
					b.at[riders&15] = to
				}
				load ^= (load ^ reversed(load, loadWidth)) & uint64(int64(int8(how))>>7)
				pile = b.stacks[to]<<loadWidth | load
			}
			b.stacks[to] = pile
			if pile >= b.full {
				return turn
			}
		}
	}
	return turns
}

// Report stores the position.
func (b *anyBoard) Report(pieces []stack.Placed) {
	for piece := uint64(1); piece <= uint64(b.pieces); piece++ {
		cell := b.at[piece]
		pile := b.stacks[cell]
		for pile&15 != piece {
			pile >>= 4
		}
		b.place(pieces, piece, cell, int(width(pile>>4)/4))
	}
}
