//go:build !purego

package avx2

import (
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/simd/lanes"
)

// playBottomRound plays a round of newgame in each of count groups.
//
//go:noescape
func playBottomRound(groups **lanes.Group, count int)

// playAnyRound plays a round of newgame2 in each of count groups.
//
//go:noescape
func playAnyRound(groups **lanes.Group, count int)

// survey writes the surroundings of each cell to board, in whole vectors. It
// reads a row before cells, and a row and a vector after them.
//
//go:noescape
func survey(board *byte, cells *stack.Colour, edges *lanes.Edges, size int)
