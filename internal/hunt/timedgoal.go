package hunt

import (
	"fmt"
	"strings"

	"github.com/boardbench/boardbench/gen"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/hunt/guided"
)

// A timedGoal is slowest or gap, in one game.
type timedGoal[C any] struct {
	engines []string // the one to hurt and, for gap, the one that it is held against

	space    guided.Space[C]
	shape    gen.Shape
	poolSize int // how many cases fill SIMD lanes and are too many for a branch predictor to learn
	// isShortened reports whether a case is less than the shape asks, which only one in a batch may be.
	isShortened func(*C) bool
}

func (t *timedGoal[C]) isGap() bool { return len(t.engines) == 2 }

func slowestGoal[C any](t *timedGoal[C], engine string) (*Goal[C], error) {
	if strings.Contains(engine, ",") {
		return nil, fmt.Errorf("slowest takes one engine, found %q; gap takes two", engine)
	}
	t.engines = []string{engine}
	return &Goal[C]{timed: t}, nil
}

func gapGoal[C, R any](g *game.Game[C, R], t *timedGoal[C], names string) (*Goal[C], error) {
	t.engines = strings.Split(names, ",")
	if !t.isGap() {
		return nil, fmt.Errorf("gap needs two engines, as in gap=auto,%s; found %q", g.ReferenceName, names)
	}
	return &Goal[C]{timed: t}, nil
}
