package check

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/judge/faults"
	"github.com/boardbench/boardbench/internal/judge/pack"
	"github.com/boardbench/boardbench/internal/measure/program"
	"github.com/boardbench/boardbench/internal/rules"
)

// A pretence is a function in place of a program. It starts at once and reads its input.
type pretence func(ctx context.Context, input []byte) (program.Run, error)

func (p pretence) Run(ctx context.Context, input []byte) (program.Run, error) { return p(ctx, input) }
func (pretence) Probe(context.Context, []byte) (program.Reading, error) {
	return program.Reading{}, nil
}
func (pretence) Limit() time.Duration { return time.Second }
func (pretence) TimePatiently(context.Context, []byte) (time.Duration, bool, error) {
	return time.Millisecond, true, nil
}

func pretend[C, R any](ch *Checker[C, R], solution func(c *C) program.Run) {
	ch.Jobs, ch.Seed, ch.Time, ch.Warn = 2, 1, time.Hour, func(string) {}
	ch.Solution = pretence(func(ctx context.Context, input []byte) (program.Run, error) {
		if bytes.HasPrefix(input, []byte("1\n")) { // the reader would take a count, as solutions do not
			return program.Run{Ending: program.Crashed}, nil
		}
		file, err := casefile.ReadAll(ctx, ch.Game.Syntax, "input", bytes.NewReader(input))
		if err != nil {
			return program.Run{}, err
		}
		return solution(&file.Cases[0]), ch.Game.WithinJudgeLimits(&file.Cases[0])
	})
}

func prints(format string, args ...any) program.Run {
	return program.Run{Stdout: fmt.Appendf(nil, format, args...)}
}

func explain[C, R any](t *testing.T, ch *Checker[C, R], solution func(c *C) program.Run) Explanation[C] {
	t.Helper()
	pretend(ch, solution)
	failure, _, err := ch.Search(t.Context())
	require.NoError(t, err)
	e, err := ch.Explain(t.Context(), failure)
	require.NoError(t, err)
	require.Equal(t, failure.Verdict, e.Failure.Verdict)
	return e
}

func requireNamed[C, R any](t *testing.T, ch *Checker[C, R], format string, names ...string) Explanation[C] {
	t.Helper()
	mistakes, err := ch.faults.Find(names...)
	require.NoError(t, err)
	e := explain(t, ch, func(c *C) program.Run { return prints(format, ch.faults.Answer(c, mistakes...)) })
	require.Equal(t, faults.Describe(mistakes), faults.Describe(e.Mistakes))
	if !slices.ContainsFunc(mistakes, func(f *faults.Fault) bool { return f.Large }) {
		assert.True(t, ch.space.IsSmall(&e.Failure.Case), "%v: %s", names, ch.space.Describe(&e.Failure.Case))
	}
	return e
}

func TestMistakesAreNamedAndShrunk(t *testing.T) {
	t.Parallel()
	requireNamed(t, Stack(game.NewGame()), "%s\n", "no-end-after-edge-bounce")
	requireNamed(t, Stack(game.NewGame2()), "%s\n", "turns-twice")
	requireNamed(t, King(game.KingGame()), "%s\n", "king-not-restored")
	requireNamed(t, King(game.KingGame()), "%s\n", "distant-stone-blocks", "king-slides")

	requireNamed(t, King(game.KingGame()), "%s\n", "top-bottom-untested")
	requireNamed(t, King(game.KingGame()), "%s\n", "diagonal-push-row-only")
	requireNamed(t, Stack(game.NewGame2()), "%s\n", "right-one-past")
	requireNamed(t, Stack(game.NewGame2()), "%s\n", "clears-cell")
	requireNamed(t, Stack(game.NewGame2()), "%s\n", "no-end-on-six")

	e := requireNamed(t, Stack(game.NewGame()), "%s\n", faults.OtherGame)
	assert.Contains(t, e.Hints()[1], "fits the other stacking game")
}

func TestMistakesThatPrintTheSameAreAllNamed(t *testing.T) {
	t.Parallel()
	e := requireNamed(t, Stack(game.NewGame()), "%s\n", "load-beneath")
	want := "They equally match a solution that lets the top piece of a stack move it, not the bottom one."
	assert.Equal(t, []string{want}, e.Hints()[1:])
}

func TestDebugPrints(t *testing.T) {
	t.Parallel()
	formats := []string{"moved 3 4\n%s\n", "%s\ntook 12 ms\n", "start 1\n%s\nend 2\n", "answer=%s"}
	for _, format := range formats {
		e := requireNamed(t, Stack(game.NewGame()), format)
		assert.Contains(t, e.Hints()[0], "Your answers are right, but", format)
	}
	e := requireNamed(t, King(game.KingGame()), "at A1\n%s\n", "king-slides")
	assert.Contains(t, e.Hints()[0], "prints more than the answer")
}

func TestAnUnknownMistakeIsShrunkAndGuessedAt(t *testing.T) {
	t.Parallel()
	ch := Stack(game.NewGame2())
	rare := &faults.Fault{Stack: faults.StackEdits{Planned: func(p *faults.StackPlay) {
		if p.Turned() && p.Move.Faced != stack.Up { // most of a known mistake
			p.Move.Reverse = false
		}
	}}}
	e := explain(t, ch, func(c *stack.Case) program.Run { return prints("%s", ch.faults.Answer(c, rare)) })
	assert.Empty(t, e.Mistakes)
	require.Len(t, e.Hints(), 1)
	assert.Regexp(t, `As a guess, .* ignores red after a bounce.* explains \d+ of your \d+ wrong answers`, e.Hints()[0])
	assert.Less(t, e.Guess.Wrong, e.Guess.WrongOnes)
	assert.True(t, e.Shrunk)
	assert.True(t, ch.space.IsSmall(&e.Failure.Case))
}

func TestDebugPrintsDoNotHideAnUnknownMistake(t *testing.T) {
	t.Parallel()
	ch := King(game.KingGame())
	rare := &faults.Fault{King: faults.KingEdits{Moved: func(p *faults.KingPlay) {
		if p.Outcome == rules.StoneBlocked && p.Move != king.T {
			p.Now.King = p.Now.Stone
		}
	}}}
	e := explain(t, ch, func(c *king.Case) program.Run {
		return prints("at A1\n%s\ndone\n", ch.faults.Answer(c, rare))
	})
	require.Len(t, e.Hints(), 2)
	assert.Contains(t, e.Hints()[0], "prints more than the answer")
	assert.Contains(t, e.Hints()[1], "(king-not-restored)")
	assert.True(t, ch.faults.Shows(&e.Failure.Case, rare), "the shrunk case must show the mistake")
}

func TestBytesThatLookRightAreShown(t *testing.T) {
	t.Parallel()
	ch := King(game.KingGame())
	for spelled, disguise := range map[string]*strings.Replacer{
		`\u041d`: strings.NewReplacer("H", "\u041d"), // Cyrillic
		`\u00a0`: strings.NewReplacer(" ", "\u00a0"),
		`\u3164`: strings.NewReplacer(" ", "\u3164 "),
		`\x00`:   strings.NewReplacer(" ", "\x00\n"),
	} {
		e := explain(t, ch, func(c *king.Case) program.Run {
			return prints("%s", disguise.Replace(ch.faults.Answer(c)))
		})
		assert.Contains(t, e.Hints()[0], spelled)
		assert.NotContains(t, ch.Details(&e), "debug")
	}
}

func TestLeadingBlanksAreAWarning(t *testing.T) {
	t.Parallel()
	for format, want := range map[string]int{" %s\n": 1, "\n%s": 1, "%s \r\n\r\n": 0} {
		ch, warnings := King(game.KingGame()), 0
		pretend(ch, func(c *king.Case) program.Run { return prints(format, ch.faults.Answer(c)) })
		ch.Time, ch.Warn = 0, func(string) { warnings++ }
		failure, _, err := ch.Search(t.Context())
		require.NoError(t, err)
		assert.Nil(t, failure)
		assert.Equal(t, want, warnings, "%q", format)
	}
}

func TestAConstantAnswerIsNamedAsSuch(t *testing.T) {
	t.Parallel()
	e := explain(t, Stack(game.NewGame()), func(*stack.Case) program.Run { return prints("-1") })
	require.Len(t, e.Hints(), 1)
	assert.Contains(t, e.Hints()[0], "The answer is constant: the program gave -1 on all")

	requireNamed(t, Stack(game.NewGame()), "%s\n", "carries-nothing") // which prints -1 for the whole pack
}

func TestShrinkingKeepsTheVerdict(t *testing.T) {
	t.Parallel()
	ch := King(game.KingGame())
	entries, err := pack.Load(t.Context(), ch.Game)
	require.NoError(t, err)
	e := explain(t, ch, func(c *king.Case) program.Run {
		startsAlike := func(e pack.Entry[king.Case]) bool { return e.Case.King == c.King && e.Case.Stone == c.Stone }
		switch {
		case len(c.Moves) >= 7:
			return program.Run{Ending: program.Crashed}
		case slices.ContainsFunc(entries, startsAlike):
			return prints("%s", ch.faults.Answer(c))
		}
		return prints("smaller, but a wrong answer and no crash")
	})
	assert.Equal(t, RuntimeError, e.Failure.Verdict)
	assert.Len(t, e.Failure.Case.Moves, 7)
}

func TestAChangingAnswerIsReportedAndNotDiagnosed(t *testing.T) {
	t.Parallel()
	var runs atomic.Int64
	e := explain(t, Stack(game.NewGame()), func(*stack.Case) program.Run { return prints("%d", 5000+runs.Add(1)) })
	require.Len(t, e.Hints(), 1)
	assert.Contains(t, e.Hints()[0], "changes from run to run")
}

func TestSpacingDoesNotMatterAndThePackAlwaysRuns(t *testing.T) {
	t.Parallel()
	ch := King(game.KingGame())
	pretend(ch, func(c *king.Case) program.Run { return prints("\r\n\t%s  \r\n\n", ch.faults.Answer(c)) })
	ch.Time = 0
	failure, passed, err := ch.Search(t.Context())
	require.NoError(t, err)
	assert.Nil(t, failure)
	assert.Equal(t, Tally{Pack: 40 + 64}, passed)
}

func TestFirstOfKeepsTheOrderWhateverFinishesFirst(t *testing.T) {
	t.Parallel()
	laterIsDone := make(chan struct{})
	items := slices.Values([]int{10, 11, 12})
	found, index, err := firstOf(t.Context(), 3, items, func(_ context.Context, n int) (*int, error) {
		switch n {
		case 10:
			return nil, nil
		case 11:
			<-laterIsDone
		case 12:
			close(laterIsDone)
		}
		return &n, nil
	})
	require.NoError(t, err)
	assert.Equal(t, []int{11, 1}, []int{*found, index})
}

func TestUntidyAnswers(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"7\r-1\r":                                      "7 -1",
		"a1\u00a0h8\u2028":                             "A1 H8",
		"(A1, A2)\n":                                   "A1 A2",
		"=> 9\n-> -1\nanswer: 3 // why: 4":             "9 -1 3",
		"예제 출력 1\n7\nTC 2\n8 # stale":                  "7 8",
		"\xbf\xb9\xc1\xa6 1\n7":                        "7", // a label in another encoding
		"Case #1: 7\n#2 -1\n#3 A1\nA2\n# 4 is missing": "7 -1 A1 A2",
		"[Output]\n7\n-----\n":                         "7",
	} {
		got, err := parseAnswers("a.out", text)
		require.NoError(t, err, text)
		assert.Equal(t, want, strings.Join(got, " "), text)
	}
	for _, text := range []string{"7 or 8", "A1 Z9", "7.0", "７", `"7"`, "7\x1a", "A\x001\x00"} {
		_, err := parseAnswers("a.out", "\n"+text)
		assert.ErrorContains(t, err, "a.out:2: expected an answer", text)
	}
}
