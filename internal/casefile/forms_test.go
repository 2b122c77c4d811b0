package casefile

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
)

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

// asPeopleSave writes cases in a random mix of the tolerated forms, and returns
// how many answers it pasted.
func asPeopleSave(random *rand.Rand, cases []string, answers []string) (text string, pasted int) {
	if random.IntN(3) == 0 {
		text = fmt.Sprintln(len(cases))
	}
	for _, c := range cases {
		text += pick(random, "", "", "\n", "Case 2:\n", "예제 입력 1\n", "# 4 5\n", "// R\n",
			strings.Repeat("-", 200)+"\n", "\ufeff")
		switch random.IntN(5) {
		case 0:
			c = strings.ReplaceAll(strings.TrimSpace(c), "\n", " ") + "\n"
		case 1:
			c = strings.ToLower(c)
		case 2:
			c = strings.ReplaceAll(c, "\n", pick(random, " \n", "\n\n", "\n\u00a0\n", "\n\t", ",\n"))
		}
		text += strings.ReplaceAll(c, " ", pick(random, " ", " ", "\t", ", ", ",", "\u00a0", "\u3000", "  "))
		if random.IntN(2) == 0 {
			text += pick(random, "", "Output\n") + pick(random, answers...) + "\n"
			pasted++
		}
	}
	text = strings.ReplaceAll(text, "\n", pick(random, "\n", "\n", "\r\n", "\r"))
	if random.IntN(3) == 0 {
		text = strings.TrimRight(text, "\r\n")
	}
	if order := random.IntN(8); order < 2 {
		var encoded []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
			encoded = []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian}[order].AppendUint16(encoded, unit)
		}
		text = string(encoded)
	}
	return text, pasted
}

func checkForms[C any](t *testing.T, syntax Syntax[C], pool []C, appendCase func(*C, []byte) []byte,
	answer string, answers ...string,
) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		var clean []string
		for range 1 + random.IntN(5) {
			clean = append(clean, string(appendCase(&pool[random.IntN(len(pool))], nil)))
		}
		text, pasted := asPeopleSave(random, clean, answers)
		for _, blockSize := range []int{2 + random.IntN(9), 50 + random.IntN(900), 1 << 15} {
			file, err := readInBlocks(syntax, text, blockSize)
			require.NoError(t, err, "%q", text)
			require.Equal(t, strings.Join(clean, ""), textOf(file.Cases, appendCase), "%q", text)
			require.Len(t, file.Claims, pasted, "%q", text)
			for _, claim := range file.Claims {
				require.Equal(t, answer, claim.Answer)
			}
		}
	}
}

func TestAnyMixOfFormsReadsAsTheCleanFile(t *testing.T) {
	checkForms(t, Stack(), examples(stackCases, 40), (*stack.Case).Append, "-1\n",
		"-1", "=> -1", "->-1", "(-1)", "-1 # none")
	checkForms(t, King(), examples(kingCases, 40), (*king.Case).Append, "A1\nH8\n",
		"A1\nH8", "(A1, H8)", "( a1,h8 )", "=> (A1, H8)", "-> A1 H8")
}

func TestLabelsInOtherEncodings(t *testing.T) {
	for _, label := range []string{
		"\xbf\xb9\xc1\xa6 \xc0\xd4\xb7\xc2 1", "\x93\xfc\x97\xcd\x97\xe1 1", "Entr\xe9e\xa01",
		strings.Repeat("가", maxLabel/3),
	} {
		file, err := read(King(), label+"\nA1\xa0A2\xa01\nR\n")
		require.NoError(t, err)
		assert.Equal(t, "A1 A2 1\nR\n", textOf(file.Cases, (*king.Case).Append))
	}
}

func TestClaimsNameTheirCaseAndLine(t *testing.T) {
	const text = "1 1\n0\n1 1 1\n1 1\n0\n1 1 2\n\n=> 7\n1 1 0 1 1 3 -> +08\n"
	for blockSize := range len(text) {
		file, err := readInBlocks(Stack(), text, blockSize)
		require.NoError(t, err)
		assert.Equal(t, []Claim{{Case: 1, Line: 8, Answer: "7\n"}, {Case: 2, Line: 9, Answer: "8\n"}}, file.Claims)
	}
}

func TestByteOrderMarkThatArrivesInPieces(t *testing.T) {
	text := "\xff\xfeA\x001\x00 \x00B\x002\x00 \x000\x00"
	file, err := ReadAll(t.Context(), King(), "f", iotest.OneByteReader(strings.NewReader(text)))
	require.NoError(t, err)
	assert.Equal(t, "A1 B2 0\n", textOf(file.Cases, (*king.Case).Append))
}

func TestLongCasesAreJoinedFromTheirSegments(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var cases []king.Case
	for _, length := range []int{3, 400_000, minSegment, 0, 250_000, 9} {
		c := king.Case{King: 5, Stone: 9}
		for range length {
			c.Moves = append(c.Moves, king.Move(random.IntN(8)))
		}
		cases = append(cases, c)
	}
	text := textOf(cases, (*king.Case).Append)
	for _, form := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
		file, err := read(King(), form)
		require.NoError(t, err)
		assert.True(t, text == textOf(file.Cases, (*king.Case).Append), "the cases differ")
	}
}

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
