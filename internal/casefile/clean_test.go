package casefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
)

var lineEnds = []string{"\n", "\r\n", " \n", " \r\n", "\t\n", "  \t \r\n"}

func checkStaysClean[C any](t *testing.T, syntax Syntax[C], cases []C, appendCase func(*C, []byte) []byte) {
	clean := textOf(cases, appendCase)
	for _, end := range lineEnds {
		// The blank lines are a margin: the last bytes of a block are left to the tolerant path.
		text := strings.ReplaceAll(clean, "\n", end) + strings.Repeat("\n", vectorBlock)
		var b Batch[C]
		_, line := syntax.clean([]byte(text), 1, &b)
		assert.Equal(t, clean, textOf(b.Cases, appendCase), "%q", end)
		assert.Equal(t, strings.Count(clean, "\n")+1, line, "%q", end)
	}
}

func TestAnyLineEndStaysOnTheCleanPath(t *testing.T) {
	var boards []stack.Case
	for _, c := range examples(stackCases, 60) {
		if c.Size <= maxCleanSize && c.Turns != stack.MaxTurns {
			boards = append(boards, c)
		}
	}
	checkStaysClean(t, Stack(), boards, (*stack.Case).Append)
	checkStaysClean(t, King(), examples(kingCases, 600), (*king.Case).Append)
}

// Two windows in one slot would cost only speed, so no other test would notice.
func TestEveryWindowHasItsOwnSlot(t *testing.T) {
	for _, ending := range windowEndings {
		eachWindow(nil, "RLTB"+ending, ending, func(text []byte) {
			key := wordAt(text, 0) * keyFactor
			assert.Equal(t, key>>spareBits, windows().entries[key>>slotShift]>>spareBits, "%q", text)
		})
	}
}

func checkDamaged[C any](t *testing.T, syntax Syntax[C], pool []C, appendCase func(*C, []byte) []byte) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 1500 {
		first := random.IntN(len(pool) - 5)
		text := strings.ReplaceAll(textOf(pool[first:first+5], appendCase), "\n", pick(random, lineEnds...))
		for range random.IntN(3) {
			at := random.IntN(len(text))
			damage := pick(random, "", "\n", "\n\n", "\r", " ", "\t", "R", "B", "T\n", "1", "2 ", "#")
			text = text[:at] + damage + text[at+random.IntN(2):]
		}
		requirePathsAgree(t, syntax, text, 100+random.IntN(2000), appendCase)
	}
}

func TestPathsAgreeOnDamagedFiles(t *testing.T) {
	checkDamaged(t, Stack(), examples(stackCases, 40), (*stack.Case).Append)
	checkDamaged(t, King(), examples(kingCases, 100), (*king.Case).Append)
}

func benchmarkRead[C any](b *testing.B, name string, syntax Syntax[C], clean []byte) {
	for ends, end := range map[string]string{"lf": "\n", "crlf": "\r\n"} {
		text := bytes.ReplaceAll(clean, []byte("\n"), []byte(end))
		b.Run("cases="+name+"/ends="+ends, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			var batch Batch[C]
			for b.Loop() {
				reader := NewReader(syntax, "f", bytes.NewReader(text), false)
				var err error
				for err == nil {
					err = reader.Next(&batch)
				}
				require.True(b, errors.Is(err, io.EOF), err)
			}
		})
	}
}

func BenchmarkRead(b *testing.B) {
	random := rand.New(rand.NewPCG(9, 10))
	kings := func(count, moves int) (text []byte) {
		for range count {
			k := king.Square(random.IntN(64))
			c := king.Case{King: k, Stone: k ^ 1}
			for range moves {
				c.Moves = append(c.Moves, king.Move(random.IntN(8)))
			}
			text = c.Append(text)
		}
		return text
	}
	var boards []byte
	for range 20_000 {
		c := stack.Case{Size: 12, Cells: make([]stack.Colour, 144), Stack: stack.JudgeStack, Turns: stack.JudgeTurns}
		for _, cell := range random.Perm(144)[:10] {
			c.Pieces = append(c.Pieces, stack.Piece{Row: uint16(cell / 12), Col: uint16(cell % 12)})
		}
		boards = c.Append(boards)
	}
	benchmarkRead(b, "short", King(), kings(50_000, 50))
	benchmarkRead(b, "long", King(), kings(1, 2_500_000))
	benchmarkRead(b, "boards", Stack(), boards)
}

func FuzzStack(f *testing.F) {
	fuzz(f, Stack(), "newgame2", examples(stackCases, 12), (*stack.Case).Append, (*stack.Case).Validate)
}

func FuzzKing(f *testing.F) {
	fuzz(f, King(), "king", examples(kingCases, 12), (*king.Case).Append, (*king.Case).Validate)
}

func fuzz[C any](f *testing.F, syntax Syntax[C], game string, seeds []C,
	appendCase func(*C, []byte) []byte, validate func(*C) error,
) {
	samples, err := filepath.Glob(filepath.Join("..", "testutil", "testdata", "*", game, "*.in"))
	require.NoError(f, err)
	require.NotEmpty(f, samples)
	for _, path := range samples {
		text, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(string(text), uint16(1000))
	}
	for i := range len(seeds) - 1 {
		f.Add(textOf(seeds[i:i+2], appendCase), uint16(40*i))
	}
	f.Fuzz(func(t *testing.T, text string, blockSize uint16) {
		file := requirePathsAgree(t, syntax, text, int(blockSize), appendCase)
		if len(file.Cases) == 0 {
			return
		}
		for i := range file.Cases {
			require.NoError(t, validate(&file.Cases[i]))
		}
		written := textOf(file.Cases, appendCase)
		again, err := read(syntax, written)
		require.NoError(t, err)
		require.Equal(t, written, textOf(again.Cases, appendCase))
	})
}

// requirePathsAgree reads text with and without the fast paths.
func requirePathsAgree[C any](t *testing.T, syntax Syntax[C], text string, blockSize int,
	appendCase func(*C, []byte) []byte,
) File[C] {
	want, wantErr := readInBlocks(tolerantOnly(syntax), text, len(text)+1)
	got, gotErr := readInBlocks(syntax, text, blockSize)
	require.Equal(t, fmt.Sprint(wantErr), fmt.Sprint(gotErr), "%q", text)
	require.Equal(t, textOf(want.Cases, appendCase), textOf(got.Cases, appendCase), "%q", text)
	require.Equal(t, want.Claims, got.Claims, "%q", text)
	return got
}

// The fast paths check bytes by arithmetic, where a neighbouring value can slip through.
func TestPathsAgreeOnEveryByteInEveryPlace(t *testing.T) {
	const pieces = "1 1 1\n10 2 2\n3 10 3\n10 10 4\n"
	stackText := "10 4\n" + strings.Repeat("0 0 0 0 0 0 0 0 0 0\n", 10) + pieces
	kingText := "H8 A1 36\n" + strings.Repeat("R\nL\nB\nT\nRT\nLT\nRB\nLB\nT\n", 4)
	for value := range 256 {
		with := func(text string, at int) string { return text[:at] + string([]byte{byte(value)}) + text[at+1:] }
		for at := range len(stackText) {
			if at < 14 || at > 195 {
				requirePathsAgree(t, Stack(), with(stackText, at), 512, (*stack.Case).Append)
			}
		}
		for at := range 80 {
			requirePathsAgree(t, King(), with(kingText, at), 512, (*king.Case).Append)
		}
	}
}
