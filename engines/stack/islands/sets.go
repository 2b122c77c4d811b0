package islands

import "math/bits"

// slots is the length of an array with an element for each piece. Pieces count from 1, and 0 means none.
// An index modulo slots needs no bounds check.
const slots = 16

// A set has a bit for each piece.
type set uint16

// nobody is the bit of piece 0, which may be set by code that does not stop to ask whether there is a piece.
const nobody set = 1

func (s set) first() uint { return uint(bits.TrailingZeros32(uint32(s)|1<<slots)) % slots }

// A list holds pieces in moving order, four bits each from the lowest. It is quicker to walk than a set.
type list uint64

func (l list) first() uint { return uint(l % slots) }
func (l list) rest() list  { return l / slots }

func (s set) list() (l list) {
	for place := list(1); s != 0; s, place = s&(s-1), place*slots {
		l |= list(s.first()) * place
	}
	return l
}
