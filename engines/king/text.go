package king

import "strconv"

// String returns the square's name, such as "A1".
func (s Square) String() string { return string([]byte{s.letter(), s.digit()}) }

func (s Square) letter() byte { return 'A' + byte(s&7) }
func (s Square) digit() byte  { return '1' + byte(s>>3) }

var moveNames = [8]string{"R", "L", "B", "T", "RT", "LT", "RB", "LB"}

// String returns the move's name, such as "RT".
func (m Move) String() string { return moveNames[m&7] }

// Append appends c in the judge's input format.
func (c *Case) Append(text []byte) []byte {
	text = append(text, c.King.letter(), c.King.digit(), ' ', c.Stone.letter(), c.Stone.digit(), ' ')
	text = append(strconv.AppendInt(text, int64(len(c.Moves)), 10), '\n')
	for _, m := range c.Moves {
		text = append(append(text, m.String()...), '\n')
	}
	return text
}

// AppendAnswer appends the two lines that the judge expects.
func (r *Result) AppendAnswer(text []byte) []byte {
	return append(text, r.King.letter(), r.King.digit(), '\n', r.Stone.letter(), r.Stone.digit(), '\n')
}
