package lanes

const (
	// ByteTurns is how many turns a byte of returns covers: it has a bit for each even one.
	ByteTurns = 16
	// WindowTurns is how many turns pass between searches for islands. A lone piece's lap is at most 28.
	WindowTurns = 3 * ByteTurns
)

// Islands is what a kernel notes of each piece, to find games that have fallen apart into groups that repeat.
//
// Pieces whose boxes overlap are in one group. If each group has at some time been back in its saved position,
// it goes round that lap for ever: until two groups first meet, each plays as it would alone, and so keeps to
// its own boxes, where no other can meet it.
type Islands[V AnyVector] struct {
	Boxes [Pieces]Box[V]
	// Returns has a bit for each even turn of the window, the latest lowest: was the piece as in Saved?
	// The search clears those on which another of its group was not.
	Returns [WindowTurns / ByteTurns][Pieces]V
	// Apart is the search's own: a mask for each pair of pieces whose boxes do not overlap.
	Apart [Pieces * (Pieces - 1) / 2]V

	NextReturns uint64 // the offset in Returns that the next round writes to
	_           [56]byte
}

// A Box bounds the numbers and the columns of the cells that a piece has landed on, and of its saved one.
type Box[V AnyVector] struct {
	LowCell, HighCell, LowColumn, HighColumn V
}
