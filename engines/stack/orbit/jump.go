package orbit

import (
	"math"
	"math/bits"

	"github.com/boardbench/boardbench/engines/stack"
)

// A moment is one piece's go in one turn, both counted from 0.
type moment int

const (
	// origin is the turn from which orbits are followed: the second.
	origin = 1

	// lastMeeting bounds the turn of any join. Each comes after the one before by at most
	// a lead-in and the product of two periods.
	lastMeeting = maxPieces * longestPath * (longestPath + 1)
	never       = moment(lastMeeting * maxPieces)
)

func momentOf(turn, piece int) moment { return moment(turn*maxPieces + piece) }

func (m moment) turn() int  { return int(m >> 4) }
func (m moment) piece() int { return int(m & idMask) }

// meetings holds when pairs of stacks would first meet, if neither met another before.
//
// In a set of stacks, a lone piece has the bit of its number, and a path that of
// maxPieces plus its index. A join retires two stacks and makes a new one, so a meeting
// is stale exactly when one of its stacks is not live.
type meetings struct {
	live    uint32 // the stacks that there are
	horizon int    // the first turn whose meetings do not matter

	expected [256]uint64 // a moment in the high half, two stacks in the low one
	listed   uint8       // at most 120 among the first stacks, and 105 of those made by joins
}

func (m *meetings) expect(when moment, pair uint32) {
	m.expected[m.listed] = uint64(when)<<32 | uint64(pair)
	m.listed++
}

// next returns the first meeting of two live stacks.
func (m *meetings) next() (when moment, pair uint32) {
	first := uint64(never) << 32
	for _, meeting := range m.expected[:m.listed] {
		stale := -uint64(bit(uint32(meeting)&^m.live != 0))
		first = min(first, meeting|stale)
	}
	return moment(first >> 32), uint32(first)
}

// jump takes the game from the start of turn origin to its end, and returns the answer.
func (e *engine) jump(turns int64) int64 {
	e.live, e.horizon, e.listed = e.bottoms&^e.stacked, int(min(turns, lastMeeting)), 0
	e.made, e.used = 0, 0
	clear(e.visitors[:])
	e.findSegments()
	e.expectLoneMeetings()
	for tall := e.bottoms & e.stacked; tall != 0; tall &= tall - 1 {
		e.addPath(bits.TrailingZeros32(tall), momentOf(origin, 0))
	}
	for {
		if e.used > e.mostFollowed {
			return givenUp
		}
		when, pair := e.next()
		if when.turn() >= e.horizon {
			e.placeAll(turns, 0)
			return stack.NoStack
		}
		e.live &^= pair
		turn, mover := when.turn(), when.piece()
		host := e.place(bits.TrailingZeros32(pair), turn, mover+1)
		load := e.place(bits.Len32(pair)-1, turn, mover+1)
		hostMoved := bit(host == mover) | bit(int(e.other[host&idMask]) == mover)
		host, load = swapIf(hostMoved, host, load)
		if e.join(host, load) {
			e.placeAll(int64(turn), mover+1)
			e.bottoms |= 1 << host
			return int64(turn + 1)
		}
		e.addPath(host, when+1)
	}
}

// addPath follows the stack on a bottom piece, and expects its meetings with the others.
func (e *engine) addPath(bottom int, now moment) {
	p, self := &e.pathOf[e.made&idMask], uint32(1)<<((maxPieces+e.made)&31)
	for near := e.follow(p, bottom, now) & e.live; near != 0; near &= near - 1 {
		other := bits.TrailingZeros32(near)
		if other < maxPieces {
			e.expect(e.meetLone(p, other, now), self|near&-near)
		} else {
			e.expect(e.meetPaths(p, &e.pathOf[other&idMask], now), self|near&-near)
		}
	}
	e.live |= self
	e.made++
}

// place puts a stack where it is once so many pieces have had their go in a turn, and
// returns its bottom piece.
func (e *engine) place(which, turn, gone int) (bottom int) {
	if which < maxPieces {
		e.placeLone(which, uint64(turn-origin+bit(which < gone)))
		return which
	}
	p := &e.pathOf[which&idMask]
	return e.placeStack(p, p.index(turn), gone)
}

// placeAll does so for every live stack, in any turn up to the limit, and sets bottoms.
func (e *engine) placeAll(turn int64, gone int) {
	e.bottoms = e.live & math.MaxUint16
	for lone := e.bottoms; lone != 0; lone &= lone - 1 {
		id := bits.TrailingZeros32(lone)
		e.placeLone(id, uint64(turn+int64(bit(id < gone)-origin)))
	}
	for tall := e.live >> maxPieces; tall != 0; tall &= tall - 1 {
		p := &e.pathOf[bits.TrailingZeros32(tall)&idMask]
		past := turn + int64(p.shift-p.loop)
		index := p.loop + int(min(past, int64(uint64(past)%uint64(p.period))))
		e.bottoms |= 1 << (e.placeStack(p, index, gone) & idMask)
	}
}
