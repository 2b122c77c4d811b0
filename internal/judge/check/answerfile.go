package check

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/boardbench/boardbench/internal/ui"
)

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
