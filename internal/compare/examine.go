package compare

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"iter"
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
	"github.com/boardbench/boardbench/internal/rules"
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
	index, found, err := e.firstFault(ctx, ask, cases)
	if found == nil {
		return nil, err
	}
	c := cases[index]
	if e.game.WithinJudgeLimits(&c) == nil { // cuts are for the judge's cases only
		c, err = e.space.Shrink(c, func(cuts iter.Seq[C]) (int, error) {
			index, smaller, err := e.firstFault(ctx, ask, slices.Collect(cuts))
			if smaller == nil {
				return -1, err
			}
			found = smaller
			return index, nil
		})
		if err != nil {
			return nil, err
		}
	}
	found.divergence, err = e.divergence(ctx, ask, &c, found)
	return found, err
}

// firstFault returns the first of the cases that the engine accepts and gets wrong, if any.
func (e examiner[C, R]) firstFault(ctx context.Context, ask askFunc, cases []C) (int, *fault, error) {
	if len(cases) == 0 {
		return 0, nil, nil
	}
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

// steps cuts the cases of a game short. A step is the least that an engine can be told to play.
type steps[C any] struct {
	count    func(c *C) int64
	prefix   func(c *C, steps int64) C
	describe func(c *C, step int64, after *fault) string
}

func kingSteps() steps[king.Case] {
	return steps[king.Case]{
		count: func(c *king.Case) int64 { return int64(len(c.Moves)) },
		prefix: func(c *king.Case, moves int64) king.Case {
			return king.Case{King: c.King, Stone: c.Stone, Moves: c.Moves[:min(int(moves), len(c.Moves))]}
		},
		describe: describeKingMove,
	}
}

func describeKingMove(c *king.Case, move int64, after *fault) string {
	if move == 0 {
		return "It is wrong before any move."
	}
	before := rules.KingAtStart(c)
	for _, m := range c.Moves[:move-1] {
		before, _ = before.Plan(rules.StepOf(m))
	}
	_, outcome := before.Plan(rules.StepOf(c.Moves[move-1]))
	what := map[rules.KingOutcome]string{
		rules.Walked:       "the king should move alone",
		rules.Pushed:       "the king should push the stone",
		rules.KingBlocked:  "nothing should move, as the king would leave the board",
		rules.StoneBlocked: "nothing should move, as the stone would leave the board",
	}[outcome]
	return fmt.Sprintf("It first diverges at move %d, %v, with the king on %v and the stone on %v: %s. "+
		"It gives %q, not %q.",
		move, c.Moves[move-1], before.King, before.Stone, what, oneLine(after.got), oneLine(after.want))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func stackSteps(rule stack.Rule) steps[stack.Case] {
	return steps[stack.Case]{
		count: func(c *stack.Case) int64 { return c.Turns },
		prefix: func(c *stack.Case, turns int64) stack.Case {
			short := *c
			short.Turns = turns
			return short
		},
		describe: func(c *stack.Case, turn int64, after *fault) string { return describeTurn(rule, c, turn, after) },
	}
}

// describeTurn names the turn's first move that handles a piece which the engine then has in the
// wrong place. An engine shows its state only between turns, so nothing finer can be seen.
func describeTurn(rule stack.Rule, c *stack.Case, turn int64, after *fault) string {
	want, got := strings.Split(after.want, "\n"), strings.Split(after.got, "\n")
	if len(got) != len(want) {
		return fmt.Sprintf("It first diverges in turn %d, after which it gives %.200q.", turn, oneLine(after.got))
	}
	isMisplaced := func(piece int32) bool { return want[piece+1] != got[piece+1] } // the answer is line 0
	var g rules.Stack
	g.Reset(rule, c)
	for g.PlayMove() && g.Turn <= turn {
		m := g.Move
		if g.Turn < turn || m.Outcome == rules.Buried {
			continue
		}
		pile := g.AppendPile(nil, m.To)
		handled := append([]int32{m.Mover}, pile[len(pile)-m.Load:]...)
		if i := slices.IndexFunc(handled, isMisplaced); i >= 0 {
			piece := handled[i] + 1
			const text = "It first diverges in turn %d, at the move of piece %d or after it: %s. " +
				"After that turn piece %d is at %q (row, column, direction, level), not %q."
			return fmt.Sprintf(text, turn, m.Mover+1, describeMove(&g), piece, got[piece], want[piece])
		}
	}
	return fmt.Sprintf("It first diverges in turn %d, after which it gives %.200q, not %.200q.",
		turn, oneLine(after.got), oneLine(after.want))
}

func describeMove(g *rules.Stack) string {
	m := g.Move
	row, col := g.RowCol(m.To)
	if m.Outcome == rules.Blocked {
		return fmt.Sprintf("it should turn round and stay on row %d, column %d", row+1, col+1)
	}
	verb, colour := "move", "white"
	if m.Outcome == rules.Bounced {
		verb = "turn round and move"
	}
	if g.Colour(m.To) == stack.Red {
		colour = "red"
	}
	return fmt.Sprintf("it should %s a load of %d to the %s cell at row %d, column %d",
		verb, m.Load, colour, row+1, col+1)
}
