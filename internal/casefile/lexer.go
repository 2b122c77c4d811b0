package casefile

import (
	"bytes"
	"fmt"
	"math"
	"unicode"
	"unicode/utf8"
)

const (
	maxToken = 64
	maxLabel = 4 << 10
)

// A remark is text that is no data, and runs to the end of its line.
type remark uint8

const (
	noRemark remark = iota
	label           // which may turn out to have data after a colon
	comment
)

// A lexer is the part of a parser's state that splits bytes into tokens and
// lines. It outlives a block, which may end anywhere.
type lexer struct {
	line    int
	word    []byte // the token or the remark so far
	remark  remark
	midLine bool // the line has had a token
	afterCR bool
}

// lex gives the parser the tokens of text up to the first line break, and
// returns the bytes used.
func (p *parser[C]) lex(text []byte) (int, error) {
	for i, c := range text {
		afterCR := p.afterCR
		p.afterCR = c == '\r'
		switch {
		case isPlain(c) && len(p.word) < maxToken: // all that addByte would do, and quicker
			p.word = append(p.word, c)
			continue
		case c == '\n' && afterCR:
			return i + 1, nil
		case '\n' <= c && c <= '\r': // LF, VT, FF and CR
			return i + 1, p.breakLine()
		}
		if err := p.addByte(c); err != nil {
			return i, err
		}
	}
	return len(text), nil
}

func isPlain(c byte) bool { return '0' <= c && c <= 'z' }

// addByte takes any byte but an ASCII line break.
func (p *parser[C]) addByte(c byte) error {
	const latin1NoBreakSpace = 0xa0
	inData := p.remark == noRemark
	switch {
	case c < ' ' && c != '\t' || c == 0x7f:
		return controlByte(c)
	case inData && (c <= ' ' || c == ','), c == latin1NoBreakSpace && isASCII(p.word):
		return p.endWord(" ")
	case inData && c == '#':
		return p.startComment("#")
	case inData && c == '/' && bytes.HasSuffix(p.word, []byte("/")):
		p.word = p.word[:len(p.word)-1]
		return p.startComment("//")
	}

	p.word = append(p.word, c)
	last, size := utf8.DecodeLastRune(p.word)
	switch {
	case size > 1 && isLineSeparator(last):
		p.word = p.word[:len(p.word)-size]
		return p.breakLine()
	case size > 1 && isWideBlank(last):
		p.word = p.word[:len(p.word)-size]
		return p.endWord(" ")
	case !inData && len(p.word) > maxLabel:
		return p.endLongRemark()
	case inData && len(p.word) > maxToken+utf8.UTFMax:
		return p.endWord("") // only a label can be this long, and that is known by now
	}
	return nil
}

func isLineSeparator(r rune) bool { return r == '\u0085' || r == '\u2028' || r == '\u2029' }

// isWideBlank takes, beside Unicode's white space, the spaces of no width that web
// pages leave in text, and the byte order mark, which concatenation puts in mid-file.
func isWideBlank(r rune) bool {
	return unicode.IsSpace(r) || r == '\u180e' || r == '\u200b' || r == '\u2060' || r == '\ufeff'
}

func controlByte(c byte) error {
	const ctrlZ, escape = 0x1a, 0x1b
	err := fmt.Errorf("expected text, found the control byte 0x%02x", c)
	switch c {
	case ctrlZ:
		return because(err, "a Ctrl-Z, with which DOS and copy /a end a file: remove it")
	case escape:
		return because(err, "a terminal's colour code, or a binary file")
	}
	return because(err, "UTF-16 with no byte order mark, or a binary file; save it as UTF-8")
}

// endWord hands over the token, if any, that the gap has ended. A remark keeps the gap.
func (p *parser[C]) endWord(gap string) error {
	if p.remark == noRemark && len(p.word) > 0 {
		p.dataLine, p.midLine = p.line, true
		token := p.word
		if p.place != betweenCases || looksLikeData(token) || startsAnswer(token) {
			p.word = token[:0]
			return p.token(token)
		}
		p.remark = label
	}
	if p.remark != noRemark {
		p.word = append(p.word, gap...)
	}
	if len(p.word) > maxLabel {
		return p.endLongRemark()
	}
	return nil
}

func (p *parser[C]) startComment(mark string) error {
	if err := p.endWord(""); err != nil {
		return err
	}
	if p.remark == noRemark {
		p.remark, p.dataLine = comment, p.line
	}
	p.word = append(p.word, mark...)
	return nil
}

// endLongRemark allows only a label with a long case after its colon.
func (p *parser[C]) endLongRemark() error {
	if p.mayBeLabel() && caseAfterLabel(p.word) != nil {
		return p.endRemark()
	}
	return fmt.Errorf("expected a label or comment of at most %d bytes, found a longer line", maxLabel)
}

func (p *parser[C]) breakLine() error {
	err := p.endWord("")
	for err == nil && p.remark != noRemark { // the data after a label may end in a comment
		err = p.endRemark()
		if err == nil && p.remark == noRemark {
			err = p.endWord("")
		}
	}
	if err == nil && p.midLine {
		err = p.endLine()
	}
	if err == nil {
		p.line, p.midLine = p.line+1, false
	}
	return err
}

func (l *lexer) atLineStart() bool { return !l.midLine && !l.afterCR && len(l.word) == 0 }

func isASCII(word []byte) bool {
	for _, c := range word {
		if c >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func allDigits(token []byte) bool {
	for _, c := range token {
		if !isDigit(c) {
			return false
		}
	}
	return len(token) > 0
}

// integer reads a signed decimal number. One that overflows becomes the largest
// of its sign, which is past every limit.
func integer(token []byte) (n int64, ok bool) {
	sign := int64(1)
	if len(token) > 0 && (token[0] == '-' || token[0] == '+') {
		if token[0] == '-' {
			sign = -1
		}
		token = token[1:]
	}
	for _, c := range token {
		switch {
		case !isDigit(c):
			return 0, false
		case n > (math.MaxInt64-9)/10:
			n = math.MaxInt64
		default:
			n = n*10 + int64(c-'0')
		}
	}
	return sign * n, len(token) > 0
}

func isInteger(token []byte) bool {
	_, ok := integer(token)
	return ok
}

// A limit is the range of a number in the input.
type limit struct {
	what      string
	low, high int64
}

func (l limit) read(token []byte) (int64, error) {
	n, ok := integer(token)
	if ok && l.low <= n && n <= l.high {
		return n, nil
	}
	if l.low == l.high {
		return 0, fmt.Errorf("expected %s to be %d, found %q", l.what, l.low, token)
	}
	return 0, fmt.Errorf("expected %s, from %d to %d, found %q", l.what, l.low, l.high, token)
}

// readWithin is read that, if strict, also keeps to the judge's narrower range.
func (l limit) readWithin(token []byte, strict bool, judgeLow, judgeHigh int64) (int64, error) {
	n, err := l.read(token)
	if err != nil || !strict || judgeLow <= n && n <= judgeHigh {
		return n, err
	}
	_, err = limit{l.what, judgeLow, judgeHigh}.read(token)
	return n, because(err, strictCause)
}

// because adds the likely cause to an error.
func because(err error, cause string) error { return fmt.Errorf("%w (%s)", err, cause) }

const strictCause = "--strict keeps to the judge's limits"

// looksLikeSquare reports whether the token is a letter followed by digits.
func looksLikeSquare(token []byte) bool { return isLetter(token[0]) && allDigits(token[1:]) }

// looksLikeData reports whether a line that starts with the token must not be skipped as a label.
func looksLikeData(token []byte) bool {
	return isMove(token) || isInteger(token) || looksLikeSquare(token)
}

func startsArrow(token []byte) bool {
	return len(token) >= 2 && token[1] == '>' && (token[0] == '=' || token[0] == '-')
}

func startsAnswer(token []byte) bool { return token[0] == '(' || startsArrow(token) }
