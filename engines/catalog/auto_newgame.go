package catalog

import (
	"context"
	"slices"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/avx2"
	"github.com/boardbench/boardbench/engines/stack/cycle"
	"github.com/boardbench/boardbench/engines/stack/orbit"
	"github.com/boardbench/boardbench/engines/stack/packed"
)

type newGameEngine = engines.Engine[stack.Case, stack.Result]

// An orbitEngine can tell how its last game went.
type orbitEngine interface {
	newGameEngine
	LastGame() (cost, firstRepeat int64)
}

// A rival is an engine that plays turn by turn, and so beats orbit on games that are soon over.
type rival struct {
	engine newGameEngine
	cost   func(outline) int64
}

// An outline is what decides the cost of a game to a rival. Costs are in about nanoseconds, fitted to the
// workloads. They only choose the engine, so no result depends on them.
type outline struct {
	cells, pieces int64
	turns         int64 // until it ends
	firstRepeat   int64 // the turn on which a position comes round again, or any after the end
	games         int64 // in its batch
}

// unskipped returns the turns that an engine plays if it looks out for repeats, which it notices late.
func (o outline) unskipped() int64 { return min(o.turns, 16+3*o.firstRepeat) }

func usualOrbitCost(o outline) int64 { return 50 + 80*o.pieces }
func cycleCost(o outline) int64      { return 80 + (25+7*o.unskipped())*o.pieces }
func packedCost(o outline) int64     { return 300 + 3*o.cells + 3*o.turns*o.pieces }

// laneCost shares out the steps of a vector, which cost the same however few lanes are busy.
func laneCost(o outline) int64 {
	return 30 + 18*o.pieces + 500/o.games + o.unskipped()*max(11, 280/o.games)/2
}

const (
	// briefTurns is a limit above which no rival is sure to beat orbit.
	briefTurns = 150
	// turnsPerGame bounds a rival's turn limit by the size of its batch, lest one long game cost all that it saves.
	turnsPerGame = 5

	// A sample has this many games, or fewer once they have cost this much.
	sampleSize, sampleCost = 8, 30_000
)

// newGameAuto gives large cases to cycle, and small ones to orbit unless their limit,
// or else a sample of them, shows that a rival is faster.
type newGameAuto struct {
	large  newGameEngine
	orbit  orbitEngine
	rivals []rival
}

func newGameAutoSpec() engines.Spec[stack.Case, stack.Result] {
	const rule = stack.BottomMoves
	return autoSpec(func() newGameEngine {
		orbits := orbit.Spec().New().(orbitEngine)
		return routeNewGame(orbits, cycle.Spec(rule).New(), packed.Spec(rule).New(), newIfUsable(avx2.Spec(rule)))
	})
}

// routeNewGame returns a router over instances of orbit, cycle, packed and avx2, of which the last may be nil.
func routeNewGame(orbits orbitEngine, cycles, words, lanes newGameEngine) *newGameAuto {
	rivals := []rival{{cycles, cycleCost}, {words, packedCost}}
	if lanes != nil {
		rivals = slices.Insert(rivals, 0, rival{lanes, laneCost}) // the likeliest first, to spare looks at the cases
	}
	return &newGameAuto{large: cycles, orbit: orbits, rivals: rivals}
}

func (*newGameAuto) Accept(*stack.Case) error { return nil }

// Run plays each stretch of large or of small cases as a batch.
func (a *newGameAuto) Run(ctx context.Context, cases []stack.Case, out []stack.Result) error {
	if len(cases) == 1 && cases[0].Turns > turnsPerGame && a.orbit.Accept(&cases[0]) == nil {
		return a.orbit.Run(ctx, cases, out) // as below, which would add a tenth to the shortest games
	}
	for len(cases) > 0 {
		n, small, longest := 1, a.orbit.Accept(&cases[0]) == nil, cases[0].Turns
		for ; n < len(cases) && small == (a.orbit.Accept(&cases[n]) == nil); n++ {
			longest = max(longest, cases[n].Turns)
		}
		var err error
		switch {
		case !small:
			err = a.large.Run(ctx, cases[:n], out[:n])
		case longest > turnsPerGame*int64(n):
			err = a.orbit.Run(ctx, cases[:n], out[:n])
		default:
			err = a.runBest(ctx, cases[:n], out[:n], longest)
		}
		if err != nil {
			return err
		}
		cases, out = cases[n:], out[n:]
	}
	return nil
}

// runBest plays cases that orbit accepts, with it or with a rival. None has a turn limit above limit.
func (a *newGameAuto) runBest(ctx context.Context, cases []stack.Case, out []stack.Result, limit int64) (err error) {
	var best newGameEngine
	if 1 < limit && limit <= briefTurns { // orbit plays a first turn as fast as any
		longest := outlineOf(&cases[0], limit, limit, len(cases))
		best = a.cheapest([]outline{longest}, usualOrbitCost(longest), cases)
	}
	if best == nil && len(cases) >= 4*sampleSize {
		var played int
		if best, played, err = a.sample(ctx, cases, out); err != nil {
			return err
		}
		cases, out = cases[played:], out[played:]
	}
	if best == nil {
		best = a.orbit
	}
	return best.Run(ctx, cases, out)
}

// sample plays the first few cases with orbit, and returns the rival that would clearly have been faster, or nil.
func (a *newGameAuto) sample(ctx context.Context, cases []stack.Case, out []stack.Result) (newGameEngine, int, error) {
	var games [sampleSize]outline
	var played int
	var spent int64
	for ; played < sampleSize && spent < sampleCost; played++ {
		c, result := cases[played:played+1], out[played:played+1]
		if err := a.orbit.Run(ctx, c, result); err != nil {
			return nil, 0, err
		}
		cost, firstRepeat := a.orbit.LastGame()
		turns := c[0].Turns
		if result[0].Turn != stack.NoStack {
			turns, firstRepeat = result[0].Turn, result[0].Turn
		}
		games[played], spent = outlineOf(&c[0], turns, firstRepeat, len(cases)), spent+cost
	}
	return a.cheapest(games[:played], spent/int64(played), cases), played, nil
}

// cheapest returns the cheapest rival that accepts the cases, or nil if none is under the bound. It goes by
// the dearest of the games: a few long ones make most of a rival's cost, and a sample's mean would miss them.
func (a *newGameAuto) cheapest(games []outline, bound int64, cases []stack.Case) (best newGameEngine) {
	for _, r := range a.rivals {
		var cost int64
		for _, game := range games {
			cost = max(cost, r.cost(game))
		}
		if cost < bound && acceptsAll(r.engine, cases) {
			best, bound = r.engine, cost
		}
	}
	return best
}

func outlineOf(c *stack.Case, turns, firstRepeat int64, games int) outline {
	return outline{int64(len(c.Cells)), int64(len(c.Pieces)), turns, firstRepeat, int64(games)}
}

func acceptsAll(engine newGameEngine, cases []stack.Case) bool {
	for i := range cases {
		if engine.Accept(&cases[i]) != nil {
			return false
		}
	}
	return true
}
