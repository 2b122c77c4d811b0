// Package lockstep feeds the vector kernels of the king game. Short cases each
// take a lane, and a long one is cut into chunks.
package lockstep

import (
	"context"
	"math/bits"
	"slices"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/internal/chunks"
	"github.com/boardbench/boardbench/engines/king/internal/pace"
	"github.com/boardbench/boardbench/internal/simd/lanes"
)

// New returns an engine on the given kernel. If missing is not nil the kernel cannot run, and Run returns it.
func New(play chunks.Kernel, missing error) engines.Engine[king.Case, king.Result] {
	return &engine{long: chunks.Player{Lanes: lanes.KingLanes, Play: play}, missing: missing}
}

const (
	// roundMoves is how many moves of each lane's case are staged at a time.
	roundMoves = 4 * lanes.KingBlock

	shortestChunked = lanes.KingLanes * chunks.ShortestChunk
)

type engine struct {
	staged  [lanes.KingLanes * roundMoves]king.Move
	state   lanes.Kings
	games   [lanes.KingLanes]struct{ index, played int }
	long    chunks.Player
	missing error
}

func (*engine) Accept(*king.Case) error { return nil }

func (e *engine) Run(ctx context.Context, cases []king.Case, out []king.Result) error {
	if e.missing != nil {
		return e.missing
	}
	clock := pace.New(ctx)
	var busy uint64 // a bit for each lane
	long := 0       // not worked out until it matters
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
			result := &out[e.games[lane].index]
			result.King, result.Stone = e.state.Squares(lane)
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
	for lane := range cases {
		c := &cases[lane]
		longest = max(longest, len(c.Moves))
		if longest > roundMoves {
			return false
		}
		e.state.Place(lane, c.King, c.Stone)
		e.stage(lane, c.Moves)
	}
	e.playStaged(longest)
	for lane := range out[:len(cases)] {
		out[lane].King, out[lane].Stone = e.state.Squares(lane)
	}
	return true
}

// stage gives a lane at most a round of moves. Copies of a fixed size need no call,
// so half a round or more is copied as a start and an end, which may overlap.
func (e *engine) stage(lane int, moves []king.Move) {
	row, n := (*[roundMoves]king.Move)(e.staged[uint(lane)%lanes.KingLanes*roundMoves:]), len(moves)
	if n < 32 {
		*row = padding
		copy(row[:], moves)
		return
	}
	copy16(row[32:], padding[:])
	copy16(row[48:], padding[:])
	copy16(row[:], moves)
	copy16(row[16:], moves[16:])
	copy16(row[n-32:], moves[n-32:])
	copy16(row[n-16:], moves[n-16:])
}

func copy16(to, from []king.Move) {
	block := [16]king.Move(from) // by way of a register, since the compiler cannot tell that they are apart
	*(*[16]king.Move)(to) = block
}

func (e *engine) playStaged(moves int) {
	e.long.Play(&e.state, e.staged[:], roundMoves, (moves+lanes.KingBlock-1)/lanes.KingBlock)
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
		e.stage(lane, moves[:n])
		game.played += n
		longest = max(longest, n)
	}
	e.playStaged(longest)
	return finished
}

var padding = [roundMoves]king.Move(slices.Repeat([]king.Move{lanes.NoMove}, roundMoves))
