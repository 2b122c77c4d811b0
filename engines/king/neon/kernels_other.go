//go:build !arm64 || purego

package neon

import (
	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/king"
)

// Run returns before it gets to this.
func playBlocks(*lanes.Kings, []king.Move, int, int) {}
