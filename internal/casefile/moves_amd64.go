//go:build !purego

package casefile

import (
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
)

// scanVectors is scanMoves for at least vectorBlock bytes. It returns the number of stops.
//
//go:noescape
func scanVectors(text *byte, at, length int, moves *king.Move, stops *stopList, wanted int) (found int)

// scanWideVectors is the same with AVX-512.
//
//go:noescape
func scanWideVectors(text *byte, at, length int, moves *king.Move, stops *stopList, wanted int) (found int)

// readRowVectors reads a board whose lines are width bytes long, at most rowVector,
// and end as the first does. It reads rowVector bytes of every row.
//
//go:noescape
func readRowVectors(text *byte, size, width int, colours *stack.Colour) (isClean bool)
