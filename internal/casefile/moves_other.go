//go:build !amd64 || purego

package casefile

import (
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
)

func scanVectors(*byte, int, int, *king.Move, *stopList, int) (found int) { return 0 }

func scanWideVectors(*byte, int, int, *king.Move, *stopList, int) (found int) { return 0 }

func readRowVectors(*byte, int, int, *stack.Colour) (isClean bool) { return false }
