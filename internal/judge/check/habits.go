package check

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/ui"
)

// examine looks for a cause of the failure that lies in how the program starts or
// takes its input. It notes what it finds in t, or returns an error if the program cannot start.
func (ch *Checker[C, R]) examine(ctx context.Context, t *Trial[C], packed []Test[C]) error {
	smallest := ch.Game.AppendCase(&packed[0].Case, nil)
	var err error
	switch t.Verdict {
	case WrongAnswer, RuntimeError:
		err = ch.examineReading(ctx, t, smallest)
	case TimeLimit:
		err = ch.examineStartUp(ctx, t, smallest)
	case Accepted, OutputLimit:
	}
	// A program that waits for a count fails on the first case, but for luck.
	failsAtOnce := slices.ContainsFunc(packed[:2], func(test Test[C]) bool { return test.Name == t.Name })
	if err == nil && failsAtOnce && (!t.anyCase || t.Verdict == TimeLimit) {
		err = ch.examineCount(ctx, t, packed[:6])
	}
	return err
}

func (ch *Checker[C, R]) examineReading(ctx context.Context, t *Trial[C], smallest []byte) error {
	const offerFile = "If it opens a file, --file NAME gives it the case there."
	reading, err := ch.Solution.Probe(ctx, smallest)
	switch {
	case err != nil || !reading.Ignores:
		return err
	case reading.File == "dev/stdin":
		t.habit = "The program opens dev/stdin with no leading slash, which is standard input only in " +
			"the root folder. Write /dev/stdin, or check it as it is with --file dev/stdin."
	case reading.File != "":
		t.habit = fmt.Sprintf("The program reads the file %s, not standard input, where the judge puts the case. "+
			"Change that before you submit, or check it as it is with --file %[1]s.", ui.Excerpt(reading.File, 200))
	case t.Verdict == RuntimeError && strings.TrimSpace(t.Stderr) != "":
		return fmt.Errorf("the program cannot start: it fails (%s) before it reads its input. %s",
			t.Cause, strings.TrimSpace(block("It says", t.Stderr, 24)))
	case t.Verdict == RuntimeError:
		t.habit = "The program crashes before it reads its input. " + offerFile
	default:
		t.habit = fmt.Sprintf("The program gives %s without reading its input, so its answer is constant. "+offerFile,
			t.Outcome())
	}
	t.anyCase = true
	return nil
}

func (ch *Checker[C, R]) examineStartUp(ctx context.Context, t *Trial[C], smallest []byte) error {
	took, ended, err := ch.Solution.TimePatiently(ctx, smallest)
	limit := ch.Solution.Limit()
	took = took.Round(time.Millisecond)
	t.habit = fmt.Sprintf("The limit of %s includes the program's start-up time. ", limit)
	switch {
	case !ended:
		t.habit += fmt.Sprintf("Even the smallest case did not end in %s: look for an endless loop or a wait "+
			"for more input, or allow more with --limit.", took)
	case took > limit/2:
		t.habit += fmt.Sprintf("The smallest case alone takes %s, so try --limit %s.",
			took, (3*took + time.Second).Round(time.Second))
	default:
		t.habit += fmt.Sprintf("The smallest case takes only %s, so the time goes on this game: "+
			"look for an endless loop, or allow more with --limit.", took)
	}
	t.anyCase = took > limit
	return err
}

// examineCount tries some tests with a count of 1 before the case. Half of them
// right is enough, since the program may have a mistake as well.
func (ch *Checker[C, R]) examineCount(ctx context.Context, t *Trial[C], tests []Test[C]) error {
	var right []string
	for i, test := range tests {
		trial, err := ch.tryInput(ctx, test, ch.Game.AppendCase(&test.Case, []byte("1\n")))
		if err != nil || !trial.answered() {
			return err
		}
		if slices.Contains(trial.answers[:], test.Expected) {
			right = append(right, test.Expected)
		}
		if i == 1 && len(right) == 0 {
			return nil
		}
	}
	if len(right) >= len(tests)/2 && len(slices.Compact(right)) > 1 {
		t.anyCase = true
		t.habit = "The program expects a count of cases first: with a line \"1\" before the case, it answers. " +
			"This judge gives one case and no count, so remove the loop over cases, and print the answer alone."
	}
	return nil
}
