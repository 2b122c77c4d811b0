package casefile

import (
	"bytes"
	"fmt"
)

const (
	maxToken = 64
	maxLabel = 4 << 10
)

// wideSpaces are the blanks outside ASCII that web pages and editors leave in
// text: no-break, en, em, figure, thin, zero-width, narrow and ideographic
// spaces, and the byte order mark, which concatenation puts in mid-file.
var wideSpaces = [...]string{
	"\u00a0", "\u2002", "\u2003", "\u2007", "\u2009", "\u200b", "\u202f", "\u3000", "\ufeff",
}

const longestWideSpace = 3

// A lexer is the part of a parser's state that splits bytes into tokens and
// lines. It outlives a block, which may end anywhere.
type lexer struct {
	line     int
	word     []byte // the token so far
	midLine  bool   // the line has had a token
	afterCR  bool
	skipping bool // the rest of the line is a label or a comment
	skipped  int
}

// lex gives the parser the tokens of text up to the first line break, and
// returns the bytes used.
func (p *parser[C]) lex(text []byte) (int, error) {
	for i, c := range text {
		afterCR := p.afterCR
		p.afterCR = c == '\r'
		var err error
		switch {
		case c == '\n' && afterCR:
			return i + 1, nil
		case c == '\n' || c == '\r':
			return i + 1, p.breakLine()
		case c < ' ' && c != '\t' && c != '\v' && c != '\f' || c == 0x7f:
			err = fmt.Errorf("expected text, found the control byte 0x%02x: this looks like a binary file", c)
		case p.skipping:
			err = p.skip(1)
		case c <= ' ' || c == ',':
			err = p.endWord(1)
		case c < 0x80 && len(p.word) < maxToken:
			p.word = append(p.word, c)
		default:
			err = p.addRareByte(c)
		}
		if err != nil {
			return i, err
		}
	}
	return len(text), nil
}

// addRareByte takes a byte that is outside ASCII or makes the token very long.
func (p *parser[C]) addRareByte(c byte) error {
	const latin1NoBreakSpace = 0xa0
	if c == latin1NoBreakSpace && isASCII(p.word) {
		return p.endWord(1)
	}
	p.word = append(p.word, c)
	for _, space := range wideSpaces {
		if bytes.HasSuffix(p.word, []byte(space)) {
			p.word = p.word[:len(p.word)-len(space)]
			return p.endWord(len(space))
		}
	}
	if c < 0x80 && len(p.word) > maxToken || len(p.word) >= maxToken+longestWideSpace {
		return p.endWord(0) // only a label can be this long, and that is known by now
	}
	return nil
}

// endWord hands over the token, if any, which a gap of so many bytes has ended.
func (p *parser[C]) endWord(gap int) error {
	word := p.word
	if len(word) == 0 {
		return nil
	}
	p.word = word[:0]
	p.dataLine = p.line
	isRemark, err := p.token(word)
	p.midLine = true
	if isRemark && err == nil {
		p.skipping, p.skipped = true, 0
		return p.skip(len(word) + gap)
	}
	return err
}

func (p *parser[C]) skip(n int) error {
	p.skipped += n
	if p.skipped > maxLabel {
		return fmt.Errorf("expected a label or comment of at most %d bytes, found a longer line", maxLabel)
	}
	return nil
}

func (p *parser[C]) breakLine() error {
	if err := p.endWord(0); err != nil {
		return err
	}
	if p.midLine {
		if err := p.endLine(); err != nil {
			return err
		}
	}
	p.line++
	p.midLine, p.skipping = false, false
	return nil
}

func (l *lexer) atLineStart() bool { return !l.midLine && !l.afterCR && len(l.word) == 0 }

func isASCII(word []byte) bool {
	for _, c := range word {
		if c >= 0x80 {
			return false
		}
	}
	return true
}
