package check

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/boardbench/boardbench/internal/ui"
)

// ReadOwn sets ch.Own to the cases of the .in files in dir. The answers come from
// the .out or .ans file of the same name, or else from the rules.
func (ch *Checker[C, R]) ReadOwn(ctx context.Context, dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fmt.Errorf("cannot read the cases: %w", err)
	}
	for _, entry := range entries {
		isMetadata := strings.HasPrefix(entry.Name(), "._") // macOS puts one beside each file that it copies
		if !entry.IsDir() && !isMetadata && strings.EqualFold(filepath.Ext(entry.Name()), ".in") {
			tests, err := ch.readTests(ctx, filepath.Join(dir, entry.Name()))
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

func (ch *Checker[C, R]) readTests(ctx context.Context, path string) ([]Test[C], error) {
	cases, err := ch.Game.Read(ctx, path, ch.Warn)
	if err != nil {
		return nil, err
	}
	results := make([]R, len(cases))
	if err := ch.Game.Auto().New().Run(ctx, cases, results); err != nil {
		return nil, err
	}
	name := ui.Printable(path)
	tests := make([]Test[C], len(cases))
	for i, c := range cases {
		right := strings.Fields(string(ch.Game.AppendAnswer(&results[i], nil)))
		test := Test[C]{Name: name, Case: c, Expected: strings.Join(right, " ")}
		if len(cases) > 1 {
			test.Name = fmt.Sprintf("case %d of %s", i+1, name)
		}
		if err := ch.Game.WithinJudgeLimits(&c); err != nil {
			ch.Warn(fmt.Sprintf("%s: warning: the judge could not set this case: %v", test.Name, err))
		}
		tests[i] = test
	}
	return tests, ch.takeAnswers(tests, path)
}

// takeAnswers makes the tests of the file at path expect what its answer file says, if it has one.
func (ch *Checker[C, R]) takeAnswers(tests []Test[C], path string) error {
	answerPath, given, err := readAnswerFile(strings.TrimSuffix(path, filepath.Ext(path)))
	if err != nil || answerPath == "" {
		return err
	}
	answerPath, path = ui.Printable(answerPath), ui.Printable(path)
	each := len(strings.Fields(tests[0].Expected))
	if len(given) != each*len(tests) {
		return fmt.Errorf("%s: expected %d token(s), to answer %s, found %d",
			answerPath, each*len(tests), path, len(given))
	}
	for i := range tests {
		test, claimed := &tests[i], strings.Join(given[i*each:][:each], " ")
		if claimed != test.Expected {
			ch.Warn(fmt.Sprintf("%s: warning: it answers %s with %.40q, but the rules give %s",
				answerPath, test.Name, claimed, test.Expected))
			test.Expected, test.ByRules = claimed, test.Expected
		}
	}
	return nil
}

// readAnswerFile returns the tokens of stem.out or stem.ans, or no path if there is neither.
func readAnswerFile(stem string) (path string, tokens []string, err error) {
	for _, extension := range []string{".out", ".ans", ".OUT", ".ANS"} {
		path = stem + extension
		text, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			text, _, err = transform.Bytes(textunicode.BOMOverride(transform.Nop), text)
		}
		if err == nil {
			tokens, err = parseAnswers(ui.Printable(path), string(text))
		}
		return path, tokens, err
	}
	return "", nil, nil
}

// parseAnswers reads answers as people save them: with labels, comments, arrows and
// brackets, in either case. A line that has no colon is all answers, or else a label.
func parseAnswers(path, text string) (tokens []string, _ error) {
	lineEnd := regexp.MustCompile(`\r\n|[\n\r\v\f\x{85}\x{2028}\x{2029}]`)
	numbered := regexp.MustCompile(`^\s*#\d+\s+([-A-Ha-h]?\d+(\s|$))`) // "#1 7", as some judges print
	decoration := regexp.MustCompile(`^(\pL[\pL ]*#\d+|[^#/]*):|(#|//).*|[=-]>`)
	isAnswer := regexp.MustCompile(`^[-A-H]?\d+$`).MatchString
	startsWithLetter := regexp.MustCompile(`^[\[=*-]*(\pL|\x{FFFD}|$)`).MatchString // in any encoding
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",()\ufeff", r) }

	for i, line := range lineEnd.Split(text, -1) {
		bare := decoration.ReplaceAllString(numbered.ReplaceAllString(line, "$1"), " ")
		words := strings.FieldsFunc(strings.ToUpper(bare), isSeparator)
		if len(words) == 0 {
			continue
		}
		bad := slices.IndexFunc(words, func(word string) bool { return !isAnswer(word) })
		// A label starts with a word: "Output 2" or "TC1", but not "7 or 8" or "A1 and A2".
		isLabel := !isAnswer(words[0]) && startsWithLetter(words[0]) && !strings.ContainsRune(line, 0)
		switch {
		case bad < 0:
			tokens = append(tokens, words...)
		case !isLabel:
			return nil, fmt.Errorf("%s:%d: expected an answer, found %+.40q", path, i+1, strings.TrimSpace(line))
		}
	}
	return tokens, nil
}
