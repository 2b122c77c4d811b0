package main

import "github.com/boardbench/boardbench/engines/king"

// moveLetters says what each byte of a clean list of moves is.
//
// Two neighbours are in order if precedes of the first and follows of the second
// share a bit. Where a move ends, those bits are its last letter's code, and
// masked by first of the byte before that they tell all eight moves apart.
type moveLetters struct {
	itself, precedes, follows, first map[byte]byte
	moveOfCode                       [16]byte
}

func newMoveLetters() moveLetters {
	const (
		endsMove                                    = 0x0f
		afterBreak, afterSideways, afterBlank, inCR = 0x10, 0x20, 0x40, 0x80
	)
	l := moveLetters{itself: map[byte]byte{}}
	l.precedes = map[byte]byte{
		'R': 0b0001 | afterSideways, 'L': 0b0010 | afterSideways, 'T': 0b1101, 'B': 0b1110,
		'\n': afterBreak, ' ': afterBlank, '\t': afterBlank, '\r': inCR,
	}
	l.follows = map[byte]byte{
		'R': afterBreak, 'L': afterBreak, 'T': afterBreak | afterSideways, 'B': afterBreak | afterSideways,
		' ': endsMove | afterBlank, '\t': endsMove | afterBlank, '\r': endsMove | afterBlank,
		'\n': endsMove | afterBlank | inCR,
	}
	l.first = map[byte]byte{'\n': 0b1111, 'R': 0b1011, 'L': 0b0111}
	for letter := range l.precedes {
		l.itself[letter] = letter
	}
	for move := range king.LB + 1 {
		name := "\n" + move.String()
		l.moveOfCode[l.first[name[len(name)-2]]&l.precedes[name[len(name)-1]]] = byte(move)
	}
	return l
}
