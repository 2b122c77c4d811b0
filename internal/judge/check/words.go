package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/boardbench/boardbench/internal/judge/faults"
	"github.com/boardbench/boardbench/internal/measure/program"
)

// Outcome says in a few words what the program did. It is safe to show on a terminal.
func (t *Trial[C]) Outcome() string {
	tokens := strings.Join(strings.FieldsFunc(t.Stdout, isBlank), " ")
	switch {
	case t.Verdict == TimeLimit:
		return "no end within the time limit"
	case t.Verdict == OutputLimit:
		return fmt.Sprintf("more than %d MiB of output", program.OutputLimit>>20)
	case t.Verdict == RuntimeError:
		return "a crash (" + t.Cause + ")"
	case tokens == "":
		return "no output"
	}
	return Printable(tokens, 40)
}

// Printable cuts a line to about the given width, and spells out whatever would
// be invisible on a terminal or would control it.
func Printable(line string, width int) string {
	var shown strings.Builder
	for count := 0; line != ""; count++ {
		if count == width {
			return shown.String() + "..."
		}
		r, size := utf8.DecodeRuneInString(line)
		if r == '\t' || strconv.IsPrint(r) && r != utf8.RuneError {
			shown.WriteRune(r)
		} else {
			shown.WriteString(strings.Trim(strconv.Quote(line[:size]), `"`))
		}
		line = line[size:]
	}
	return shown.String()
}

// Hints returns what can be said of the cause, a sentence or two each. It guesses nothing.
func (e *Explanation[C]) Hints() (hints []string) {
	t := e.Failure
	switch {
	case e.Rerun != nil && t.Verdict == TimeLimit && e.Rerun.Verdict == Accepted:
		hints = append(hints, "The result changes from run to run: run again alone, this case passed. "+
			"The program is close to the limit, or the machine was busy; try --jobs 1 or a longer --limit.")
	case e.Rerun != nil:
		hints = append(hints, fmt.Sprintf("The answer changes from run to run: the same input gave %s (%s), and then %s (%s). "+
			"Look for memory that is not initialised, an index out of bounds, or the order of a hash table.",
			t.Outcome(), t.Verdict, e.Rerun.Outcome(), e.Rerun.Verdict))
	case t.ByRules != "" && t.answers[wholeOutput] == t.ByRules:
		hints = append(hints, "The program is right here and the answer file is not: the rules give "+t.ByRules+".")
	case t.ByRules != "":
		hints = append(hints, "The answer file is not right either: the rules give "+t.ByRules+".")
	case e.Cluttered && len(e.Mistakes) == 0:
		hints = append(hints, "Your answers are right, but the program prints more than the answer. "+
			"Remove the debug prints and prompts, or send them to standard error.")
	case e.Cluttered:
		hints = append(hints, "The program prints more than the answer. Remove the debug prints and prompts, or send them to standard error.")
	}
	if e.Rerun != nil || len(e.Mistakes) == 0 {
		return hints
	}
	hints = append(hints, "Your answers match a solution that "+faults.Describe(e.Mistakes)+".")
	for _, f := range e.Alike {
		hints = append(hints, "They equally match a solution that "+f.Does+".")
	}
	if slices.ContainsFunc(e.Mistakes, func(f *faults.Fault) bool { return f.Name == faults.OtherGame }) {
		hints = append(hints, "So the program fits the other stacking game. If that is the one you are solving, check it under that name.")
	}
	return hints
}
