package check

import (
	"bytes"
	"context"
	"iter"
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
}

func (ch *Checker[C, R]) try(ctx context.Context, test Test[C]) (*Trial[C], error) {
	run, err := ch.Run(ctx, ch.Game.AppendCase(&test.Case, nil))
	if err != nil {
		return nil, err
	}
	if ch.Ran != nil {
		ch.Ran()
	}
	t := &Trial[C]{Test: test, Cause: run.Cause, Stdout: ends(run.Stdout), Stderr: string(run.Stderr)}
	switch run.Ending {
	case program.Crashed:
		t.Verdict = RuntimeError
	case program.TimedOut:
		t.Verdict = TimeLimit
	case program.Flooded:
		t.Verdict = OutputLimit
	case program.Finished:
		t.Verdict, t.answers = WrongAnswer, readAnswers(run.Stdout, len(strings.Fields(test.Expected)))
		if t.answers[wholeOutput] == test.Expected {
			t.Verdict = Accepted
		}
	}
	return t, nil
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

// ends returns output, without its middle if it is long.
func ends(output []byte) string {
	const keep = 2 << 10
	if len(output) <= 3*keep {
		return string(output)
	}
	return string(output[:keep]) + "\n...\n" + string(output[len(output)-keep:])
}

func isBlank(r rune) bool { return r == ' ' || '\t' <= r && r <= '\r' }

// isFiller reports whether r can be no part of an answer.
func isFiller(r rune) bool {
	return r != '-' && (r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r))
}

// readAnswers returns each reading of an output whose answer should be n tokens.
func readAnswers(output []byte, n int) (answers [readings]string) {
	answers[wholeOutput] = joinFirst(bytes.FieldsFuncSeq(output, isBlank), n+1) // one too many is enough to be wrong
	answers[lastWords] = joinLast(bytes.FieldsFuncSeq(output, isFiller), n)
	answers[firstWords] = joinFirst(bytes.FieldsFuncSeq(output, isFiller), n)
	answers[loneWords] = joinLast(func(yield func([]byte) bool) {
		for line := range bytes.Lines(output) {
			if line = bytes.TrimSpace(line); len(line) > 0 && !bytes.ContainsFunc(line, isFiller) && !yield(line) {
				return
			}
		}
	}, n)
	return answers
}

func joinFirst(tokens iter.Seq[[]byte], n int) string {
	var kept [][]byte
	for token := range tokens {
		if len(kept) == n {
			break
		}
		kept = append(kept, token)
	}
	return ends(bytes.Join(kept, []byte(" ")))
}

func joinLast(tokens iter.Seq[[]byte], n int) string {
	var kept [][]byte
	for token := range tokens {
		if kept = append(kept, token); len(kept) > n {
			kept = slices.Delete(kept, 0, 1)
		}
	}
	return ends(bytes.Join(kept, []byte(" ")))
}
