//go:build !purego

package avx512

import (
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/simd/lanes"
)

// playRound plays a round of newgame2.
//
//go:noescape
func playRound(group *lanes.WideGroup)

// pack writes a board to the lane whose first byte is given. It reads only the cells that the packing names.
//
//go:noescape
func pack(lane *byte, cells *stack.Colour, packing *lanes.Packing)
