package enginetest

import (
	"math/rand/v2"
	"slices"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/grid"
	"github.com/boardbench/boardbench/internal/rules"
)

func buildKingSuite() *suite[king.Case, king.Result] {
	return &suite[king.Case, king.Result]{
		reference:   grid.Spec().Name,
		samples:     solveAll(grid.Spec().New(), kingCases()),
		longRuns:    kingLongRuns,
		judgeLimits: (*king.Case).WithinJudgeLimits,
		copyCase: func(dst, src *king.Case) {
			*dst = king.Case{King: src.King, Stone: src.Stone, Moves: append(dst.Moves[:0], src.Moves...)}
		},
		sameCase: func(a, b *king.Case) bool {
			return a.King == b.King && a.Stone == b.Stone && slices.Equal(a.Moves, b.Moves)
		},
		sameResult: (*king.Result).Equal,
		soil:       func(r *king.Result, kind int) { r.King, r.Stone = king.Square(kind), king.Square(kind) },
		caseText:   (*king.Case).Append,
		resultText: func(r *king.Result) string { return string(r.AppendAnswer(nil)) },
	}
}

func kingCases() []king.Case {
	random := rand.New(rand.NewPCG(1063, 0))
	cases := singleKingMoves()
	for i := range 600 {
		cases = append(cases, kingWalk(random, i/2%(king.JudgeMaxMoves+1), i%2 == 0))
	}
	for length := king.JudgeMaxMoves; length < 300; length += 1 + length/40 {
		cases = append(cases, kingWalk(random, length, length%2 == 0))
	}
	for _, length := range []int{1023, 1024, 1025, 4096, 10_007, 65_535, 65_536, 65_537, 300_001} {
		cases = append(cases, kingWalk(random, length, false), kingWalk(random, length, true))
	}
	return append(cases, kingPacing(random, 300_000), kingPacing(random, 1<<20+3))
}

// singleKingMoves returns every push, and every step from a square with the stone elsewhere.
func singleKingMoves() []king.Case {
	var cases []king.Case
	for square := range king.Square(64) {
		for m := range king.LB + 1 {
			cases = append(cases, king.Case{King: square, Stone: square ^ 36, Moves: []king.Move{m}})
			stone, ok := neighbour(square, m)
			if ok {
				cases = append(cases, king.Case{King: square, Stone: stone, Moves: []king.Move{m}})
			}
		}
	}
	return cases
}

func neighbour(s king.Square, m king.Move) (_ king.Square, onBoard bool) {
	to := rules.PointOf(s).Plus(rules.StepOf(m))
	return king.At(to.Col, to.Row), to.OnBoard()
}

// kingWalk returns random moves. Those soon leave the stone in a corner for good,
// so with inPlay no push takes it to the edge before the last few moves.
func kingWalk(random *rand.Rand, length int, inPlay bool) king.Case {
	c := king.Case{Stone: king.At(1+random.IntN(6), 1+random.IntN(6)), Moves: make([]king.Move, 0, length)}
	c.King, _ = neighbour(c.Stone, king.Move(random.IntN(8)))
	for at := rules.KingAtStart(&c); len(c.Moves) < length; {
		m := king.Move(random.IntN(8))
		next, _ := at.Plan(rules.StepOf(m))
		atEdge := next.Stone.Col%7 == 0 || next.Stone.Row%7 == 0
		if !atEdge || !inPlay || len(c.Moves) >= length-4 {
			at, c.Moves = next, append(c.Moves, m)
		}
	}
	return c
}

// kingPacing steps to and fro in mid-board, where no wall makes different starts
// agree. That defeats an engine which guesses the state in the middle of a case.
func kingPacing(random *rand.Rand, length int) king.Case {
	c := king.Case{King: king.At(3, 3), Stone: king.At(4, 4), Moves: make([]king.Move, 0, length+1)}
	pairs := [][2]king.Move{{king.R, king.L}, {king.T, king.B}, {king.RT, king.LB}, {king.LT, king.RB}}
	for len(c.Moves) < length {
		c.Moves = append(c.Moves, pairs[random.IntN(len(pairs))][:]...)
	}
	c.Moves = c.Moves[:length]
	return c
}

func kingLongRuns() []longRun[king.Case] {
	moves := make([]king.Move, 1<<26) // never written, so it costs next to no memory
	return []longRun[king.Case]{
		{about: "one case of 2^26 moves", input: king.Case{Stone: 1, Moves: moves}, copies: 1},
		{about: "2^19 cases of 50 moves", input: king.Case{Stone: 1, Moves: moves[:50]}, copies: 1 << 19},
	}
}
