//go:build !amd64 || purego

package casefile

import "github.com/boardbench/boardbench/engines/king"

func scanMoves(*byte, int, *king.Move, int) (used, read int) { return 0, 0 }
