// Package cycles follows a stacking game from turn to turn, to learn what no
// engine reports: when a position comes back, and when a cell is in use.
//
// It is quick on low stacks and plays any size. What it finds steers generators
// and searches; the reference engine has the last word on every score.
package cycles

import (
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
)

// Pieces are numbered from 1, so that 0 can mean no piece.
type piece struct {
	at    int32 // 4*cell + direction, on the padded board
	above int32
	below int32
}

// A Player plays one game at a time and reuses its memory for the next.
type Player struct {
	bottomOnly bool
	limit      int32 // the height that ends the game
	stride     int32
	steps      [4]int32
	colours    []stack.Colour
	tops       []int32 // the top piece of each cell
	pieces     []piece
	saved      []piece

	gate    int32 // the cell that Lap watches
	landed  bool  // a load has landed on the gate
	blocked bool  // a mover has been blocked on the gate
}

// NewPlayer returns a player of the game that has the given rule.
func NewPlayer(rule stack.Rule) *Player { return &Player{bottomOnly: rule == stack.BottomMoves} }

// load sets up the start of c.
func (p *Player) load(c *stack.Case) {
	for _, old := range p.pieces {
		p.tops[old.at>>2] = 0
	}
	stride := c.Size + 2
	if int32(stride) != p.stride {
		p.stride = int32(stride)
		p.steps = [4]int32{stack.Right: 1, stack.Left: -1, stack.Up: -p.stride, stack.Down: p.stride}
		p.colours = slices.Repeat([]stack.Colour{stack.Blue}, stride*stride)
		p.tops = make([]int32, stride*stride)
	}
	for row := range c.Size {
		copy(p.colours[(row+1)*stride+1:], c.Cells[row*c.Size:][:c.Size])
	}
	p.limit = int32(c.Stack)
	p.pieces = append(p.pieces[:0], piece{})
	for i, start := range c.Pieces {
		at := p.encode(start)
		p.pieces = append(p.pieces, piece{at: at})
		p.tops[at>>2] = int32(i + 1)
	}
}

func (p *Player) encode(at stack.Piece) int32 {
	return ((int32(at.Row)+1)*p.stride+int32(at.Col)+1)<<2 | int32(at.Dir)
}

// turn plays one turn and reports whether the game ended in it.
func (p *Player) turn() bool {
	pieces, colours, tops := p.pieces, p.colours, p.tops
	for i := 1; i < len(pieces); i++ {
		mover := &pieces[i]
		if mover.below != 0 && p.bottomOnly {
			continue
		}
		from, dir := mover.at>>2, mover.at&3
		dir ^= int32(colours[from+p.steps[dir]] >> 1) // 1 for blue alone
		to := from + p.steps[dir&3]
		switch {
		case colours[to] == stack.Blue:
			mover.at = from<<2 | dir
			p.blocked = p.blocked || from == p.gate
			continue
		case mover.above|mover.below|tops[to] == 0:
			mover.at, tops[from], tops[to] = to<<2|dir, 0, int32(i)
		default:
			mover.at = from<<2 | dir
			if p.carry(int32(i), from, to) {
				return true
			}
		}
		if to == p.gate {
			p.landed = true
		}
	}
	return false
}

// carry moves a piece and its load, and reports whether that ends the game.
func (p *Player) carry(mover, from, to int32) bool {
	pieces := p.pieces
	first, last := mover, p.tops[from]
	under, onto := pieces[mover].below, p.tops[to]
	p.tops[from], pieces[under].above = under, 0

	height := int32(0)
	reverse := p.colours[to] == stack.Red
	for i := first; i != 0; height++ {
		carried := &pieces[i]
		i = carried.above
		carried.at = to<<2 | carried.at&3
		if reverse {
			carried.above, carried.below = carried.below, carried.above
		}
	}
	if reverse {
		first, last = last, first
	}
	pieces[last].above, pieces[first].below, p.tops[to] = 0, onto, last
	if onto == 0 {
		return false
	}
	pieces[onto].above = first
	return height+p.heightAt(onto) >= p.limit
}

// heightAt counts a piece and those beneath it.
func (p *Player) heightAt(piece int32) (height int32) {
	for ; piece != 0; piece = p.pieces[piece].below {
		height++
	}
	return height
}

func (p *Player) save() { p.saved = append(p.saved[:0], p.pieces...) }

func (p *Player) isAtSaved() bool { return slices.Equal(p.pieces, p.saved) }
