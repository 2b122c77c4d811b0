package hunt

import (
	"fmt"
	"strings"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/ui"
)

// The largest cases that a search takes on. It holds some hundreds at a time.
const (
	MaxSize   = 256
	MaxPieces = 4096
	MaxMoves  = 1_000_000
	MaxBatch  = 4096
)

// A Request names a goal and the dimensions of the cases. A field that is 0 is
// left to the judge's limits.
type Request struct {
	Goal         string // such as "longest" or "ends-at=1000"
	Size, Pieces int
	Turns        int64 // the turn limit of work, slowest and gap; the ceiling of longest and period
	Moves        int
	Batch        int // if positive, only batches of this many cases are searched

	ceiling int64
}

// withCeiling returns the request with a ceiling for longest that suits the search,
// in case Turns sets none. The reference engine has to play that far to confirm a
// score, which should take a small share of the time.
func withCeiling[C any](o Options, earlier []Scored[C]) Request {
	r := o.Request
	const turnsPerMillisecond, turnsPerEval = 1000, 100
	evals := min(o.Evals, stack.MaxTurns/turnsPerEval)
	r.ceiling = max(o.Time.Milliseconds()*turnsPerMillisecond, evals*turnsPerEval)
	for _, e := range earlier {
		r.ceiling = max(r.ceiling, 2*min(e.Score, stack.MaxTurns/2))
	}
	return r
}

// A goalKind is one entry in a game's list of goals.
type goalKind[C any] struct {
	name, argument string // as in name=argument; the latter is a placeholder, or empty
	build          func(argument string) (*Goal[C], error)
}

func choose[C any](game, goal string, kinds []goalKind[C]) (*Goal[C], error) {
	name, argument, given := strings.Cut(goal, "=")
	var names []string
	for _, kind := range kinds {
		names = append(names, kind.name)
		switch {
		case kind.name != name:
		case kind.argument == "" && given:
			return nil, fmt.Errorf("the goal %s takes no value, found %q", name, goal)
		case kind.argument != "" && argument == "":
			return nil, fmt.Errorf("the goal %s needs a value, as in %[1]s=%s", name, kind.argument)
		default:
			return kind.build(argument)
		}
	}
	return nil, ui.UnknownName(game+" goal", name, names)
}

// A counter is one of the things that the goal work maximises.
type counter[Counts any] struct {
	name, unit string
	of         func(Counts) int64
}

func chooseCounter[Counts any](game, name string, counters []counter[Counts]) (counter[Counts], error) {
	var names []string
	for _, c := range counters {
		if c.name == name {
			return c, nil
		}
		names = append(names, c.name)
	}
	return counter[Counts]{}, ui.UnknownName(game+" counter", name, names)
}

func (c counter[Counts]) describe(score int64) string { return fmt.Sprintf("has %d %s", score, c.unit) }
