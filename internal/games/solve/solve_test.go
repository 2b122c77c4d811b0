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
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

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

// A regular file is read by position. It may be standard input, which a shell has read some of and will read on.
func TestARegularFileIsReadFromItsOffsetToItsEnd(t *testing.T) {
	const skipped = "not a case\x00\n"
	g := game.KingGame()
	text, want := generated(t, g, gen.Shape{Moves: 50}, 9000)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	for _, saved := range []string{text, utf16} {
		path := filepath.Join(t.TempDir(), "cases.in")
		require.NoError(t, os.WriteFile(path, []byte(skipped+saved), 0o600))
		file, err := os.Open(path)
		require.NoError(t, err)
		_, err = file.Seek(int64(len(skipped)), io.SeekStart)
		require.NoError(t, err)

		var answers bytes.Buffer
		options := optionsFor(g, &answers)
		options.Jobs = 5
		require.NoError(t, New(g, options).Solve(t.Context(), "f", file))
		assert.True(t, want == answers.String())
		rest, err := io.ReadAll(file)
		require.NoError(t, errors.Join(err, file.Close()))
		assert.Empty(t, rest)
	}
}

func TestADeclinedCaseIsNamedByItsLine(t *testing.T) {
	g := game.NewGame2()
	small, _ := generated(t, g, gen.Shape{Size: 12, Pieces: 10, Stack: 3, Turns: 1}, 200)
	large, _ := generated(t, g, gen.Shape{Size: 20, Pieces: 10, Stack: 3, Turns: 1}, 1)
	options := optionsFor(g, io.Discard)
	var err error
	options.Engine, err = g.Engine("packed")
	require.NoError(t, err)
	// The case is in the second block: among those parsed ahead, or after a comment has ended them.
	for _, before := range []string{small, small + "# large\n"} {
		err := New(g, options).Solve(t.Context(), "f", strings.NewReader(before+large+small))
		assert.ErrorContains(t, err, fmt.Sprintf("f:%d: engine packed declines", strings.Count(before, "\n")+1))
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

// BenchmarkSerialShare reports, for each batch of scripts/race, the percentage of a run on one core
// that more cores could not share: the time in which a worker has the turn to read, parse or write.
// The start of the process is not part of it.
//
//	go test -run '^$' -bench SerialShare ./internal/games/solve
func BenchmarkSerialShare(b *testing.B) {
	for _, g := range []*game.Stack{game.NewGame(), game.NewGame2()} {
		benchmarkSerialShare(b, g, "endless", 20_000)
		benchmarkSerialShare(b, g, "random", 100_000)
	}
	benchmarkSerialShare(b, game.KingGame(), "random", 1_000_000)
}

func benchmarkSerialShare[C, R any](b *testing.B, g *game.Game[C, R], familyName string, count int) {
	b.Run(fmt.Sprintf("game=%s/family=%s", g.Name, familyName), func(b *testing.B) {
		create := func(path string) *os.File {
			file, err := os.Create(path)
			require.NoError(b, err)
			b.Cleanup(func() { assert.NoError(b, file.Close()) })
			return file
		}
		input := create(filepath.Join(b.TempDir(), "cases.in"))
		family, err := g.Family(familyName)
		require.NoError(b, err)
		require.NoError(b, g.Generate(b.Context(), family, family.Shape, 1, count, func(text []byte, _ int) error {
			_, err := input.Write(text)
			return err
		}))
		options := optionsFor(g, create(os.DevNull)) // as in the race
		options.Jobs = 1
		var serial time.Duration
		for b.Loop() {
			_, err := input.Seek(0, io.SeekStart)
			require.NoError(b, err)
			solver := New(g, options)
			require.NoError(b, solver.Solve(b.Context(), "f", input))
			serial += solver.serial
		}
		b.ReportMetric(100*serial.Seconds()/b.Elapsed().Seconds(), "serial-%")
	})
}
