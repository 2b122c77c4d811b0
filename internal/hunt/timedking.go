package hunt

import (
	"slices"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/gen"
	"github.com/boardbench/boardbench/internal/games/workload"
	"github.com/boardbench/boardbench/internal/hunt/guided"
	"github.com/boardbench/boardbench/internal/rules"
)

func (n moveLists) timed() *timedGoal[king.Case] {
	return &timedGoal[king.Case]{
		space: guided.Space[king.Case]{
			Fresh: n.fresh, Mutate: mutateMoves, Vary: varyMoves, Shorten: shortenMoves, Append: (*king.Case).Append,
		},
		shape:       gen.Shape{Moves: int(n)},
		poolSize:    max(2, min(MaxBatch, workload.Unlearnable/int(n))),
		isShortened: func(c *king.Case) bool { return len(c.Moves) < int(n) },
	}
}

func (n moveLists) fresh(random *rules.Random) king.Case {
	c := king.Case{Moves: make([]king.Move, n)}
	placeKing(random, &c)
	randomise(random, c.Moves)
	return c
}

func placeKing(random *rules.Random, c *king.Case) {
	c.King = king.Square(random.Below(64))
	c.Stone = c.King ^ king.Square(1+random.Below(63))
}

func randomise(random *rules.Random, moves []king.Move) {
	for i := range moves {
		moves[i] = king.Move(random.Below(8))
	}
}

func mutateMoves(random *rules.Random, parent *king.Case) king.Case {
	c := parent.Clone()
	if len(c.Moves) == 0 {
		return c
	}
	// A stretch of any scale, since one move in a million changes no timing.
	rest := c.Moves[random.Below(len(c.Moves)):]
	stretch := rest[:1+random.Below(1+(len(rest)-1)>>random.Below(12))]
	switch random.Below(12) {
	case 0:
		placeKing(random, &c)
	case 1:
		rules.Symmetry(random.Below(rules.Symmetries)).Walk(&c)
	case 2, 3:
		copy(stretch, parent.Moves[random.Below(len(c.Moves)):])
	case 4: // the stretch repeats to the end
		for i := len(stretch); i < len(rest); i++ {
			rest[i] = rest[i-len(stretch)]
		}
	case 5: // the first few moves of the stretch repeat
		pattern := 1 + random.Below(8)
		for i := pattern; i < len(stretch); i++ {
			stretch[i] = stretch[i-pattern]
		}
	case 6: // new moves go in
		copy(rest[len(stretch):], rest)
		randomise(random, stretch)
	case 7: // the stretch goes to the end
		copy(rest, slices.Concat(rest[len(stretch):], stretch))
	default:
		randomise(random, stretch)
	}
	return c
}

// varyMoves swaps two moves in a row, which seldom changes where they lead, and may turn the board.
func varyMoves(random *rules.Random, original *king.Case) king.Case {
	c := original.Clone()
	if len(c.Moves) > 1 {
		slices.Reverse(c.Moves[random.Below(len(c.Moves)-1):][:2])
	}
	if random.OneIn(2) {
		rules.Symmetry(random.Below(rules.Symmetries)).Walk(&c)
	}
	return c
}

func shortenMoves(random *rules.Random, c *king.Case) king.Case {
	length := min(len(c.Moves), 1+random.Below(len(c.Moves))>>random.Below(8))
	return king.Case{King: c.King, Stone: c.Stone, Moves: c.Moves[:length]}
}
