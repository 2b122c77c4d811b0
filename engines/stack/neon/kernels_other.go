//go:build !arm64 || purego

package neon

import (
	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
)

// Run returns before it gets to either of these.

func playRound(**lanes.Group, int)                   {}
func survey(*byte, *stack.Colour, *lanes.Edges, int) {}
