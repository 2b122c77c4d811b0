package casefile

import (
	"fmt"
	"math"
)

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
