package compare

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/smallcase"
	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/ui"
)

// smallCases is how many small cases an outside engine must get right before it meets the workloads.
const smallCases = 2000

// An askFunc returns what an engine makes of each case in a text, played alone: "" if it declines it.
type askFunc func(cases []byte) ([]string, error)

// A fault is a case that an engine gets wrong, made as small as it can be.
type fault struct {
	input      []byte
	want, got  string
	divergence string
}

// An examiner finds, shrinks and explains an engine's faults in one game.
type examiner[C, R any] struct {
	game  *game.Game[C, R]
	space smallcase.Space[C]
	steps steps[C]
}

// An examineFunc returns an engine's fault on the suspect or, with no suspect, on a small case. It returns nil if
// the engine is right.
type examineFunc func(ctx context.Context, ask askFunc, suspect []byte) (*fault, error)

// examinerOf returns the examineFunc of a game.
func examinerOf[C, R any](g *game.Game[C, R]) examineFunc {
	switch g := any(g).(type) {
	case *game.Stack:
		return examiner[stack.Case, stack.Result]{g, smallcase.Stack(g.Rule), stackSteps(g.Rule)}.examine
	case *game.King:
		return examiner[king.Case, king.Result]{g, smallcase.King(), kingSteps()}.examine
	}
	panic("a game of an unknown kind")
}

// examineOutsideEngines tries small cases first: they reach corners that no workload does, and are easy to follow.
func (s *session) examineOutsideEngines(ctx context.Context) error {
	for _, subject := range s.options.Subjects {
		for _, engine := range subject.usableOutside() {
			if s.examined[subject.name+" "+engine] {
				continue
			}
			s.examined[subject.name+" "+engine] = true
			s.Describe("checking " + engine + " on small cases")
			if err := s.examine(ctx, s.program, subject, engine, engine, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// examine returns a Disagreement if the engine gets the suspect wrong or, with no suspect, a small case.
func (s *session) examine(ctx context.Context, program *builds.Program, subject *Subject, engine, label string,
	suspect []byte,
) error {
	p, err := s.startWorker(ctx, program.Path, subject.name, nil, 0)
	if err != nil {
		return err
	}
	defer p.Close()
	if p.Limit == 0 { // as in a hunt, which has no --limit
		p.Limit, p.LimitAdvice = time.Minute, ""
	}
	found, err := subject.examine(ctx, func(cases []byte) ([]string, error) { return p.Answer(engine, cases) }, suspect)
	if err != nil || found == nil {
		return err
	}
	path := filepath.Join(s.Folder.Dir, "disagreement.in")
	if err := fileutil.Write(path, found.input); err != nil {
		return err
	}
	const message = "%s is wrong at %s, so nothing was timed.\n\n" +
		"The case:\n%s\nExpected:\n%s\nFound:\n%s\n%s\nThe case is in %s"
	return &Disagreement{fmt.Sprintf(message, ui.Printable(label), subject.name,
		excerpt(string(found.input)), excerpt(found.want), excerpt(found.got), found.divergence, path)}
}

func excerpt(text string) string {
	const mostLines = 30
	var lines []string
	for line := range strings.Lines(text) {
		if len(lines) == mostLines {
			lines = append(lines, "  ...\n")
			break
		}
		lines = append(lines, fmt.Sprintf("  %.200s\n", ui.Printable(strings.TrimSpace(line))))
	}
	return strings.Join(lines, "")
}

func (e examiner[C, R]) examine(ctx context.Context, ask askFunc, suspect []byte) (*fault, error) {
	var cases []C
	if suspect == nil {
		for n := range smallCases {
			cases = append(cases, e.space.Nth(result.DefaultSeed, n))
		}
		slices.SortStableFunc(cases, func(a, b C) int { return e.space.Cost(&a) - e.space.Cost(&b) })
	} else {
		file, err := casefile.ReadAll(ctx, e.game.Syntax, "case", bytes.NewReader(suspect))
		if err != nil {
			return nil, err
		}
		cases = file.Cases
	}
	var c C
	var found *fault
	for len(cases) > 0 {
		index, smaller, err := e.firstFault(ctx, ask, cases)
		if err != nil {
			return nil, err
		}
		if smaller == nil {
			break
		}
		c, found, cases = cases[index], smaller, nil
		if e.game.WithinJudgeLimits(&c) == nil { // cuts are for the judge's cases only
			noSmaller := func(cut C) bool { return e.space.Cost(&cut) >= e.space.Cost(&c) }
			cases = slices.DeleteFunc(slices.Collect(e.space.Cuts(&c)), noSmaller)
		}
	}
	if found == nil {
		return nil, nil
	}
	var err error
	found.divergence, err = e.divergence(ctx, ask, &c, found)
	return found, err
}

// firstFault returns the first of the cases that the engine accepts and gets wrong, if any.
func (e examiner[C, R]) firstFault(ctx context.Context, ask askFunc, cases []C) (int, *fault, error) {
	var text []byte
	for i := range cases {
		text = e.game.AppendCase(&cases[i], text)
	}
	got, err := ask(text)
	right := make([]R, len(cases))
	if err := cmp.Or(err, e.game.Reference().New().Run(ctx, cases, right)); err != nil {
		return 0, nil, err
	}
	for i := range got {
		want := string(e.game.AppendResult(&right[i], nil))
		if got[i] != "" && got[i] != want {
			return i, &fault{input: e.game.AppendCase(&cases[i], nil), want: want, got: got[i]}, nil
		}
	}
	return 0, nil, nil
}

// divergence finds the first step after which the engine is wrong, by having it stop early. A long
// case is searched by halves, which finds a step that turns right into wrong, if not always the first.
func (e examiner[C, R]) divergence(ctx context.Context, ask askFunc, c *C, found *fault) (string, error) {
	const mostAtOnce = 1000
	right, wrong := int64(0), e.steps.count(c)
	for stride := int64(0); stride != 1 && wrong > right+1; {
		stride = 1
		if wrong-right > mostAtOnce || e.game.WithinJudgeLimits(c) != nil {
			stride = (wrong - right) / 2
		}
		var prefixes []C
		for step := right + stride; step < wrong; step += stride {
			prefixes = append(prefixes, e.steps.prefix(c, step))
		}
		index, earlier, err := e.firstFault(ctx, ask, prefixes)
		if err != nil {
			return "", err
		}
		if earlier == nil {
			right += stride * int64(len(prefixes))
		} else {
			right, wrong, found = right+stride*int64(index), right+stride*int64(index+1), earlier
		}
	}
	// An engine for the judge's cases alone may decline a game that is cut short.
	shortened := e.steps.prefix(c, max(1, wrong-1))
	got, err := ask(e.game.AppendCase(&shortened, nil))
	if err != nil || got[0] == "" {
		return "It declines this case when cut short, so the first wrong move cannot be found.", err
	}
	return e.steps.describe(c, wrong, found), nil
}
