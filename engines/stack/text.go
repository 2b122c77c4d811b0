package stack

import "strconv"

// Append appends c in the judge's input format. The header names stack= and
// turns= only where they differ from the judge's.
func (c *Case) Append(text []byte) []byte {
	text = appendNumber(text, c.Size, ' ')
	text = strconv.AppendInt(text, int64(len(c.Pieces)), 10)
	if c.Stack != JudgeStack {
		text = strconv.AppendInt(append(text, " stack="...), int64(c.Stack), 10)
	}
	if c.Turns != JudgeTurns {
		text = strconv.AppendInt(append(text, " turns="...), c.Turns, 10)
	}
	text = append(text, '\n')
	for row := range c.Size {
		for _, colour := range c.Cells[row*c.Size:][:c.Size] {
			text = append(text, '0'+byte(colour), ' ')
		}
		text[len(text)-1] = '\n'
	}
	for _, p := range c.Pieces {
		text = appendPiece(text, p, '\n')
	}
	return text
}

// AppendAnswer appends the line that the judge expects.
func (r *Result) AppendAnswer(text []byte) []byte {
	return append(strconv.AppendInt(text, r.Turn, 10), '\n')
}

// AppendState appends the final position: a line "row col d level" for each piece.
func (r *Result) AppendState(text []byte) []byte {
	for _, p := range r.Pieces {
		text = appendNumber(appendPiece(text, p.Piece, ' '), int(p.Level)+1, '\n')
	}
	return text
}

func appendPiece(text []byte, p Piece, end byte) []byte {
	text = appendNumber(text, int(p.Row)+1, ' ')
	text = appendNumber(text, int(p.Col)+1, ' ')
	return append(text, '1'+byte(p.Dir), end)
}

func appendNumber(text []byte, n int, end byte) []byte {
	return append(strconv.AppendInt(text, int64(n), 10), end)
}
