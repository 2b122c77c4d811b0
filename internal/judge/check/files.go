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

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/boardbench/boardbench/internal/fileutil/folder"
	"github.com/boardbench/boardbench/internal/judge/replay"
)

// ReadOwn sets ch.Own to the cases of the .in files in dir. The answers come from
// the .out or .ans file of the same name, or else from the rules.
func (ch *Checker[C, R]) ReadOwn(ctx context.Context, dir string, warn func(string)) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fmt.Errorf("cannot read the cases: %w", err)
	}
	for _, entry := range entries {
		if !entry.IsDir() && strings.EqualFold(filepath.Ext(entry.Name()), ".in") {
			tests, err := ch.readTests(ctx, filepath.Join(dir, entry.Name()), warn)
			if err != nil {
				return err
			}
			ch.Own = append(ch.Own, tests...)
		}
	}
	if len(ch.Own) == 0 {
		return fmt.Errorf("there is no .in file in %s", dir)
	}
	return nil
}

func (ch *Checker[C, R]) readTests(ctx context.Context, path string, warn func(string)) ([]Test[C], error) {
	cases, err := ch.Game.Read(ctx, path, warn)
	if err != nil {
		return nil, err
	}
	results := make([]R, len(cases))
	if err := ch.Game.Auto().New().Run(ctx, cases, results); err != nil {
		return nil, err
	}
	tests := make([]Test[C], len(cases))
	for i, c := range cases {
		right := strings.Fields(string(ch.Game.AppendAnswer(&results[i], nil)))
		test := Test[C]{Name: path, Case: c, Expected: strings.Join(right, " ")}
		if len(cases) > 1 {
			test.Name = fmt.Sprintf("case %d of %s", i+1, path)
		}
		if err := ch.Game.WithinJudgeLimits(&c); err != nil {
			warn(fmt.Sprintf("%s: warning: the judge could not set this case: %v", test.Name, err))
		}
		tests[i] = test
	}
	return tests, takeAnswers(tests, path, warn)
}

// takeAnswers makes the tests of the file at path expect what its answer file says, if it has one.
func takeAnswers[C any](tests []Test[C], path string, warn func(string)) error {
	answerPath, given, err := readAnswerFile(strings.TrimSuffix(path, filepath.Ext(path)))
	if err != nil || answerPath == "" {
		return err
	}
	each := len(strings.Fields(tests[0].Expected))
	if len(given) != each*len(tests) {
		return fmt.Errorf("%s: expected %d token(s), to answer %s, found %d",
			answerPath, each*len(tests), path, len(given))
	}
	for i := range tests {
		test, claimed := &tests[i], strings.Join(given[i*each:][:each], " ")
		if claimed != test.Expected {
			warn(fmt.Sprintf("%s: warning: it answers %s with %.40q, but the rules give %s",
				answerPath, test.Name, claimed, test.Expected))
			test.Expected, test.ByRules = claimed, test.Expected
		}
	}
	return nil
}

// readAnswerFile returns the tokens of stem.out or stem.ans, or no path if there is neither.
func readAnswerFile(stem string) (path string, tokens []string, err error) {
	for _, path := range []string{stem + ".out", stem + ".ans"} {
		text, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
		}
		return path, strings.Fields(string(text)), err
	}
	return "", nil, nil
}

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
	files := []folder.File{{Name: stem + ".out", Data: []byte(answer)}, {Name: stem + ".in", Data: input}}
	saved := Saved{Path: filepath.Join(dir, stem)}
	page, err := ch.replay.Page(ctx, &t.Case, replay.PageOptions{
		Title: "A counterexample for " + ch.Game.Name, Input: string(input),
		Printed: t.Outcome(), Mistakes: e.Mistakes,
	})
	saved.NoPage = err
	if err == nil {
		files = append(files, folder.File{Name: stem + ".html", Data: page})
	}
	err = folder.Add(ctx, dir, files, func() (err error) {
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
		taken := func(ext string) bool { _, err := os.Lstat(aside + ext); return err == nil }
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
