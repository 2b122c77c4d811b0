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
}

func newEngine() *engine {
	e := new(engine)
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

// LastGame tells auto about the last case that Run played: roughly what it cost, in
// nanoseconds, and if no stack formed, about when a position first repeated. A repeat
// beyond a million turns, or beyond the turn limit, is only known to be that late.
func (e *engine) LastGame() (cost, firstRepeat int64) {
	if e.horizon == origin {
		return int64(50 + 8*e.count), origin // it went no further
	}
	followed := e.used - 10*e.made // turns, without the padding
	cost = int64(50 + 35*e.count + 10*followed + 40*int(e.listed))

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
	return cost, int64(leadIn + period)
}

// bit returns 1 for true and 0 for false, with no branch to mispredict.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// swapIf exchanges two values if flag is 1, likewise.
func swapIf(flag, a, b int) (int, int) {
	difference := (a ^ b) & -flag
	return a ^ difference, b ^ difference
}
