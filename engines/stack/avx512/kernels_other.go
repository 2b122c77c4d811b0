//go:build !amd64 || purego

package avx512

import (
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/simd/lanes"
)

// Run returns before it gets to either of these.

func playRound(*lanes.WideGroup)                {}
func pack(*byte, *stack.Colour, *lanes.Packing) {}
