//go:build !purego

package neon

import (
	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
)

// playRound plays a round of newgame2 in each of count groups.
//
//go:noescape
func playRound(groups **lanes.Group, count int)

// survey turns the colours of a board into the surroundings of each cell.
//
//go:noescape
func survey(board *byte, cells *stack.Colour, edges *lanes.Edges, size int)
