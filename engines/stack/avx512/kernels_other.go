//go:build !amd64 || purego

package avx512

import (
	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
)

// Run returns before it gets to any of these.

func playRound(*lanes.WideGroup)                {}
func pack(*byte, *stack.Colour, *lanes.Packing) {}
func restartBoxes(*lanes.WideGroup)             {}
func findIslands(*lanes.WideGroup) uint64       { return 0 }
