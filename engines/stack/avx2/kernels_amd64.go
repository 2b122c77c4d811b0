//go:build !purego

package avx2

import (
	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
)

// playBottomRound plays a round of newgame in each of count groups.
//
//go:noescape
func playBottomRound(groups **lanes.Group, count int)

// playAnyRound plays a round of newgame2 in each of count groups.
//
//go:noescape
func playAnyRound(groups **lanes.Group, count int)

// survey turns the colours of a board into the surroundings of each cell.
//
//go:noescape
func survey(board *byte, cells *stack.Colour, edges *lanes.Edges, size int)

// restartBoxes and findIslands are the lockstep.IslandKernels.
//
//go:noescape
func restartBoxes(group *lanes.Group)

//go:noescape
func findIslands(group *lanes.Group) uint64
