package gen

import (
	"fmt"
	"sort"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

// A tower starts as a snake of pieces, each facing the next and moving just
// before it, so that the first turn sweeps them all into one stack.
//
// In newgame a stack never splits, and roams a band of mostly red rows. In
// newgame2 it would scatter, so the snake ends in a pen of six cells in a row.
// The pieces that face up or down could leave the pen; the red cells at the
// snake's bends keep them at one end of the stack, and the last move puts that
// end at the bottom of a cell with blue above and below, where they stay.
type towerPlan struct {
	penned bool
	single int // up to this many pieces make one tower; beyond, height grows as their square root
}

const (
	penWhites = 4
	penRows   = 3 // a wall, the pen, a wall
	margin    = 1 // columns at each edge that a snake leaves free, for the parking cell
)

func towers(rule stack.Rule) Family[stack.Case] {
	plan := towerPlan{single: 1 << 10}
	family := Family[stack.Case]{
		Name: "towers",
		About: "Stacks over 1,000 high form in turn 1, then roam and reverse to the last turn. " +
			"More pieces make taller stacks",
		Shape: Shape{Size: 128, Pieces: 6000, Stack: stack.MaxStack, Turns: 1000},
	}
	if rule == stack.AnyMoves {
		plan = towerPlan{penned: true, single: 1 << 14}
		family.About = "Stacks over 1,000 high form in turn 1 in a pen, " +
			"where movers deep inside them carry and reverse hundreds of pieces. More pieces make taller stacks"
		family.Shape = Shape{Size: 128, Pieces: 8000, Stack: stack.MaxStack, Turns: 10}
	}
	family.Fill = fillEach(plan.check, plan.build)
	return family
}

// heights shares the pieces out among the towers.
func (t towerPlan) heights(pieces int) []int {
	tallest := sort.Search(pieces, func(h int) bool { return int64(h)*int64(h) >= int64(pieces)*int64(t.single) })
	var heights []int
	for ; pieces >= tallest+t.single/2; pieces -= tallest {
		heights = append(heights, tallest)
	}
	return append(heights, pieces)
}

// bandRows returns the rows that a tower needs if each holds width of its pieces.
func (t towerPlan) bandRows(height, width int) int {
	rows := (height + width - 1) / width
	if t.penned {
		return rows + penRows
	}
	return max(rows, 2) + 1 // room to move either way, and a wall
}

// spareRows returns the rows that no tower needs if each snake turns up to inset
// cells before each margin. The last band needs no wall.
func (t towerPlan) spareRows(size, pieces, inset int) int {
	spare := size + 1
	for _, height := range t.heights(pieces) {
		spare -= t.bandRows(height, size-2*(margin+inset))
	}
	return spare
}

func (t towerPlan) check(shape Shape) error {
	const fewest, narrowest = 4, 5
	if err := checkBoard(shape); err != nil {
		return err
	}
	if shape.Pieces < fewest {
		return fmt.Errorf("a tower needs at least %d pieces, found %d", fewest, shape.Pieces)
	}
	size := max(shape.Size, narrowest)
	for t.spareRows(size, shape.Pieces, 0) < 0 {
		size++
	}
	if size > shape.Size {
		return fmt.Errorf("towers of %d pieces do not fit on a %dx%[2]d board: "+
			"ask for fewer pieces, or a size of at least %d", shape.Pieces, shape.Size, size)
	}
	return nil
}

func (t towerPlan) build(shape Shape, random *rules.Random, c *stack.Case) {
	shapeBoard(shape, c)
	palette{red: certain * 15 / 16}.paint(random, c.Cells)
	c.Pieces = c.Pieces[:0]

	inset := shape.Size / 8
	for t.spareRows(shape.Size, shape.Pieces, inset) < 0 {
		inset /= 2
	}
	heights := t.heights(shape.Pieces)
	spare := t.spareRows(shape.Size, shape.Pieces, inset) / len(heights)
	top := 0
	for _, height := range heights {
		s := snake{c: c, random: random, inset: inset, row: top + random.Below(spare+1)}
		if t.penned {
			s.penned(height)
		} else {
			s.roaming(height)
		}
		top += t.bandRows(height, shape.Size-2*(margin+inset)) + spare
		paintRow(c, top-1, stack.Blue)
	}
	turnAtRandom(random, c)
}

func paintRow(c *stack.Case, row int, colour stack.Colour) {
	for col := 0; col < c.Size && row < c.Size; col++ {
		c.Cells[row*c.Size+col] = colour
	}
}

// A snake lays pieces row by row, from the top down.
type snake struct {
	c        *stack.Case
	random   *rules.Random
	inset    int
	row, col int // the next cell
}

// put lays a piece and goes on to the cell that it faces.
func (s *snake) put(colour stack.Colour, dir stack.Direction) {
	s.c.Cells[s.row*s.c.Size+s.col] = colour
	s.c.Pieces = append(s.c.Pieces, stack.Piece{Row: uint16(s.row), Col: uint16(s.col), Dir: dir})
	rows, cols := dir.Step()
	s.row, s.col = s.row+rows, s.col+cols
}

// wind lays count pieces, of which the last faces down. colour gives each cell's
// colour, from whether the snake has just changed between across and down.
func (s *snake) wind(count int, colour func(bend bool) stack.Colour) {
	s.col = margin + s.random.Below(s.inset+1)
	for dir := stack.Right; count > 0; dir = dir.Reverse() {
		room := s.col
		if dir == stack.Right {
			room = s.c.Size - 1 - s.col
		}
		across := min(count-1, room-margin-s.random.Below(s.inset+1))
		for i := range across {
			s.put(colour(i == 0), dir)
		}
		s.put(colour(across > 0), stack.Down)
		count -= across + 1
	}
}

func (s *snake) roaming(height int) {
	s.wind(height, func(bool) stack.Colour { return s.c.Cells[s.row*s.c.Size+s.col] })
	// The last two pieces become the bottom and the top. They take turns to lead,
	// so with one facing across and one down the tower roams its whole band.
	pieces := s.c.Pieces
	last := &pieces[len(pieces)-1]
	s.c.Cells[int(last.Row)*s.c.Size+int(last.Col)] = stack.Red
	if pieces[len(pieces)-2].Dir == stack.Down {
		last.Dir = stack.Right
	}
}

func (s *snake) penned(height int) {
	s.wind(height-2, func(bend bool) stack.Colour {
		if bend {
			return stack.Red
		}
		return stack.White
	})
	for row := range penRows {
		paintRow(s.c, s.row+row, stack.Blue)
	}
	s.put(stack.White, stack.Down)
	// Of the short pens, this one is the quickest to shuffle a stack that arrives
	// in moving order, and so puts the movers deepest: parking, entry, then white.
	row, entry := s.c.Cells[s.row*s.c.Size:][:s.c.Size], s.col
	toParking, step := stack.Right, -1
	if entry < s.c.Size/2 {
		toParking, step = stack.Left, 1
	}
	s.put(stack.Red, toParking)
	row[s.col] = stack.Red
	for i, col := 0, entry+step; i < penWhites && 0 <= col && col < len(row); i, col = i+1, col+step {
		row[col] = stack.White
	}
}
