// Package orbit plays newgame without playing its turns.
//
// Stacks never split, and affect each other only by joining. Until then each has
// an orbit of its own, which soon repeats: a lone piece paces a segment of its row
// or column, and a taller stack is followed until its state comes round again. The
// engine works out when orbits that share a cell first meet, and jumps from one
// join to the next. With no meeting left, it reads the final position off the orbits.
//
// A game costs the length of its orbits, plus, for each pair that shares a cell, at
// most the least common multiple of their periods at eight or more turns a step. A
// higher turn limit adds nothing beyond that. It loses on games that end or repeat
// within a few turns, which are quicker to play, and where stacks with long orbits keep
// joining, since each orbit is followed to its end and then thrown away. It plays
// boards up to 15 by 15 with up to 16 pieces.
package orbit

import (
	"context"
	"fmt"
	"math"
	"math/bits"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
)

// Spec describes the engine, which plays newgame alone.
func Spec() engines.Spec[stack.Case, stack.Result] {
	return engines.Spec[stack.Case, stack.Result]{
		Name: "orbit",
		Idea: "Follows each stack alone until it repeats, and jumps from one meeting to the next",
		New:  func() engines.Engine[stack.Case, stack.Result] { return newEngine() },
	}
}

const (
	maxSize   = 15 // so that a cell is a byte
	maxPieces = 16 // so that a piece's number is four bits

	// idMask changes no piece's number, but shows the compiler that it is in bounds.
	idMask = maxPieces - 1

	// checkEvery is how many games pass between looks at the context.
	checkEvery = 16
)

var errTooLarge = fmt.Errorf("it holds a board of at most %d by %[1]d with at most %d pieces", maxSize, maxPieces)

type engine struct {
	position
	segments
	paths
	meetings
	cofactors cofactors

	mostFollowed int // the turns of orbits after which a game is given up
}

func newEngine() *engine {
	e := &engine{mostFollowed: math.MaxInt}
	e.segments.prepare()
	e.paths.prepare()
	e.cofactors.prepare()
	return e
}

func (*engine) Accept(c *stack.Case) error {
	if c.Size > maxSize || len(c.Pieces) > maxPieces {
		return errTooLarge
	}
	return nil
}

func (e *engine) Run(ctx context.Context, cases []stack.Case, out []stack.Result) error {
	for i := range cases {
		if i%checkEvery == 0 {
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		c := &cases[i]
		out[i].Reset(e.play(c), len(c.Pieces))
		e.report(out[i].Pieces)
	}
	return nil
}

// givenUp is the answer of play to a game that is too hard for Sample.
const givenUp = 0

// play returns the answer, and leaves the position as the game does.
func (e *engine) play(c *stack.Case) int64 {
	e.load(c)
	e.horizon = origin
	// The first turn takes every piece that can move off blue, to which none returns.
	if e.playFirstTurn() {
		return 1
	}
	if c.Turns == 1 {
		return stack.NoStack
	}
	return e.jump(c.Turns)
}

// A Sample says how hard a game was, so that auto can choose an engine for others like it.
type Sample struct {
	// Finished is false if the game was given up. The other fields and the result are then not set.
	Finished bool
	// Followed is for how many turns in all the orbits of stacks were followed.
	// It is -1 if the game was over with its first turn, so that it needed no orbit at all.
	Followed int
	// Turns is when the game ended, or about when a position first repeated, or else the limit.
	// A repeat beyond a million turns is only known to be that late.
	Turns int64
	// Repeated says that Turns is the turn of a repeat.
	Repeated bool
}

// Sample plays a case as Run does, but gives it up once it has followed orbits for more than the given turns.
func (e *engine) Sample(c *stack.Case, out *stack.Result, mostFollowed int) Sample {
	e.mostFollowed = mostFollowed
	answer := e.play(c)
	e.mostFollowed = math.MaxInt
	if answer == givenUp {
		return Sample{}
	}
	out.Reset(answer, len(c.Pieces))
	e.report(out.Pieces)
	switch {
	case e.horizon == origin:
		return Sample{Finished: true, Followed: -1, Turns: 1}
	case answer != stack.NoStack:
		return Sample{Finished: true, Followed: e.used, Turns: answer}
	}
	repeat := e.firstRepeat()
	return Sample{Finished: true, Followed: e.used, Turns: min(repeat, c.Turns), Repeated: repeat < c.Turns}
}

// firstRepeat returns about when the position of the game just played first repeats.
func (e *engine) firstRepeat() int64 {
	const most = 1 << 20
	leadIn, period := origin, 1
	for live := e.live; live != 0 && period < most; live &= live - 1 {
		if id := bits.TrailingZeros32(live); id < maxPieces {
			period = e.cofactors.lcm(uint32(period), uint32(e.segmentOf[id].period()))
		} else {
			p := &e.pathOf[id&idMask]
			leadIn, period = max(leadIn, p.leadIn()), e.cofactors.lcm(uint32(period), uint32(p.period))
		}
	}
	return int64(leadIn + period)
}

// bit returns 1 for true and 0 for false, with no branch to mispredict.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// swapIf exchanges two values if flag is 1, with no branch to mispredict.
func swapIf(flag, a, b int) (int, int) {
	difference := (a ^ b) & -flag
	return a ^ difference, b ^ difference
}

// A moment is a turn, and the piece that is to move in it. Both count from 0.
type moment int

const (
	// origin is the turn from which orbits are followed: the second.
	origin = 1

	// lastMeeting bounds the turn of any join. A join follows the join before it by at most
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

// placeAll is place for every live stack, in any turn up to the limit. It also sets bottoms.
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

// cofactors holds q divided by the greatest common divisor of p and q, by q and p%q.
type cofactors [32][32]uint8

func (c *cofactors) prepare() {
	for q := uint32(1); q < 32; q++ {
		for p := range q {
			c[q][p] = uint8(q / gcd(p, q))
		}
	}
}

// lcm returns the least common multiple. It is quick if q is small.
func (c *cofactors) lcm(p, q uint32) int {
	if q < 32 {
		return int(p) * int(c[q][p%q%32])
	}
	return int(p / gcd(p, q) * q)
}

func gcd(p, q uint32) uint32 {
	for q != 0 {
		p, q = q, p%q
	}
	return p
}
