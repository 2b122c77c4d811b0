//go:build !arm64 || purego

package neon

import (
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/simd/lanes"
)

// Run returns before it gets to this.
func playBlocks(*lanes.Kings, []king.Move, int, int) {}
