//go:build !purego

package avx512

import (
	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
)

// playRound plays a round of newgame2.
//
//go:noescape
func playRound(group *lanes.WideGroup)

// pack writes a board to the lane whose first byte is given. It reads only the cells that the packing names.
//
//go:noescape
func pack(lane *byte, cells *stack.Colour, packing *lanes.Packing)

// restartBoxes and findIslands are the lockstep.IslandKernels.
//
//go:noescape
func restartBoxes(group *lanes.WideGroup)

//go:noescape
func findIslands(group *lanes.WideGroup) uint64
