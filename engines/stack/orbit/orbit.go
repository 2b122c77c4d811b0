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

// swapIf exchanges two values if flag is 1, likewise.
func swapIf(flag, a, b int) (int, int) {
	difference := (a ^ b) & -flag
	return a ^ difference, b ^ difference
}
