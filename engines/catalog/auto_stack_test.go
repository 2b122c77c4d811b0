package catalog

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/cycle"
	"github.com/boardbench/boardbench/engines/stack/linked"
	"github.com/boardbench/boardbench/engines/stack/orbit"
	"github.com/boardbench/boardbench/engines/stack/packed"
	"github.com/boardbench/boardbench/engines/stack/queue"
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
	cycles := countedEngine{cycle.Spec(rule).New(), "cycle", played}
	return &newGameAuto{orbits, cycles, countedEngine{linked.Spec(rule).New(), "linked", played}, lanes}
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
		lasting = boardKind{16, 10, 4, 100, 33, 33}
		uneven  = boardKind{7, 10, 4, 1000, 33, 33}
	)
	mixed := slices.Concat(large.cases(2), brief.cases(50), lasting.cases(1), judge.cases(3))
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
		"short but for a few": {uneven.cases(256), gamesPlayed{"orbit": 32, "lanes": 224}, gamesPlayed{"orbit": 256}},
		"one might never end": {
			append(cramped.cases(255), forever.cases(1)...), gamesPlayed{"orbit": 256}, gamesPlayed{"orbit": 256},
		},
		"long orbits": {open.cases(64), gamesPlayed{"lanes": 64}, gamesPlayed{"orbit": 64}},
		"large among small": {
			mixed, gamesPlayed{"linked": 2, "cycle": 1, "lanes": 50, "orbit": 3},
			gamesPlayed{"linked": 2, "cycle": 1, "orbit": 53},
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

// A tallied engine adds the cases that it plays to a tally, under its name.
type tallied struct {
	stackEngine
	name  string
	tally map[string]int
}

func (e *tallied) Run(ctx context.Context, cases []stack.Case, out []stack.Result) error {
	e.tally[e.name] += len(cases)
	return e.stackEngine.Run(ctx, cases, out)
}

// pacers returns a game whose pieces pace rows of different lengths, and so neither meet nor soon repeat.
func pacers(size, pieces int, turns int64) stack.Case {
	c := stack.Case{Size: size, Cells: make([]stack.Colour, size*size), Stack: stack.JudgeStack, Turns: turns}
	for row := range pieces {
		c.Cells[row*size+size-1-row] = stack.Blue
		c.Pieces = append(c.Pieces, stack.Piece{Row: uint16(row)})
	}
	return c
}

func TestNewGame2AutoRoutes(t *testing.T) {
	long, brief := pacers(12, 10, stack.JudgeTurns), pacers(12, 4, 10)
	wide, crowded := pacers(20, 10, stack.JudgeTurns), pacers(14, 12, stack.JudgeTurns)
	sudden := long.Clone()
	sudden.Stack, sudden.Pieces[1] = 2, stack.Piece{Col: 1}
	// One piece runs across the others' rows, and keeps disturbing them.
	restless := pacers(12, 10, stack.JudgeTurns)
	restless.Stack, restless.Pieces[0].Dir = stack.MaxStack, stack.Down
	times := func(n int, cases ...stack.Case) []stack.Case { return slices.Repeat(cases, n) }

	type tally = map[string]int
	for name, test := range map[string]struct {
		cases              []stack.Case
		withLanes, without tally // the cases that each other engine plays
	}{
		"one long":       {times(1, long), tally{"islands": 1}, tally{"islands": 1}},
		"one brief":      {times(1, brief), tally{"linked": 1}, tally{"linked": 1}},
		"brief of ten":   {times(1, pacers(12, 10, 10)), tally{"islands": 1}, tally{"islands": 1}},
		"brief and wide": {times(1, pacers(20, 10, 10)), tally{"linked": 1}, tally{"linked": 1}},
		"one wide":       {times(1, wide), tally{"cycle": 1}, tally{"cycle": 1}},
		"one of many":    {times(1, pacers(200, 150, 10)), tally{"cycle": 1}, tally{"cycle": 1}},
		"a few long":     {times(8, long), tally{"islands": 8}, tally{"islands": 8}},
		"a vector long":  {times(32, long), tally{}, tally{"islands": 32}},
		"many brief":     {times(64, brief), tally{}, tally{"linked": 64}},
		"a straggler":    {append(times(1, long), times(63, sudden)...), tally{"islands": 1}, tally{"islands": 64}},
		"a hard tail":    {times(192+8, restless), tally{}, tally{"islands": 192 + 8}},
		"mixed sizes": {
			times(32, long, wide, crowded), tally{"islands": 32, "cycle": 32}, tally{"islands": 64, "cycle": 32},
		},
	} {
		t.Run(name, func(t *testing.T) {
			want := make([]stack.Result, len(test.cases))
			require.NoError(t, queue.Spec(stack.AnyMoves).New().Run(t.Context(), test.cases, want))
			auto, played := newGame2AutoSpec().New().(*newGame2Auto), tally{}
			auto.linked = &tallied{auto.linked, "linked", played}
			auto.islands = &tallied{auto.islands, "islands", played}
			auto.cycle = &tallied{auto.cycle, "cycle", played}
			check := func(wantPlayed tally) {
				clear(played)
				got := make([]stack.Result, len(test.cases))
				require.NoError(t, auto.Run(t.Context(), test.cases, got))
				assert.Equal(t, want, got)
				assert.Equal(t, wantPlayed, played)
			}
			if auto.wideLanes != nil {
				check(test.withLanes)
			}
			auto.wideLanes = nil
			if auto.lanes != nil {
				check(test.withLanes)
			}
			auto.lanes = nil
			check(test.without)
		})
	}
}

func TestNewGame2AutoTakesWideLanesUnlessOthersHoldMore(t *testing.T) {
	auto := newGame2AutoSpec().New().(*newGame2Auto)
	if auto.wideLanes == nil {
		t.Skip("this CPU has no AVX-512")
	}
	small, middling, large := pacers(12, 10, 10), pacers(13, 10, 10), pacers(16, 10, 10)
	assert.Same(t, auto.wideLanes, auto.lanesFor([]stack.Case{small, large}))
	assert.Same(t, auto.lanes, auto.lanesFor([]stack.Case{small, middling}))
}

// BenchmarkOneSmallCase shows what auto adds where there is least work to hide it.
func BenchmarkOneSmallCase(b *testing.B) {
	board := stack.Case{Size: 12, Cells: make([]stack.Colour, 144), Stack: stack.JudgeStack, Turns: stack.JudgeTurns}
	for col := range uint16(stack.JudgeMaxPieces) {
		board.Pieces = append(board.Pieces, stack.Piece{Col: col, Dir: stack.Right})
	}
	eachEngine(b, "newgame", NewGame(), board)
	eachEngine(b, "newgame2", NewGame2(), board)
	eachEngine(b, "king", King(), king.Case{Stone: 9, Moves: []king.Move{king.RT, king.R, king.T, king.LB}})
}

func eachEngine[C, R any](b *testing.B, game string, specs []engines.Spec[C, R], c C) {
	for _, spec := range specs {
		b.Run("game="+game+"/engine="+spec.Name, func(b *testing.B) {
			if err := spec.Usable(); err != nil {
				b.Skip(err)
			}
			ctx, engine, cases, out := b.Context(), spec.New(), []C{c}, make([]R, 1)
			var err error
			for b.Loop() {
				err = engine.Run(ctx, cases, out)
			}
			require.NoError(b, err)
		})
	}
}
