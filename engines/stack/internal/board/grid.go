package board

import "github.com/boardbench/boardbench/engines/stack"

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
