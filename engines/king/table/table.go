// Package table plays the king game as a state machine. King and stone have 4,096
// placements, so one precomputed table gives the next placement for any move.
//
// A move is a single load, but each waits for the one before, so it plays four
// cases side by side where it can. It loses on one long case that roams the
// 64 KiB table, and its first use pays for filling that.
package table

import (
	"context"
	"sync"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/internal/play"
)

// Spec describes the engine.
func Spec() engines.Spec[king.Case, king.Result] {
	return engines.Spec[king.Case, king.Result]{
		Name: "table",
		Idea: "A precomputed state machine: one load per move, four cases side by side",
		New:  func() engines.Engine[king.Case, king.Result] { return engine{} },
	}
}

// A state is 64*stone + king. The stone moves seldom, so the states in use lie together.
type state uint16

func start(c *king.Case) state { return state(c.Stone&63)<<6 | state(c.King&63) }
func (s state) result() king.Result {
	return king.Result{King: king.Square(s & 63), Stone: king.Square(s >> 6)}
}

const states = 64 * 64

// A machine has a row for each move. The spare states keep rows from sharing
// cache sets, and the spare end, never touched, lets any state index it without a bounds check.
type machine [8*rowLength + 1<<16]state

const rowLength = states + 64

func (m *machine) row(move king.Move) *[1 << 16]state {
	return (*[1 << 16]state)(m[int(move&7)*rowLength:])
}

var (
	theMachine machine
	fillOnce   sync.Once
)

func fill() {
	for move := range king.LB + 1 {
		for s := range state(states) {
			to := play.Bitboards(s.result(), []king.Move{move})
			theMachine.row(move)[s] = state(to.Stone)<<6 | state(to.King)
		}
	}
}

type engine struct{}

func (engine) Accept(*king.Case) error { return nil }

func (engine) Run(ctx context.Context, cases []king.Case, out []king.Result) error {
	fillOnce.Do(fill)
	clock := play.NewClock(ctx)
	for first := 0; first < len(cases); first += 4 {
		var at [4]state
		var moves [4][]king.Move
		count := min(4, len(cases)-first)
		for i := range count {
			at[i], moves[i] = start(&cases[first+i]), cases[first+i].Moves
		}
		for {
			n := min(len(moves[0]), len(moves[1]), len(moves[2]), len(moves[3]), play.Stretch)
			if err := clock.Spend(4*n + 1); err != nil {
				return err
			}
			if n == 0 {
				break
			}
			playFour(&at, &moves, n)
		}
		for i := range count {
			for rest := moves[i]; len(rest) > 0; {
				n := min(len(rest), play.Stretch)
				if err := clock.Spend(n); err != nil {
					return err
				}
				at[i], rest = playOne(at[i], rest[:n]), rest[n:]
			}
			out[first+i] = at[i].result()
		}
	}
	return nil
}

func playOne(s state, moves []king.Move) state {
	for _, move := range moves {
		s = theMachine.row(move)[s]
	}
	return s
}

// playFour plays n moves of each list, and drops them from it.
func playFour(at *[4]state, moves *[4][]king.Move, n int) {
	a, b, c, d := at[0], at[1], at[2], at[3]
	movesA, movesB, movesC, movesD := moves[0][:n], moves[1][:n], moves[2][:n], moves[3][:n]
	for i := range movesA {
		a, b = theMachine.row(movesA[i])[a], theMachine.row(movesB[i])[b]
		c, d = theMachine.row(movesC[i])[c], theMachine.row(movesD[i])[d]
	}
	at[0], at[1], at[2], at[3] = a, b, c, d
	for i := range moves {
		moves[i] = moves[i][n:]
	}
}
