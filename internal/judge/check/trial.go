package check

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/boardbench/boardbench/internal/measure/program"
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
