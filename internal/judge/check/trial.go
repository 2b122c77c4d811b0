package check

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/boardbench/boardbench/internal/measure/program"
	"github.com/boardbench/boardbench/internal/ui"
)

// A Verdict is the judges' name for how a run went.
type Verdict string

// The verdicts.
const (
	Accepted     Verdict = "AC"
	WrongAnswer  Verdict = "WA"
	TimeLimit    Verdict = "TLE"
	RuntimeError Verdict = "RE"
	OutputLimit  Verdict = "OLE"
)

// A reading is a way to find the answer in what a program printed. The judge
// knows only the first; the others see past debug prints.
type reading int

const (
	wholeOutput reading = iota
	lastWords
	firstWords
	loneWords // the last lines that have one word each
	readings
)

// A Trial is one run of the program on a test.
type Trial[C any] struct {
	Test[C]
	Verdict        Verdict
	Cause          string // of a runtime error
	Stdout, Stderr string // their beginnings and ends, if they are long

	answers [readings]string
	habit   string // what examine has found, as a hint
	anyCase bool   // it has found that every case would fail, so there is nothing to shrink
}

func (ch *Checker[C, R]) try(ctx context.Context, test Test[C]) (*Trial[C], error) {
	return ch.tryInput(ctx, test, ch.Game.AppendCase(&test.Case, nil))
}

func (ch *Checker[C, R]) tryInput(ctx context.Context, test Test[C], input []byte) (*Trial[C], error) {
	run, err := ch.Solution.Run(ctx, input)
	if err != nil {
		return nil, err
	}
	if ch.Ran != nil {
		ch.Ran()
	}
	t := &Trial[C]{Test: test, Cause: run.Cause, Stdout: ends(string(run.Stdout)), Stderr: string(run.Stderr)}
	switch run.Ending {
	case program.Crashed:
		t.Verdict = RuntimeError
	case program.TimedOut:
		t.Verdict = TimeLimit
	case program.Flooded:
		t.Verdict = OutputLimit
	case program.Finished:
		t.Verdict, t.answers = WrongAnswer, readAnswers(string(run.Stdout), len(strings.Fields(test.Expected)))
		if t.answers[wholeOutput] == test.Expected {
			t.Verdict = Accepted
			ch.warnOfLeadingBlanks(t.Stdout)
		}
	}
	return t, nil
}

// warnOfLeadingBlanks warns once. Judges forgive blanks at the end of a line, but not all do at its start.
func (ch *Checker[C, R]) warnOfLeadingBlanks(output string) {
	for line := range strings.Lines(strings.TrimRightFunc(output, isBlank)) {
		if isBlank(rune(line[0])) {
			ch.indented.Do(func() {
				ch.Warn(fmt.Sprintf("warning: the output %.40q has leading blanks, "+
					"which pass here but which a judge may refuse as a wrong format", output))
			})
		}
	}
}

func (t *Trial[C]) answered() bool { return t.Verdict == Accepted || t.Verdict == WrongAnswer }

// agrees reports whether two runs on one test came to the same. Debug prints may differ.
func (t *Trial[C]) agrees(other *Trial[C]) bool {
	for r, answer := range t.answers {
		if answer == other.answers[r] && (answer == t.Expected || reading(r) == lastWords) {
			return t.Verdict == other.Verdict
		}
	}
	return false
}

// ends returns a copy of output, without its middle if it is long.
func ends(output string) string {
	const keep = 2 << 10
	if len(output) <= 3*keep {
		return strings.Clone(output)
	}
	return output[:keep] + "\n...\n" + output[len(output)-keep:]
}

func isBlank(r rune) bool { return r == ' ' || '\t' <= r && r <= '\r' }

// isFiller reports whether r can be no part of an answer.
func isFiller(r rune) bool {
	return r != '-' && (r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r))
}

// readAnswers returns each reading of an output whose answer should be n tokens.
func readAnswers(output string, n int) (answers [readings]string) {
	lacksDigit := func(word string) bool { return !strings.ContainsAny(word, "0123456789") } // as no answer does
	words := slices.DeleteFunc(strings.FieldsFunc(output, isFiller), lacksDigit)
	var lone []string
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if !lacksDigit(line) && !strings.ContainsFunc(line, isFiller) {
			lone = append(lone, line)
		}
	}
	for r, tokens := range [readings][]string{
		wholeOutput: strings.FieldsFunc(output, isBlank),
		lastWords:   words[max(len(words)-n, 0):],
		firstWords:  words[:min(len(words), n)],
		loneWords:   lone[max(len(lone)-n, 0):],
	} {
		answers[r] = ends(strings.Join(tokens, " "))
	}
	return answers
}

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
