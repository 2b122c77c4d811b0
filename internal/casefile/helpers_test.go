package casefile

import (
	"context"
	"strings"

	"pgregory.net/rapid"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
)

func read[C any](syntax Syntax[C], text string) (File[C], error) {
	return ReadAll(context.Background(), syntax, "f", strings.NewReader(text))
}

// readInBlocks cuts the text into blocks of the given size.
func readInBlocks[C any](syntax Syntax[C], text string, size int) (File[C], error) {
	syntax.blockSize = max(size, 2)
	return read(syntax, text)
}

// tolerantOnly switches off every fast path.
func tolerantOnly[C any](syntax Syntax[C]) Syntax[C] {
	newGrammar := syntax.newGrammar
	syntax.clean = func(_ []byte, line int, _ *Batch[C]) (int, int) { return 0, line }
	syntax.newGrammar = func(strict bool) grammar[C] { return noBulk[C]{newGrammar(strict)} }
	return syntax
}

type noBulk[C any] struct{ grammar[C] }

func (noBulk[C]) bulk([]byte) (used, lines int) { return 0, 0 }

// endless repeats a byte for ever.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

// examples draws n values, the same ones on every run.
func examples[T any](generator *rapid.Generator[T], n int) []T {
	values := make([]T, n)
	for seed := range values {
		values[seed] = generator.Example(seed)
	}
	return values
}

var stackCases = rapid.Custom(func(t *rapid.T) stack.Case {
	nearLimit := rapid.IntRange(maxCleanSize-1, maxCleanSize+1)
	size := rapid.OneOf(rapid.IntRange(1, 13), rapid.Just(12), nearLimit).Draw(t, "size")
	c := stack.Case{
		Size:  size,
		Stack: rapid.SampledFrom([]int{4, 4, 4, 2, stack.MaxStack}).Draw(t, "stack"),
		Turns: rapid.SampledFrom([]int64{1000, 1000, 1000, 1, stack.MaxTurns}).Draw(t, "turns"),
		Cells: rapid.SliceOfN(rapid.SampledFrom([]stack.Colour{0, 1, 2}), size*size, size*size).Draw(t, "cells"),
	}
	starts := rapid.SliceOfNDistinct(rapid.IntRange(0, size*size-1), 1, min(12, size*size), rapid.ID)
	for _, cell := range starts.Draw(t, "starts") {
		dir := stack.Direction(rapid.IntRange(0, 3).Draw(t, "dir"))
		c.Pieces = append(c.Pieces, stack.Piece{Row: uint16(cell / size), Col: uint16(cell % size), Dir: dir})
	}
	return c
})

var kingCases = rapid.Custom(func(t *rapid.T) king.Case {
	squares := rapid.SliceOfNDistinct(rapid.IntRange(0, 63), 2, 2, rapid.ID).Draw(t, "squares")
	c := king.Case{King: king.Square(squares[0]), Stone: king.Square(squares[1])}
	for range rapid.SampledFrom([]int{0, 1, 7, 26, 50, 50, 130}).Draw(t, "moves") {
		c.Moves = append(c.Moves, king.Move(rapid.IntRange(0, 7).Draw(t, "move")))
	}
	return c
})

func textOf[C any](cases []C, appendCase func(*C, []byte) []byte) string {
	var text []byte
	for i := range cases {
		text = appendCase(&cases[i], text)
	}
	return string(text)
}
