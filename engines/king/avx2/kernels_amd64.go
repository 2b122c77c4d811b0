//go:build !purego

package avx2

import (
	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/king"
)

// playBlocks plays blocks of moves in every lane. Lane n's start at moves[n*stride].
//
//go:noescape
func playBlocks(state *lanes.Kings, moves []king.Move, stride, blocks int)
