package hunt

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

// Boards is a space of stacking cases, which differ from a blank case in the colours of
// its open cells and in their pieces. It is the Dimensions of a search in a stacking game.
type Boards struct {
	Blank  stack.Case
	Open   []int // the cells that may change colour, or hold a piece at the start
	Pieces int
	Fewest int // mutation may take pieces away, down to this many, and put them back

	KeepsTurns bool // Fit leaves a case its own turn limit
	// Arrange, if not nil, may repaint a fresh board and place up to so many of its pieces.
	Arrange func(random *rules.Random, c *stack.Case, pieces int)
}

// Boards returns the boards of the request's size and pieces, with the judge's turn limit.
func (r Request) Boards() (*Boards, error) {
	size := cmp.Or(r.Size, stack.JudgeMaxSize)
	pieces := cmp.Or(r.Pieces, min(stack.JudgeMaxPieces, size*size))
	if pieces > size*size {
		return nil, fmt.Errorf("%d pieces do not fit on a %dx%[2]d board", pieces, size)
	}
	return NewBoards(size, cmp.Or(r.Pieces, min(stack.JudgeMinPieces, pieces)), pieces), nil
}

// NewBoards returns the boards of a size on which every cell is open, with the judge's turn limit.
func NewBoards(size, fewest, pieces int) *Boards {
	b := &Boards{Open: make([]int, size*size), Pieces: pieces, Fewest: fewest}
	b.Blank = stack.Case{Size: size, Stack: stack.JudgeStack, Turns: stack.JudgeTurns}
	b.Blank.Cells = make([]stack.Colour, size*size)
	for cell := range b.Open {
		b.Open[cell] = cell
	}
	return b
}

// Fits returns nil unless c is larger than the boards, or has other numbers of pieces or another stack height.
func (b *Boards) Fits(c *stack.Case) error {
	switch {
	case c.Stack != stack.JudgeStack:
		return fmt.Errorf("it has stack=%d, and a search plays to a stack of %d", c.Stack, stack.JudgeStack)
	case c.Size > b.Blank.Size || len(c.Pieces) < b.Fewest || len(c.Pieces) > b.Pieces:
		return fmt.Errorf("it does not fit this search: it needs --size %d --pieces %d", c.Size, len(c.Pieces))
	}
	return nil
}

// Fit pads a smaller board with blue, which acts just as its edge did.
func (b *Boards) Fit(c *stack.Case) {
	size := b.Blank.Size
	if c.Size < size {
		cells := slices.Repeat([]stack.Colour{stack.Blue}, size*size)
		for row := range c.Size {
			copy(cells[row*size:], c.Cells[row*c.Size:][:c.Size])
		}
		c.Size, c.Cells = size, cells
	}
	if !b.KeepsTurns {
		c.Turns = b.Blank.Turns
	}
}

// Clone returns a copy of c that shares no memory with it.
func (*Boards) Clone(c *stack.Case) stack.Case { return c.Clone() }

// Copy copies a case, reusing the memory of to, and gives it the limits of the blank case.
func (b *Boards) Copy(from, to *stack.Case) {
	*to = stack.Case{
		Size: from.Size, Stack: b.Blank.Stack, Turns: b.Blank.Turns,
		Cells: append(to.Cells[:0], from.Cells...), Pieces: append(to.Pieces[:0], from.Pieces...),
	}
}

// Fresh sets c, reusing its memory, to a random case.
func (b *Boards) Fresh(random *rules.Random, c *stack.Case) {
	b.Copy(&b.Blank, c)
	blue, red := random.Below(25), random.Below(100)
	for _, cell := range b.Open {
		switch {
		case random.Below(100) < blue:
			c.Cells[cell] = stack.Blue
		case random.Below(100) < red:
			c.Cells[cell] = stack.Red
		default:
			c.Cells[cell] = stack.White
		}
	}
	if b.Arrange != nil {
		b.Arrange(random, c, b.Pieces)
	}
	for len(c.Pieces) < b.Pieces {
		c.Pieces = append(c.Pieces, b.newPiece(random, c))
	}
}

// newPiece returns a piece on an empty open cell, of which there must be one.
func (b *Boards) newPiece(random *rules.Random, c *stack.Case) stack.Piece {
	for {
		p := PieceOn(c, b.Open[random.Below(len(b.Open))], random)
		if IsVacant(c, p) {
			return p
		}
	}
}

// PieceOn returns a piece on the cell, facing a random way.
func PieceOn(c *stack.Case, cell int, random *rules.Random) stack.Piece {
	return stack.Piece{Row: uint16(cell / c.Size), Col: uint16(cell % c.Size), Dir: stack.Direction(random.Below(4))}
}

// IsVacant reports whether no piece of c stands where the given piece does.
func IsVacant(c *stack.Case, at stack.Piece) bool {
	return !slices.ContainsFunc(c.Pieces, func(p stack.Piece) bool { return p.Row == at.Row && p.Col == at.Col })
}

// Mutate sets child, reusing its memory, to a small change of parent.
func (b *Boards) Mutate(random *rules.Random, parent, child *stack.Case) {
	b.Copy(parent, child)
	for b.edit(random, child); random.OneIn(3); {
		b.edit(random, child)
	}
}

func (b *Boards) edit(random *rules.Random, c *stack.Case) {
	cell, i := b.Open[random.Below(len(b.Open))], random.Below(len(c.Pieces))
	moved := PieceOn(c, cell, random)
	switch kind := random.Below(32); {
	case kind < 3 && IsVacant(c, moved):
		c.Pieces[i] = moved
	case kind < 5:
		c.Pieces[i].Dir ^= stack.Direction(1 + random.Below(3))
	case kind < 6:
		j := random.Below(len(c.Pieces))
		c.Pieces[i], c.Pieces[j] = c.Pieces[j], c.Pieces[i]
	case kind < 7 && len(c.Pieces) > b.Fewest:
		c.Pieces = slices.Delete(c.Pieces, i, i+1)
	case kind < 9 && len(c.Pieces) < b.Pieces && IsVacant(c, moved):
		c.Pieces = slices.Insert(c.Pieces, i, moved)
	case c.Cells[cell] == stack.Blue:
		c.Cells[cell] = stack.Colour(random.Below(2))
	case random.OneIn(4):
		c.Cells[cell] = stack.Blue
	default:
		c.Cells[cell] ^= stack.Red
	}
}
