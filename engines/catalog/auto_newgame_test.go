package catalog

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/cycle"
	"github.com/boardbench/boardbench/engines/stack/orbit"
	"github.com/boardbench/boardbench/engines/stack/packed"
)

// gamesPlayed counts games by the name of their engine.
type gamesPlayed map[string]int

// A countedEngine is a real engine that counts the games it plays.
type countedEngine struct {
	stackEngine
	name   string
	played gamesPlayed
}

func (e countedEngine) Run(ctx context.Context, cases []stack.Case, out []stack.Result) error {
	e.played[e.name] += len(cases)
	return e.stackEngine.Run(ctx, cases, out)
}

func (e countedEngine) Sample(c *stack.Case, out *stack.Result, mostFollowed int) orbit.Sample {
	sample := e.stackEngine.(orbitEngine).Sample(c, out, mostFollowed)
	if sample.Finished {
		e.played[e.name]++
	}
	return sample
}

// countedAuto returns a router in which packed stands in for avx2, so that it runs on every CPU.
func countedAuto(withLanes bool, played gamesPlayed) *newGameAuto {
	const rule = stack.BottomMoves
	var lanes stackEngine
	if withLanes {
		lanes = countedEngine{packed.Spec(rule).New(), "lanes", played}
	}
	orbits := countedEngine{orbit.Spec().New(), "orbit", played}
	return &newGameAuto{orbits, countedEngine{cycle.Spec(rule).New(), "cycle", played}, lanes}
}

// A boardKind describes random boards, with their red and blue cells in percent.
type boardKind struct {
	size, pieces, height int
	turns                int64
	red, blue            int
}

func (k boardKind) cases(count int) []stack.Case {
	random := rand.New(rand.NewPCG(17780, 3))
	cases := make([]stack.Case, count)
	for i := range cases {
		c := stack.Case{Size: k.size, Cells: make([]stack.Colour, k.size*k.size), Stack: k.height, Turns: k.turns}
		for cell := range c.Cells {
			switch roll := random.IntN(100); {
			case roll < k.red:
				c.Cells[cell] = stack.Red
			case roll < k.red+k.blue:
				c.Cells[cell] = stack.Blue
			}
		}
		for _, cell := range random.Perm(len(c.Cells))[:k.pieces] {
			row, col := uint16(cell/k.size), uint16(cell%k.size)
			c.Pieces = append(c.Pieces, stack.Piece{Row: row, Col: col, Dir: stack.Direction(random.IntN(4))})
		}
		cases[i] = c
	}
	return cases
}

func TestNewGameAutoRoutes(t *testing.T) {
	var (
		judge   = boardKind{12, 10, 4, 1000, 33, 33}
		brief   = boardKind{12, 10, 4, 20, 33, 33}
		twoTurn = boardKind{12, 10, 4, 2, 33, 33}
		sudden  = boardKind{4, 10, 2, 1000, 50, 0}
		cramped = boardKind{4, 10, 4, 1000, 33, 33}
		forever = boardKind{4, 10, 4, stack.MaxTurns, 33, 33}
		open    = boardKind{12, 10, 11, 100, 50, 0}
		crowded = boardKind{12, 11, 4, 20, 33, 33}
		large   = boardKind{16, 10, 4, 20, 33, 33}
	)
	mixed := slices.Concat(large.cases(2), brief.cases(50), large.cases(1), judge.cases(3))
	for name, test := range map[string]struct {
		cases           []stack.Case
		lanes, portable gamesPlayed
	}{
		"one game":            {judge.cases(1), gamesPlayed{"orbit": 1}, gamesPlayed{"orbit": 1}},
		"one of two turns":    {twoTurn.cases(1), gamesPlayed{"orbit": 1}, gamesPlayed{"orbit": 1}},
		"long games":          {judge.cases(256), gamesPlayed{"orbit": 256}, gamesPlayed{"orbit": 256}},
		"a low limit":         {brief.cases(64), gamesPlayed{"lanes": 64}, gamesPlayed{"orbit": 64}},
		"too few for lanes":   {brief.cases(3), gamesPlayed{"orbit": 3}, gamesPlayed{"orbit": 3}},
		"too many for lanes":  {crowded.cases(64), gamesPlayed{"orbit": 64}, gamesPlayed{"orbit": 64}},
		"over in one turn":    {sudden.cases(256), gamesPlayed{"orbit": 256}, gamesPlayed{"orbit": 256}},
		"over in a few turns": {cramped.cases(256), gamesPlayed{"orbit": 8, "lanes": 248}, gamesPlayed{"orbit": 256}},
		"one might never end": {
			append(cramped.cases(255), forever.cases(1)...), gamesPlayed{"orbit": 256}, gamesPlayed{"orbit": 256},
		},
		"long orbits": {open.cases(64), gamesPlayed{"lanes": 64}, gamesPlayed{"orbit": 64}},
		"large among small": {
			mixed, gamesPlayed{"cycle": 3, "lanes": 50, "orbit": 3}, gamesPlayed{"cycle": 3, "orbit": 53},
		},
	} {
		t.Run(name, func(t *testing.T) {
			want := make([]stack.Result, len(test.cases))
			require.NoError(t, cycle.Spec(stack.BottomMoves).New().Run(t.Context(), test.cases, want))
			for withLanes, routes := range map[bool]gamesPlayed{true: test.lanes, false: test.portable} {
				played, got := gamesPlayed{}, make([]stack.Result, len(want))
				require.NoError(t, countedAuto(withLanes, played).Run(t.Context(), test.cases, got))
				assert.Equal(t, routes, played, "with lanes: %v", withLanes)
				assert.Equal(t, want, got)
			}
		})
	}
}
