package casefile

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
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
		eachWindow(nil, "RLTB"+ending, ending, func(w window) {
			assert.Equal(t, w, *windows().windowOf(wordAt(w.text[:], 0)))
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
