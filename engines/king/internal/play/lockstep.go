package play

import (
	"context"
	"math/bits"
	"slices"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/king"
)

// Lockstep returns an engine on a kernel of lanes.KingLanes lanes. Short cases each take a lane, and
// a long one is cut into chunks. If missing is not nil the kernel cannot run, and Run returns that error.
func Lockstep(play Kernel, missing error) engines.Engine[king.Case, king.Result] {
	return &engine{long: Chunker{Lanes: lanes.KingLanes, Play: play}, missing: missing}
}

const (
	// roundMoves is how many moves of each lane's case are staged at a time.
	roundMoves = 4 * lanes.KingBlock

	shortestChunked = lanes.KingLanes * shortestChunk
)

// An engine copies the next moves of each lane's case into staged, where the kernel finds them a
// fixed stride apart. A lane whose case has ended takes the next case.
type engine struct {
	staged  [lanes.KingLanes * roundMoves]king.Move
	state   lanes.Kings
	games   [lanes.KingLanes]struct{ index, played int }
	long    Chunker
	missing error
}

func (*engine) Accept(*king.Case) error { return nil }

func (e *engine) Run(ctx context.Context, cases []king.Case, out []king.Result) error {
	if e.missing != nil {
		return e.missing
	}
	clock := NewClock(ctx)
	var busy uint64 // a bit for each lane that has a case
	long := 0       // the length from which a case is cut into chunks; 0 until a case may be that long
	for next := 0; next < len(cases) || busy != 0; {
		if err := clock.Spend(lanes.KingLanes * roundMoves); err != nil {
			return err
		}
		if busy == 0 && e.playShort(cases[next:], out[next:]) {
			next = min(next+lanes.KingLanes, len(cases))
			continue
		}
		for ; busy != 1<<lanes.KingLanes-1 && next < len(cases); next++ {
			c := &cases[next]
			if long == 0 && len(c.Moves) >= shortestChunked {
				long = longFrom(cases)
			}
			if long != 0 && len(c.Moves) >= long {
				if err := e.long.PlayCase(&clock, c, &out[next]); err != nil {
					return err
				}
				continue
			}
			lane := bits.TrailingZeros64(^busy) % lanes.KingLanes
			busy |= 1 << lane
			e.games[lane].index, e.games[lane].played = next, 0
			e.state.Place(lane, c.King, c.Stone)
		}
		finished := e.playRound(cases, busy)
		for busy &^= finished; finished != 0; finished &= finished - 1 {
			lane := bits.TrailingZeros64(finished) % lanes.KingLanes
			out[e.games[lane].index] = e.state.Result(lane)
		}
	}
	return nil
}

// longFrom returns the length from which the cases of a batch are cut into chunks.
// That plays some moves twice, so it is only for a case that would keep its lane
// going long after the others.
func longFrom(cases []king.Case) int {
	total := 0
	for i := range cases {
		total += len(cases[i].Moves)
	}
	return max(shortestChunked, total/(lanes.KingLanes/2))
}

// playShort plays a case in each lane, if they all fit one round as the judge's do.
// Then there is no need to track the lanes.
func (e *engine) playShort(cases []king.Case, out []king.Result) (played bool) {
	cases = cases[:min(len(cases), lanes.KingLanes)]
	longest := 1
	// The first loop makes no call, so it keeps all in registers. It leaves brief cases to the second.
	var brief uint64
	for lane := range cases {
		c := &cases[lane]
		moves := c.Moves
		if len(moves) > roundMoves {
			return false
		}
		longest = max(longest, len(moves))
		e.state.Place(lane, c.King, c.Stone)
		if len(moves) < roundMoves/2 {
			brief |= 1 << lane
			continue
		}
		// Copy a start and an end, which may overlap.
		r, end := e.row(lane), len(moves)-len(half{})
		(*half)(r[len(half{}):]).set((*half)(padding[:]))
		(*half)(r[:]).set((*half)(moves))
		(*half)(r[end:]).set((*half)(moves[end:]))
	}
	for ; brief != 0; brief &= brief - 1 {
		lane := bits.TrailingZeros64(brief)
		e.row(lane).stage(cases[lane].Moves)
	}
	e.playStaged(longest)
	for lane := range out[:len(cases)] {
		out[lane] = e.state.Result(lane)
	}
	return true
}

// A row is the staged moves of a lane.
type row [roundMoves]king.Move

func (e *engine) row(lane int) *row { return (*row)(e.staged[uint(lane)%lanes.KingLanes*roundMoves:]) }

// stage gives a lane at most a round of moves.
func (r *row) stage(moves []king.Move) {
	if len(moves) < roundMoves {
		*r = padding
	}
	copy(r[:], moves)
}

// A half is half a round of moves.
type half [roundMoves / 2]king.Move

// set copies 16 bytes at a time: for more, the compiler calls a function.
func (h *half) set(from *half) {
	*(*[16]king.Move)(h[:]) = [16]king.Move(from[:])
	*(*[16]king.Move)(h[16:]) = [16]king.Move(from[16:])
}

func (e *engine) playStaged(moves int) {
	e.long.Play(&e.state, e.staged[:], roundMoves, moves)
}

// playRound plays the next moves of the busy lanes, and returns those that have no more.
func (e *engine) playRound(cases []king.Case, busy uint64) (finished uint64) {
	longest := 1 // the kernel plays at least one block
	for ; busy != 0; busy &= busy - 1 {
		lane := bits.TrailingZeros64(busy) % lanes.KingLanes
		game := &e.games[lane]
		moves := cases[game.index].Moves[game.played:]
		if len(moves) <= roundMoves {
			finished |= 1 << lane
		}
		n := min(len(moves), roundMoves)
		e.row(lane).stage(moves)
		game.played += n
		longest = max(longest, n)
	}
	e.playStaged(longest)
	return finished
}

var padding = row(slices.Repeat([]king.Move{lanes.NoMove}, roundMoves))
