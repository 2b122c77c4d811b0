//go:build !amd64 || purego

package avx2

import (
	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
)

// Run returns before it gets to any of these.

func playBottomRound(**lanes.Group, int)             {}
func playAnyRound(**lanes.Group, int)                {}
func survey(*byte, *stack.Colour, *lanes.Edges, int) {}
func restartBoxes(*lanes.Group)                      {}
func findIslands(*lanes.Group) uint64                { return 0 }
