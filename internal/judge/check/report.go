package check

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/judge/faults"
	"github.com/boardbench/boardbench/internal/judge/replay"
	"github.com/boardbench/boardbench/internal/measure/program"
	"github.com/boardbench/boardbench/internal/ui"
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
	return ui.Excerpt(tokens, 40)
}

// hasOddBytes reports whether the output would be no longer than an answer but for
// characters that no answer has. They may be invisible, or look like the right ones.
func (t *Trial[C]) hasOddBytes() bool {
	plain := strings.Map(func(r rune) rune {
		if isBlank(r) || ' ' < r && r <= '~' {
			return r
		}
		return -1
	}, t.Stdout)
	isShort := len(t.Stdout) <= 80 && len(strings.Fields(plain)) <= len(strings.Fields(t.Expected))
	return t.Verdict == WrongAnswer && plain != t.Stdout && isShort
}

// Summary says in two lines what failed.
func (ch *Checker[C, R]) Summary(t *Trial[C]) string {
	input := strings.TrimSpace(string(ch.Game.AppendCase(&t.Case, nil)))
	return fmt.Sprintf("%s on %s (%s): expected %s, got %s\n  %s\n",
		t.Verdict, ui.Excerpt(t.Name, 200), ch.space.Describe(&t.Case), ui.Excerpt(t.Expected, 40), t.Outcome(),
		ui.Excerpt(strings.ReplaceAll(input, "\n", " / "), 500))
}

// Details shows the smallest failing case, what the program did with it, and the hints.
func (ch *Checker[C, R]) Details(e *Explanation[C]) string {
	t, heading := e.Failure, "Input"
	if e.Shrunk {
		heading = "Shrunk input"
	}
	text := block(heading+" ("+ch.space.Describe(&t.Case)+")", string(ch.Game.AppendCase(&t.Case, nil)), 60)
	text += fmt.Sprintf("Expected: %s\nActual:   %s\n", ui.Excerpt(t.Expected, 40), t.Outcome())
	if strings.Join(strings.Fields(t.Stdout), " ") != t.Outcome() {
		text += block("Standard output", t.Stdout, 12)
	}
	text += block("Standard error", t.Stderr, 24) + "\n"
	for _, hint := range e.Hints() {
		text += hint + "\n"
	}
	return text
}

// block shows at most the given number of lines of text, from both its ends.
func block(heading, text string, most int) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	lines := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	if len(lines) > most {
		lines = slices.Replace(lines, most/2, len(lines)-most/2, "...")
	}
	for i, line := range lines {
		lines[i] = ui.Excerpt(strings.TrimSuffix(line, "\r"), 200)
	}
	return heading + ":\n  " + strings.Join(lines, "\n  ") + "\n"
}

// Hints returns what can be said of the cause, a sentence or two each.
func (e *Explanation[C]) Hints() (hints []string) {
	const removePrints = "Remove the debug prints and prompts, or send them to standard error."
	say := func(format string, args ...any) { hints = append(hints, fmt.Sprintf(format, args...)) }
	t := e.Failure
	if e.habit != "" {
		say("%s", e.habit)
	}
	switch {
	case e.Rerun != nil && t.Verdict == TimeLimit && e.Rerun.Verdict == Accepted:
		say("The result changes from run to run: run again alone, this case passed. " +
			"The program is close to the limit, or the machine was busy; try --jobs 1 or a longer --limit.")
	case e.Rerun != nil:
		say("The answer changes from run to run: the same input gave %s (%s), and then %s (%s). "+
			"Look for memory that is not initialised, an index out of bounds, or the order of a hash table. "+
			"If the program writes a file outside its working folder, runs at once may collide: try --jobs 1.",
			t.Outcome(), t.Verdict, e.Rerun.Outcome(), e.Rerun.Verdict)
	case t.ByRules != "" && t.answers[wholeOutput] == t.ByRules:
		say("The program is right here and the answer file is not: the rules give %s.", t.ByRules)
	case t.ByRules != "":
		say("The answer file is not right either: the rules give %s.", t.ByRules)
	case t.hasOddBytes():
		say("The output holds characters that no answer has, which may be invisible or look like the right ones: "+
			"byte for byte, it is %+q. Print plain ASCII.", t.Stdout)
	case e.Right:
		say("Your answers are right, but the program prints more than the answer. " + removePrints)
	case e.reading != wholeOutput:
		say("The program prints more than the answer. " + removePrints)
	}
	if e.Rerun == nil && len(e.Mistakes) > 0 {
		say("Your answers match a solution that %s.", faults.Describe(e.Mistakes))
		for _, f := range e.Alike {
			say("They equally match a solution that %s.", f.Does)
		}
		if slices.ContainsFunc(e.Mistakes, func(f *faults.Fault) bool { return f.Name == faults.OtherGame }) {
			say("So the program fits the other stacking game. " +
				"If that is the one you are solving, check it under that name.")
		}
	}
	if e.Rerun == nil && e.Constant > 0 {
		say("The answer is constant: the program gave %s on all %d cases. Look at how it reads the case, "+
			"and at whether its result is ever stored.", t.Outcome(), e.Constant)
	}
	if e.Rerun == nil && e.Guess != nil {
		say("No known mistake fits exactly. As a guess, the nearest is a solution that %s (%s): "+
			"it explains %d of your %d wrong answers, and %d of all %d cases.", e.Guess.Fault.Does, e.Guess.Fault.Name,
			e.Guess.Wrong, e.Guess.WrongOnes, e.Guess.Explains, e.Guess.Cases)
	}
	if e.OutOfTime {
		say("The time ran out; a longer --time may give a smaller case or name the mistake.")
	}
	return hints
}

// UsualFolder is the default of --out.
const UsualFolder = "boardbench-check"

// Saved says where a counterexample went. Each path lacks its extension.
type Saved struct {
	Path    string
	NoPage  error  // why there is no replay page, if there is none
	Earlier string // where the counterexample that was there before has been moved, if any
}

// Save writes the failure to dir as counterexample.in, .out and .html.
func (ch *Checker[C, R]) Save(ctx context.Context, e Explanation[C], dir string) (Saved, error) {
	const stem = "counterexample"
	t := e.Failure
	input := ch.Game.AppendCase(&t.Case, nil)
	answer := strings.ReplaceAll(cmp.Or(t.ByRules, t.Expected), " ", "\n") + "\n"
	files := []fileutil.File{{Name: stem + ".out", Data: []byte(answer)}, {Name: stem + ".in", Data: input}}
	saved := Saved{Path: filepath.Join(dir, stem)}
	output := block("Standard output", t.Stdout, 200) + block("Standard error", t.Stderr, 200)
	page, err := ch.replay.Page(ctx, &t.Case, replay.PageOptions{
		Title: "A counterexample for " + ch.Game.Name, Input: string(input),
		Expected: t.Expected, Printed: t.Outcome(), Output: output,
		Hints: e.Hints(), Mistakes: e.Mistakes,
	})
	saved.NoPage = err
	if err == nil {
		files = append(files, fileutil.File{Name: stem + ".html", Data: page})
	}
	// A folder that the user has chosen and made may hold files that belong in git.
	ignore := filepath.Join(dir, ".gitignore")
	if !exists(dir) || filepath.Base(dir) == UsualFolder && !exists(ignore) {
		files = append(files, fileutil.File{Name: ".gitignore", Data: []byte("*\n")})
	}
	err = fileutil.AddFiles(ctx, dir, files, func() (err error) {
		before, readErr := os.ReadFile(saved.Path + ".in")
		if readErr == nil && !bytes.Equal(before, input) {
			saved.Earlier, err = moveAside(saved.Path)
		}
		return err
	})
	return saved, err
}

// moveAside renames the files of a counterexample to the first free earlier-N.
func moveAside(stem string) (string, error) {
	extensions := []string{".in", ".out", ".html"}
	for n := 1; ; n++ {
		aside := filepath.Join(filepath.Dir(stem), fmt.Sprintf("earlier-%d", n))
		taken := func(ext string) bool { return exists(aside + ext) }
		if slices.ContainsFunc(extensions, taken) {
			continue
		}
		for _, ext := range extensions {
			err := os.Rename(stem+ext, aside+ext)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return "", fmt.Errorf("cannot move the earlier counterexample aside: %w", err)
			}
		}
		return aside, nil
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
