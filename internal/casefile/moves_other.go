package casefile

import "github.com/boardbench/boardbench/engines/king"

const (
	hasVectorMoves = false
	vectorBlock    = 64
)

func vectorMoves(_ []byte, at int, _ []king.Move, _ int) (end, n int) { return at, 0 }
