package casefile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
)

func FuzzStack(f *testing.F) {
	fuzz(f, Stack(), "newgame2", examples(stackCases, 12), (*stack.Case).Append, (*stack.Case).Validate)
}

func FuzzKing(f *testing.F) {
	fuzz(f, King(), "king", examples(kingCases, 12), (*king.Case).Append, (*king.Case).Validate)
}

func fuzz[C any](f *testing.F, syntax Syntax[C], game string, seeds []C,
	appendCase func(*C, []byte) []byte, validate func(*C) error,
) {
	samples, err := filepath.Glob(filepath.Join("..", "..", "testutil", "testdata", "*", game, "*.in"))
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
