package catalog

import (
	"context"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/avx2"
	"github.com/boardbench/boardbench/engines/stack/avx512"
	"github.com/boardbench/boardbench/engines/stack/cycle"
	"github.com/boardbench/boardbench/engines/stack/islands"
	"github.com/boardbench/boardbench/engines/stack/linked"
	"github.com/boardbench/boardbench/engines/stack/orbit"
)

type stackEngine = engines.Engine[stack.Case, stack.Result]

// In newgame, orbit is the fastest engine for most small cases. It loses to an engine that plays every turn on games
// that are soon over, and on those whose orbits are long. So auto counts the work of both in turns of a vector lane.
// The rates below are rounded from the times of the published workloads, and no result depends on them.
const (
	// fullBatch is the fewest cases that fill a vector, and that repay a sample.
	fullBatch = 32
	// turnsPerCase bounds the turn limit by the size of the batch, lest one long game cost all that the others save.
	turnsPerCase = 5
	// briefTurns is a turn limit, for each piece, up to which lanes win without a sample.
	briefTurns = 12
	// Orbit plays a sample first, of at least smallSample games and at most fullBatch.
	smallSample = 8
	// A game costs orbit so many turns for each piece, and one more for each turn of an orbit that it follows.
	orbitPerPiece = 3
	// An engine that plays every turn notices a repeat about so many times later than it happens.
	repeatDelay = 3
)

// An orbitEngine can tell how hard a game is.
type orbitEngine interface {
	stackEngine
	Sample(c *stack.Case, out *stack.Result, mostFollowed int) orbit.Sample
}

// newGameAuto gives large cases to cycle, or to linked if they are too brief to repeat. It gives small cases
// to orbit, unless their limit, or else a sample of them, shows that playing every turn is faster.
type newGameAuto struct {
	orbit  orbitEngine
	cycle  stackEngine
	linked stackEngine
	lanes  stackEngine // may be nil
}

func newGameAutoSpec() engines.Spec[stack.Case, stack.Result] {
	const rule = stack.BottomMoves
	return autoSpec(func() stackEngine {
		return &newGameAuto{
			orbit: orbit.Spec().New().(orbitEngine), lanes: newIfUsable(avx2.Spec(rule)),
			cycle: cycle.Spec(rule).New(), linked: linked.Spec(rule).New(),
		}
	})
}

func (*newGameAuto) Accept(*stack.Case) error { return nil }

// Run plays each stretch of large or of small cases as a batch.
func (a *newGameAuto) Run(ctx context.Context, cases []stack.Case, out []stack.Result) error {
	for len(cases) > 0 {
		small := a.orbit.Accept(&cases[0]) == nil
		n, limit, pieces := 1, cases[0].Turns, len(cases[0].Pieces)
		for ; n < len(cases) && small == (a.orbit.Accept(&cases[n]) == nil); n++ {
			limit, pieces = max(limit, cases[n].Turns), max(pieces, len(cases[n].Pieces))
		}
		var err error
		switch {
		case !small && limit <= repeatTurns:
			err = a.linked.Run(ctx, cases[:n], out[:n])
		case !small:
			err = a.cycle.Run(ctx, cases[:n], out[:n])
		case n < fullBatch || limit > turnsPerCase*int64(n):
			err = a.orbit.Run(ctx, cases[:n], out[:n])
		default:
			err = a.runBatch(ctx, cases[:n], out[:n], int(limit), pieces)
		}
		if err != nil {
			return err
		}
		cases, out = cases[n:], out[n:]
	}
	return nil
}

// runBatch plays a full batch of cases that orbit accepts. None has more than the given turns or pieces.
func (a *newGameAuto) runBatch(ctx context.Context, cases []stack.Case, out []stack.Result, limit, pieces int) error {
	// A turn of cycle costs about a turn of a lane for each piece. Lanes hold the same boards as orbit does.
	rival, turnCost := a.cycle, pieces
	fitsLanes := a.lanes != nil && pieces <= stack.JudgeMaxPieces
	if fitsLanes {
		rival, turnCost = a.lanes, 1
	}
	// A limit of one turn is left to orbit, which plays a first turn as fast as any.
	if 1 < limit && limit*turnCost <= briefTurns*pieces {
		return rival.Run(ctx, cases, out)
	}

	var played, orbitWork, turns, longest int
	for played < fullBatch {
		c := &cases[played]
		// Few games take the rival half the limit, so once orbit's mean is above that the sample can stop.
		// A low limit counts as the judge's, so that one unlucky game does not decide.
		allowed := (played+1)*max(limit, stack.JudgeTurns)/2*turnCost - orbitWork
		sample := a.orbit.Sample(c, &out[played], allowed)
		if !sample.Finished {
			return rival.Run(ctx, cases[played:], out[played:])
		}
		if sample.Followed >= 0 {
			orbitWork += orbitPerPiece*len(c.Pieces) + sample.Followed
		}
		if sample.Repeated {
			sample.Turns = min(repeatDelay*sample.Turns, c.Turns)
		}
		turns += int(sample.Turns)
		longest = max(longest, int(sample.Turns))
		played++
		// A few long games make most of the rival's cost, and the mean of a small sample would miss them.
		if played == smallSample && longest*turnCost < orbitWork/played {
			return rival.Run(ctx, cases[played:], out[played:])
		}
	}
	if fitsLanes && turns < orbitWork { // cycle pays too much for each game to win by so little
		return rival.Run(ctx, cases[played:], out[played:])
	}
	return a.orbit.Run(ctx, cases[played:], out[played:])
}

// A bulkEngine plays the cases that fill its lanes, and returns the indices of the others.
type bulkEngine interface {
	stackEngine
	RunBulk(ctx context.Context, cases []stack.Case, out []stack.Result) (left []int, err error)
}

// In newgame2 the lanes are fastest on any batch that fills them. The thresholds for the rest are round
// numbers, with which auto is as fast as the best engine on the published workloads and sweeps.
const (
	// fewestForLanes is how many games can repay the setting up of a vector.
	fewestForLanes = 8
	// repeatTurns is how long a game must last before it pays to look for a repeat.
	repeatTurns = 32
	// fewPieces is how many do not repay the table of islands in a game briefer than that.
	fewPieces = 4
	// lightPieces is how many pieces cannot make a load that repays a tree.
	lightPieces = 128
)

// newGame2Auto plays the bulk of a batch in vector lanes, if there are any, and the rest one by one.
type newGame2Auto struct {
	lanes, wideLanes       bulkEngine // may be nil
	linked, islands, cycle stackEngine
}

func newGame2AutoSpec() engines.Spec[stack.Case, stack.Result] {
	const rule = stack.AnyMoves
	return autoSpec(func() stackEngine {
		// It does not choose neon, which sees no islands and has never been timed on a real processor.
		lanes, _ := newIfUsable(avx2.Spec(rule)).(bulkEngine)
		wideLanes, _ := newIfUsable(avx512.Spec()).(bulkEngine)
		return &newGame2Auto{lanes, wideLanes, linked.Spec(rule).New(), islands.Spec().New(), cycle.Spec(rule).New()}
	})
}

func (*newGame2Auto) Accept(*stack.Case) error { return nil }

func (a *newGame2Auto) Run(ctx context.Context, cases []stack.Case, out []stack.Result) error {
	if a.lanes == nil || len(cases) < fewestForLanes {
		return a.runWithoutLanes(ctx, cases, out)
	}
	left, err := a.lanesFor(cases).RunBulk(ctx, cases, out)
	for ; len(left) > 0 && err == nil; left = left[1:] {
		i := left[0]
		err = a.runWithoutLanes(ctx, cases[i:i+1], out[i:i+1])
	}
	return err
}

// lanesFor returns the wide lanes, unless the batch has a case that only the others hold.
func (a *newGame2Auto) lanesFor(cases []stack.Case) bulkEngine {
	if a.wideLanes == nil {
		return a.lanes
	}
	for i := range cases {
		if a.wideLanes.Accept(&cases[i]) != nil && a.lanes.Accept(&cases[i]) == nil {
			return a.lanes
		}
	}
	return a.wideLanes
}

// runWithoutLanes plays each stretch of cases that suit the same engine as a batch.
func (a *newGame2Auto) runWithoutLanes(ctx context.Context, cases []stack.Case, out []stack.Result) error {
	for len(cases) > 0 {
		n, engine := 1, a.engineFor(&cases[0])
		for n < len(cases) && a.engineFor(&cases[n]) == engine {
			n++
		}
		if err := engine.Run(ctx, cases[:n], out[:n]); err != nil {
			return err
		}
		cases, out = cases[n:], out[n:]
	}
	return nil
}

func (a *newGame2Auto) engineFor(c *stack.Case) stackEngine {
	brief := c.Turns <= repeatTurns
	switch {
	case (!brief || len(c.Pieces) > fewPieces) && a.islands.Accept(c) == nil:
		return a.islands
	case brief && len(c.Pieces) <= lightPieces:
		return a.linked
	}
	return a.cycle
}
