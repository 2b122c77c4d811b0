package casefile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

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
