package forest

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/internal/board"
)

const towerBits = 12

// pen returns one tower, in the given order, on the first of two cells that it cannot leave.
func pen(colours [2]stack.Colour, level func(piece int) int, canEnd bool) (stack.Case, []stack.Placed) {
	const height = 1 << towerBits
	c := stack.Case{Size: 3, Cells: slices.Repeat([]stack.Colour{stack.Blue}, 9), Stack: stack.MaxStack}
	copy(c.Cells, colours[:])
	position := make([]stack.Placed, height)
	for i := range position {
		position[i].Level = int32(level(i))
	}
	if canEnd {
		// A piece that is walled in makes the goal no more than the number of pieces, yet out of reach.
		position = append(position, stack.Placed{Piece: stack.Piece{Row: 2, Col: 2}})
		c.Stack = len(position)
	}
	c.Pieces = make([]stack.Piece, len(position))
	return c, position
}

func (b *Any) depth(id uint32) (depth int) {
	for l := b.nodes[id].link; !l.isRoot(); l = b.nodes[l.parent().node()].link {
		depth++
	}
	return depth
}

// level adds up the spans above a leaf.
func (b *Any) level(leaf uint32) (span int32) {
	for l := b.nodes[leaf].link; !l.isRoot(); {
		facing := l.parent()
		n := b.nodes[facing.node()]
		l = n.link
		if l.outer() == facing&1 {
			span = n.span + span
		} else {
			span = n.span - span - 1
		}
	}
	return span
}

func TestPathsStayLogarithmicInAnyOrder(t *testing.T) {
	const top, turns = 1<<towerBits - 1, 3
	shuffled := rand.New(rand.NewPCG(1, 1)).Perm(top + 1)
	for name, level := range map[string]func(int) int{
		"upwards":      func(i int) int { return i },
		"downwards":    func(i int) int { return top - i },
		"from outside": func(i int) int { return i/2 ^ i%2*top },
		"bit-reversed": func(i int) int { return int(bits.Reverse16(uint16(i)) >> (16 - towerBits)) },
		"shuffled":     func(i int) int { return shuffled[i] },
	} {
		const white, red, blue = stack.White, stack.Red, stack.Blue
		for i, colours := range [][2]stack.Colour{{white, white}, {white, red}, {red, red}, {white, blue}} {
			t.Run(fmt.Sprint(name, colours), func(t *testing.T) {
				c, position := pen(colours, level, i%2 == 1)
				var b Any
				b.Resume(&c, position)
				var clock board.Clock
				climbed := 0
				for clock.Turns < turns {
					climbed += b.depth(b.firstLeaf + uint32(clock.Gone))
					clock.Fuel = 1
					require.False(t, b.Play(&clock, math.MaxInt64))
				}
				assert.Less(t, climbed/(turns*len(position)), 2*towerBits)

				b.Report(position)
				for piece := 0; b.canEnd && piece <= top; piece += 7 {
					require.Equal(t, position[piece].Level, b.level(b.firstLeaf+uint32(piece)))
				}
			})
		}
	}
}
