package casefile

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"
)

// A grammar reads one case, token by token. The parser deals with all that lies
// between cases.
type grammar[C any] interface {
	// begin starts a case.
	begin()
	// token takes the next token, and refuses one that comes after the case is complete.
	token(token []byte) error
	// endLine ends a line that had tokens.
	endLine() error
	// bulk takes the whole clean lines of the case that start text, if it can do
	// that faster than token does.
	bulk(text []byte) (used, lines int)
	complete() bool
	// wants names what the case needs next.
	wants() string
	// take adds the complete case to b, or else a segment of it if one is due.
	take(b *Batch[C]) (taken bool)

	// answerWords is how many lines the judge's answer has.
	answerWords() int
	// answerWord reads one of them, and returns it as the judge prints it.
	answerWord(token []byte) (string, error)
}

// A place is where in the file's structure the parser is.
type place uint8

const (
	betweenCases    place = iota
	afterFirstToken       // of a line between cases: alone, it is a count or an answer
	inCase
	inAnswer // on a line marked by an arrow, a bracket or a label such as "answer:"
)

// A parser is the tolerant path. It is fed the blocks of a file in order.
type parser[C any] struct {
	lexer
	syntax  Syntax[C]
	grammar grammar[C]
	strict  bool
	batch   *Batch[C]

	place     place
	first     []byte
	caseLine  int
	segmented bool // part of the current case went out in an earlier batch
	cases     int64
	count     int64 // as the file declares it, if countLine is not 0
	countLine int
	answer    pastedAnswer

	dataLine  int // the last line that had a token
	faultLine int
}

// parseBlock adds the cases of b.text to b, but for those of b.run if it can use that. After an
// error, faultLine is set.
func (p *parser[C]) parseBlock(b *Batch[C], isLast bool) error {
	p.batch = b
	run := &b.run
	err := p.feed(b.text[:run.offset])
	rest := b.text[run.offset:]
	// A run with more cases than the file declares is parsed again, to find the first one too many.
	fits := p.countLine == 0 || p.cases+int64(len(run.starts)) <= p.count
	if err == nil && len(run.starts) > 0 && fits && p.cleanMayStart() {
		run.isUsed = true
		run.firstCase = len(b.Cases)
		run.firstClaim = len(b.Claims)
		run.firstLine = p.line
		rest = rest[run.bytes:]
		err = p.acceptClean(len(run.starts), p.line+run.lines)
	}
	if err == nil {
		err = p.feed(rest)
	}
	if err == nil && isLast {
		err = p.endFile()
	}
	if err == nil && p.place == inCase && !p.grammar.complete() {
		p.take()
	}
	p.faultLine = p.line
	return err
}

// feed parses text that follows what was fed before. At the start of each line it tries a fast
// path, and it gives the lexer a line that no fast path takes.
func (p *parser[C]) feed(text []byte) error {
	for len(text) > 0 {
		var used int
		var err error
		switch {
		case p.cleanMayStart():
			var nextLine int
			before := len(p.batch.Cases)
			used, nextLine = p.syntax.clean(text, p.line, p.batch)
			err = p.acceptClean(len(p.batch.Cases)-before, nextLine)
		case p.place == inCase && p.atLineStart():
			used = p.feedBulk(text)
		}
		if err != nil {
			return err
		}
		lexed, err := p.lex(text[used:])
		if err != nil {
			return err
		}
		text = text[used+lexed:]
	}
	return nil
}

func (p *parser[C]) feedBulk(text []byte) int {
	used, lines := p.grammar.bulk(text)
	if lines > 0 {
		p.line += lines
		p.dataLine = p.line - 1
	}
	if p.grammar.complete() {
		p.take()
	}
	return used
}

// cleanMayStart reports whether the next byte could start a case that the clean path may take.
func (p *parser[C]) cleanMayStart() bool {
	return p.place == betweenCases && p.atLineStart() && !p.strict && !p.answer.isOpen(p.grammar.answerWords())
}

// acceptClean accounts for n cases that the clean path has read. If they are more than the file
// declares, they are the last of the batch.
func (p *parser[C]) acceptClean(n, nextLine int) error {
	if n == 0 {
		return nil
	}
	b := p.batch
	extra := int(p.cases + int64(n) - p.count)
	if p.countLine != 0 && extra > 0 {
		kept := len(b.Cases) - extra
		p.line = b.lines[kept]
		b.Cases, b.lines = b.Cases[:kept], b.lines[:kept]
		return p.tooManyCases()
	}
	p.cases += int64(n)
	p.answer = pastedAnswer{}
	p.line, p.dataLine = nextLine, nextLine-1
	return nil
}

// token takes the next token of data.
func (p *parser[C]) token(token []byte) error {
	if len(token) > maxToken {
		return fmt.Errorf("expected a token of at most %d bytes, found a longer one that starts %q",
			maxToken, token[:16])
	}
	if p.place == inCase && startsAnswer(token) && p.grammar.complete() {
		p.take()
	}
	switch p.place {
	case betweenCases:
		if !startsAnswer(token) {
			p.place, p.first = afterFirstToken, append(p.first[:0], token...)
			return nil
		}
		p.place = inAnswer
		fallthrough
	case inAnswer:
		return p.markedAnswerToken(token)
	case afterFirstToken:
		if err := p.beginCase(); err != nil {
			return err
		}
	case inCase:
	}
	return p.grammar.token(token)
}

func (p *parser[C]) endLine() error {
	switch p.place {
	case inCase:
		if err := p.grammar.endLine(); err != nil {
			return err
		}
		if p.grammar.complete() {
			p.take()
		}
	case afterFirstToken:
		p.place = betweenCases
		return p.loneToken(p.first)
	case inAnswer:
		p.place = betweenCases
		return p.endMarkedAnswer()
	case betweenCases:
	}
	return nil
}

func (p *parser[C]) beginCase() error {
	if err := p.checkAnswerClosed("another case"); err != nil {
		return err
	}
	p.grammar.begin()
	if err := p.grammar.token(p.first); err != nil {
		return err
	}
	switch {
	case p.strict && p.cases > 0:
		return because(errors.New("expected one case in the file, found a second"), strictCause)
	case p.countLine != 0 && p.cases == p.count:
		return p.tooManyCases()
	}
	p.place, p.caseLine, p.segmented, p.answer = inCase, p.line, false, pastedAnswer{}
	return nil
}

// take moves the current case, or a segment of it, to the batch.
func (p *parser[C]) take() {
	b := p.batch
	if !p.grammar.take(b) {
		return
	}
	b.lines = append(b.lines, p.caseLine)
	b.Continues = b.Continues || p.segmented
	p.segmented = !p.grammar.complete()
	b.Unfinished = p.segmented
	if !p.segmented {
		p.place = betweenCases
		p.cases++
	}
}

// loneToken takes a token that is alone on a line between cases. After a case it is part of a
// pasted answer, and before the first case it is the number of cases.
func (p *parser[C]) loneToken(token []byte) (err error) {
	switch {
	case p.cases > 0:
		return p.addAnswerWord(token)
	case !isInteger(token):
		p.grammar.begin()
		if err := p.grammar.token(token); err != nil {
			return err
		}
		return p.grammar.endLine()
	case p.countLine != 0:
		return fmt.Errorf("expected the first case after the count on line %d, found the lone number %s "+
			"(a case's header goes on one line)", p.countLine, token)
	}
	p.countLine = p.line
	p.count, err = limit{"the number of cases", 1, math.MaxInt64 - 1}.read(token)
	return err
}

func (p *parser[C]) tooManyCases() error {
	return fmt.Errorf("expected no more cases, as the count on line %d says %d, found another", p.countLine, p.count)
}

func (p *parser[C]) endFile() error {
	if err := p.breakLine(); err != nil {
		return err
	}
	p.line = p.dataLine
	switch {
	case p.place == inCase:
		return fmt.Errorf("expected %s, found the end of the file (the header on line %d promises more)",
			p.grammar.wants(), p.caseLine)
	case p.cases == 0:
		return errors.New("expected a case, found no case in the file")
	case p.cases < p.count:
		return fmt.Errorf("expected %d cases, as the count on line %d says, found %d", p.count, p.countLine, p.cases)
	}
	return p.checkAnswerClosed("the end of the file")
}

// A pastedAnswer is what has been read of the expected answer beneath the last case.
type pastedAnswer struct {
	text      string
	words     int
	line      int
	lineWords int // on the current marked line
	bracketed bool
}

// isOpen reports whether an answer of so many words has begun and is not whole.
func (a *pastedAnswer) isOpen(words int) bool { return 0 < a.words && a.words < words }

func (p *parser[C]) addAnswerWord(token []byte) error {
	word, err := p.grammar.answerWord(token)
	if err != nil {
		return err
	}
	a := &p.answer
	switch a.words {
	case p.grammar.answerWords():
		return fmt.Errorf("expected the next case, found a second answer, %q (the first is on line %d)", token, a.line)
	case 0:
		a.line = p.line
	}
	a.text += word + "\n"
	a.words++
	if a.words == p.grammar.answerWords() {
		p.batch.Claims = append(p.batch.Claims, Claim{Case: len(p.batch.Cases) - 1, Line: a.line, Answer: a.text})
	}
	return nil
}

// markedAnswerToken takes a token of a line such as "=> 9" or "(A1, A2)".
func (p *parser[C]) markedAnswerToken(token []byte) error {
	if p.cases == 0 {
		return fmt.Errorf("expected a case, found %q (an answer goes beneath its case)", token)
	}
	a := &p.answer
	if startsArrow(token) && a.lineWords == 0 {
		token = token[2:]
	}
	if bytes.HasPrefix(token, []byte("(")) && !a.bracketed && a.lineWords == 0 {
		token, a.bracketed = token[1:], true
	}
	if bytes.HasSuffix(token, []byte(")")) && a.bracketed {
		token, a.bracketed = token[:len(token)-1], false
	}
	if len(token) == 0 {
		return nil
	}
	a.lineWords++
	return p.addAnswerWord(token)
}

func (p *parser[C]) endMarkedAnswer() error {
	words := p.answer.lineWords
	p.answer.lineWords = 0
	switch {
	case words == 0:
		return errors.New("expected an answer after the arrow or bracket, found the end of the line")
	case p.answer.bracketed:
		return errors.New(`expected ")" after the answer, found the end of the line`)
	}
	return nil
}

func (p *parser[C]) checkAnswerClosed(found string) error {
	if !p.answer.isOpen(p.grammar.answerWords()) {
		return nil
	}
	return fmt.Errorf("expected the rest of the answer that starts with %s on line %d, found %s",
		oneLine(p.answer.text), p.answer.line, found)
}

// Warning returns what to tell the user if the claim differs from the real
// answer, or "" if it does not.
func (c Claim) Warning(file string, answer []byte) string {
	if c.Answer == string(answer) {
		return ""
	}
	return fmt.Sprintf("%s:%d: warning: the file expects %s, but the answer is %s",
		file, c.Line, oneLine(c.Answer), oneLine(string(answer)))
}

func oneLine(answer string) string { return strings.Join(strings.Fields(answer), " ") }
