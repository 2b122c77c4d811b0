package lanes

import "github.com/boardbench/boardbench/engines/king"

const (
	// KingLanes is how many king games run at once: two vectors, to hide latency.
	KingLanes = 2 * Width
	// KingBlock is how many moves of each are transposed at a time.
	KingBlock = 16
	// NoMove pads a list of moves. It follows the eight real ones, so that any move fits four bits.
	NoMove = 8
)

// Kings holds the squares of each lane's king and stone.
type Kings struct {
	King, Stone [KingLanes]byte
}

// Place sets the squares of a lane.
func (k *Kings) Place(lane int, kingAt, stoneAt king.Square) {
	k.King[lane], k.Stone[lane] = byte(kingAt), byte(stoneAt)
}

// Result returns the squares of a lane.
func (k *Kings) Result(lane int) king.Result {
	return king.Result{King: king.Square(k.King[lane]), Stone: king.Square(k.Stone[lane])}
}

// KingStep returns what a move adds to a square inside a kernel. There a square is
// 16*row + column, so that leaving the board sets one of the spare bits, 0x88.
func KingStep(move int) byte {
	if move >= NoMove {
		return 0
	}
	cols, rows := king.Move(move).Step()
	return byte(16*rows + cols)
}
