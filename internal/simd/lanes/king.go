package lanes

const (
	// KingLanes is how many king games run at once: two vectors, to hide latency.
	KingLanes = 2 * Width
	// KingBlock is how many moves of each are transposed at a time.
	KingBlock = 16
	// NoMove pads a list of moves.
	NoMove = 0x80
	// OffBoard are the bits set in a square, as 16*row + column, that has left the board.
	OffBoard = 0x88
)

// Kings holds the squares of each lane's king and stone, as 16*row + column.
type Kings struct {
	King, Stone [KingLanes]byte

	// The fence of the guessing kernel: it leaves the stone where it is if adding
	// either of these would take its new square off the board.
	FenceLow, FenceHigh Vector
}
