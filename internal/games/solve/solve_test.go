package solve

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/gen"
	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/games/game"
)

type outcome struct {
	answers  string
	warnings []string
	progress int
	err      error
}

func solveText[C, R any](t *testing.T, g *game.Game[C, R], jobs int, text string) (o outcome) {
	var answers bytes.Buffer
	o.err = New(g, Options[C, R]{
		Engine: g.Auto(), Jobs: jobs, Answers: &answers,
		Warn:     func(warning string) { o.warnings = append(o.warnings, warning) },
		Progress: func(n int) { o.progress += n },
	}).Solve(t.Context(), "f", strings.NewReader(text))
	o.answers = answers.String()
	return o
}

// generated returns the text of some random cases, and the reference's answers.
func generated[C, R any](t *testing.T, g *game.Game[C, R], shape gen.Shape, count int) (text, answers string) {
	family, err := g.Family("random")
	require.NoError(t, err)
	cases, results := make([]C, count), make([]R, count)
	require.NoError(t, family.Fill(t.Context(), shape, 1, 0, cases))
	require.NoError(t, g.Reference().New().Run(t.Context(), cases, results))
	var in, out []byte
	for i := range cases {
		in, out = g.AppendCase(&cases[i], in), g.AppendAnswer(&results[i], out)
	}
	return string(in), string(out)
}

func checkInOrder[C, R any](t *testing.T, g *game.Game[C, R], text, answers string) {
	for _, jobs := range []int{1, 2, 7} {
		o := solveText(t, g, jobs, text)
		require.NoError(t, o.err)
		assert.True(t, answers == o.answers, "the answers differ with %d jobs", jobs)
		assert.Equal(t, len(text), o.progress)

		o = solveText(t, g, jobs, text+"0 0 0\n"+text)
		fault, ok := errors.AsType[*casefile.Error](o.err)
		require.True(t, ok, "got %v", o.err)
		assert.Equal(t, strings.Count(text, "\n")+1, fault.Line)
		assert.True(t, answers == o.answers, "the answers before the fault differ with %d jobs", jobs)
	}
}

func TestManyBlocksOfBoardsComeOutInOrder(t *testing.T) {
	g := game.NewGame2()
	text, answers := generated(t, g, gen.Shape{Size: 12, Pieces: 10, Stack: 3, Turns: 6}, 2500)
	long, longAnswers := generated(t, g, gen.Shape{Size: 4, Pieces: 9, Stack: 2, Turns: 1 << 17}, 8)
	checkInOrder(t, g, strings.Repeat(text+long, 3), strings.Repeat(answers+longAnswers, 3))
}

func TestLongKingCasesResumeAcrossBlocks(t *testing.T) {
	g := game.KingGame()
	short, shortAnswers := generated(t, g, gen.Shape{Moves: 50}, 3000)
	long, longAnswers := generated(t, g, gen.Shape{Moves: 300_000}, 2)
	// Where this one ends depends on every segment, not only on the last.
	pacing := "D4 E4 600001\nR\n" + strings.Repeat("L\nR\n", 300_000)
	checkInOrder(t, g, short+long+pacing+short, shortAnswers+longAnswers+"E4\nF4\n"+shortAnswers)
}

func TestStaleAnswersAreWarnedOfAcrossBlocks(t *testing.T) {
	const count = 40_000
	o := solveText(t, game.KingGame(), 2, strings.Repeat("A1 H8 1\nR\n(B1, H8)\nA1 H8 1\nT\nB1\nH8\n", count/2))
	require.NoError(t, o.err)
	require.Len(t, o.warnings, count/2)
	for i, warning := range o.warnings {
		require.Equal(t, fmt.Sprintf("f:%d: warning: the file expects B1 H8, but the answer is A2 H8", 7*i+6), warning)
	}
}

var badCauses = map[string]string{
	"king-on-the-stone.in":         "both on",
	"more-moves-than-declared.in":  "more moves than",
	"second-case-full-width.in":    "full-width",
	"second-case-in-brackets.in":   "in brackets",
	"second-case-in-quotes.in":     "in quotes",
	"second-case-off-the-board.in": "from A1 to H8",
	"unknown-move.in":              "R, L, B, T, RT, LT, RB or LB",
	"colour-3.in":                  "expected a colour",
	"header-without-a-board.in":    "promises more",
	"piece-missing.in":             "promises more",
	"row-too-short.in":             "too short",
	"two-pieces-on-a-cell.in":      "distinct cells",
	"zero-based-piece.in":          "start at 1",
}

func TestSampleFiles(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join("..", "..", "testutil", "testdata", "*", "*", "*.in"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		var o outcome
		require.NoError(t, game.Builtin().With(filepath.Base(filepath.Dir(path)),
			func(g *game.Stack) error { o = solveText(t, g, 2, string(text)); return nil },
			func(g *game.King) error { o = solveText(t, g, 2, string(text)); return nil }))

		if filepath.Base(filepath.Dir(filepath.Dir(path))) == "bad" {
			require.Error(t, o.err, path)
			assert.Regexp(t, `^f:\d+: expected .*, found `, o.err.Error(), path)
			require.Contains(t, badCauses, filepath.Base(path))
			assert.ErrorContains(t, o.err, badCauses[filepath.Base(path)])
			continue
		}
		want, err := os.ReadFile(strings.TrimSuffix(path, ".in") + ".out")
		require.NoError(t, err)
		require.NoError(t, o.err, path)
		assert.Equal(t, string(want), o.answers, path)
		assert.Equal(t, strings.Contains(path, "stale"), len(o.warnings) > 0, path)
	}
}

func TestAnswersComeWhileTheInputIsOpen(t *testing.T) {
	g := game.KingGame()
	input, typing, err := os.Pipe()
	require.NoError(t, err)
	defer func() { assert.NoError(t, errors.Join(typing.Close(), input.Close())) }()
	screen, output := io.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	solved := make(chan error)
	go func() {
		solved <- New(g, optionsFor(g, output)).Solve(ctx, "f", input)
	}()

	lines := bufio.NewScanner(screen)
	for move, king := range map[string]string{"R": "B1", "T": "A2"} {
		_, err := fmt.Fprintf(typing, "A1 H8 1\n%s\n", move)
		require.NoError(t, err)
		for _, want := range []string{king, "H8"} {
			require.True(t, lines.Scan())
			assert.Equal(t, want, lines.Text())
		}
	}
	cancel()
	assert.ErrorIs(t, <-solved, context.Canceled)
}

func optionsFor[C, R any](g *game.Game[C, R], answers io.Writer) Options[C, R] {
	return Options[C, R]{Engine: g.Auto(), Jobs: 2, Answers: answers, Progress: func(int) {}}
}
