//go:build !purego

package casefile

import "github.com/boardbench/boardbench/engines/king"

// scanMoves reads clean lines of moves, and returns their bytes and their number.
// text must be at least vectorBlock long, and come after two bytes that end a line.
//
//go:noescape
func scanMoves(text *byte, length int, moves *king.Move, want int) (used, read int)
