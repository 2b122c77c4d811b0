package faults

import (
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
)

// A sides is some of the board's four edges, each as 1 or 0.
type sides struct {
	name, words              string
	top, bottom, left, right int
}

// someSides are the edges that one test, or one pair of tests, is about.
var someSides = []sides{
	{name: "top", words: "the top edge", top: 1},
	{name: "bottom", words: "the bottom edge", bottom: 1},
	{name: "left", words: "the left edge", left: 1},
	{name: "right", words: "the right edge", right: 1},
	{name: "top-bottom", words: "the top and bottom edges", top: 1, bottom: 1},
	{name: "left-right", words: "the left and right edges", left: 1, right: 1},
}

// farAway is how many cells past an untested edge a piece is followed. There it stays, and ends no game.
const farAway = 10

// edgeFaults test the edge wrongly on one axis or in one direction only.
func edgeFaults() (list []*Fault) {
	for _, s := range someSides {
		untested := onRead(s.name+"-untested", "never tests "+s.words+", and lets pieces walk off the board",
			s.widen(farAway))
		untested.Stack.Planned = when(s.isFarAway, (*StackPlay).skip)
		untested.Stack.Landed = func(p *StackPlay) { p.Ends = p.Ends && !s.isFarAway(p) }
		list = append(list, untested, onRead(s.name+"-one-past", "lets pieces go one cell past "+s.words, s.widen(1)))
	}
	for _, s := range someSides[:4] {
		list = append(list,
			onRead(s.name+"-one-short", "treats the cells along "+s.words+" as off the board", s.narrow))
	}
	return list
}

// widen adds white lines on the sides. A board is square, so the rest is blue, which acts as an edge.
func (s sides) widen(lines int) func(*StackPlay) {
	return func(p *StackPlay) {
		c, top, left := &p.Case, s.top*lines, s.left*lines
		height, width := top+c.Size+s.bottom*lines, left+c.Size+s.right*lines
		size := max(height, width)
		cells := slices.Repeat([]stack.Colour{stack.Blue}, size*size)
		for row := range height {
			clear(cells[row*size:][:width])
		}
		for row := range c.Size {
			copy(cells[(top+row)*size+left:], c.Cells[row*c.Size:][:c.Size])
		}
		for i := range c.Pieces {
			c.Pieces[i].Row += uint16(top)
			c.Pieces[i].Col += uint16(left)
		}
		c.Size, c.Cells = size, cells
	}
}

// narrow makes the outermost lines on the sides blue.
func (s sides) narrow(p *StackPlay) {
	size := p.Case.Size
	for i := range p.Case.Cells {
		if s.touch(size, i/size, i%size) {
			p.Case.Cells[i] = stack.Blue
		}
	}
}

func (s sides) touch(size, row, col int) bool {
	return row < s.top || row >= size-s.bottom || col < s.left || col >= size-s.right
}

func (s sides) isFarAway(p *StackPlay) bool {
	row, col := p.RowCol(p.Cell(p.Move.Mover))
	return s.touch(p.Size(), row, col)
}
