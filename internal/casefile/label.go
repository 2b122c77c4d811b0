package casefile

import (
	"bytes"
	"fmt"
	"regexp"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The patterns are compiled at the first label, since most files have none.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

const (
	colon  = `[:=：][*_]*` // with Markdown's emphasis, as in **Input:**
	gap    = `[\s,]+`
	square = `[\p{Latin}\p{Cyrillic}\p{Greek}]\p{Nd}+` // letters that look like A to H are a likely cause
	// numberGap is what stands between numbers in a list, a table or a string of source code.
	numberGap = `(?:[\s,;|"'“”‘’\[\](){}\p{Cf}]|\\[nrt])+`
	answerKey = `answers?|ans|output|out|expected|results?|정답|답|출력|결과|答案?|答え|出力|输出|輸出|結果|结果`
)

var (
	// Prose may follow a colon too, as in "Case 3: 4 pieces meet". A lone number is part of the label.
	labelledCase = lazily(colon + `\s*((?:` +
		`[A-Za-z]\d+` + gap + `[A-Za-z]\d+` + gap + `\d|` +
		`\d+` + gap + `\d+(?:[\s,]*(?:$|#|//)|` + gap + `(?:\d|\w+=))).*)`)
	labelledAnswer = lazily(`(?i)^[^\pL]*(?:\pL+[\s_])?(?:` + answerKey + `)(?:[\s\d#_*"'][\pL\s\d#_*"']*)?` +
		`(?:[-=]>|` + colon + `)([^\pL]*(?:\p{Nd}|` + square + `).*)`)
	// A comment such as "#2:" is a label.
	numberedComment = lazily(`^#\d+:`)

	heldCase = lazily(square + `(?:\W|\\t)*` + square + `\W+\p{Nd}|` + // a king's header
		`(?i:\b[A-H][1-8]\b.*\b[A-H][1-8]\b.*[^\w'](?:[RL][TB]?|[TB])\b)|` + // squares and a move, among other words
		`\p{Nd}(?:` + numberGap + `\p{Nd}+){3}|` + // a row
		`^[^\pL\p{Nd}]*\p{Nd}+(?:` + numberGap + `\p{Nd}+)+[^\pL\p{Nd}]*$`) // a board's header or a piece
)

func (p *parser[C]) mayBeLabel() bool {
	return p.remark == label || !p.midLine && p.place == betweenCases && numberedComment().Match(p.word)
}

// caseAfterLabel returns the rest of a label from the case that follows its colon, or nil.
func caseAfterLabel(line []byte) []byte {
	match := labelledCase().FindSubmatch(line)
	if match == nil {
		return nil
	}
	return match[1]
}

// isPlainLabel spares the patterns the usual label, such as "Case 2:", which has
// at most one number, and that not after a colon or an arrow.
func isPlainLabel(line []byte) bool {
	start := bytes.IndexFunc(line, unicode.IsNumber)
	if start < 0 {
		return true
	}
	rest := bytes.TrimLeftFunc(line[start:], unicode.IsNumber)
	return !bytes.ContainsAny(line[:start], ":=：>") && !bytes.ContainsFunc(rest, unicode.IsNumber)
}

// endRemark reads any data that follows a label's colon, and refuses a label that
// could hold a case in some other way.
func (p *parser[C]) endRemark() error {
	line, isLabel := p.word, p.mayBeLabel()
	p.word, p.remark = line[:0], noRemark
	if !isLabel || isPlainLabel(line) {
		return nil
	}
	data := caseAfterLabel(line)
	if data == nil {
		match := labelledAnswer().FindSubmatch(line)
		if match == nil {
			return refuseHeldCase(line)
		}
		data, p.place, p.midLine = match[1], inAnswer, true
	}
	for _, c := range bytes.Clone(data) { // p.word is about to overwrite it
		if err := p.addByte(c); err != nil {
			return err
		}
	}
	return nil
}

func refuseHeldCase(line []byte) error {
	plain := norm.NFKC.Bytes(line)
	if !heldCase().Match(plain) {
		return nil
	}
	const shown = 40
	err := fmt.Errorf("expected a case or a label, found data in the label %.*q", shown, line)
	first, _ := utf8.DecodeRune(line)
	switch {
	case first == '>':
		return because(err, `the line is quoted with "> ", as in a mail or Markdown: remove that`)
	case bytes.ContainsFunc(line, isFullWidth):
		return because(err, "it is in full-width characters: type it in ASCII")
	case bytes.ContainsAny(line, "\"'`“”‘’«»「」"):
		return because(err, "it is in quotes: remove them")
	case bytes.ContainsAny(line, "[]{}()<【】"):
		return because(err, "it is in brackets: remove them")
	}
	return because(err, "a case starts its line or follows a label's colon, in ASCII; a comment starts with #")
}

func isFullWidth(r rune) bool {
	return '０' <= r && r <= '９' || 'Ａ' <= r && r <= 'Ｚ' || 'ａ' <= r && r <= 'ｚ'
}
