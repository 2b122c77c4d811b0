package hunt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/rules"
)

// A stackHunt is what the goals of a stacking game have in common.
type stackHunt struct {
	game    *game.Stack
	rule    stack.Rule
	request Request
	boards  *boards
}

// ForStack returns the requested goal of a stacking game.
func ForStack(g *game.Stack, request Request) (*Goal[stack.Case], error) {
	if request.Moves != 0 {
		return nil, fmt.Errorf("%s has no --moves; it has --size, --pieces and --turns", g.Name)
	}
	size := cmp.Or(request.Size, stack.JudgeMaxSize)
	pieces := cmp.Or(request.Pieces, min(stack.JudgeMaxPieces, size*size))
	if pieces > size*size {
		return nil, fmt.Errorf("%d pieces do not fit on a %dx%[2]d board", pieces, size)
	}
	fewest := cmp.Or(request.Pieces, min(stack.JudgeMinPieces, pieces))
	h := stackHunt{g, g.Rule, request, wholeBoards(size, fewest, pieces, stack.JudgeTurns)}
	goal, err := choose(g.Name, request.Goal, []goalKind[stack.Case]{
		{"ends-at", "1000", h.endsAt},
		{"longest", "", h.longest},
		{"period", "", h.period},
		{"work", "carried", h.work},
		{"slowest", "auto", h.slowest},
		{"gap", "auto,queue", h.gap},
	})
	if err == nil {
		goal.fits, goal.fit = h.fits, h.fit
	}
	return goal, err
}

func (h stackHunt) fits(c *stack.Case) error {
	b := h.boards
	switch {
	case c.Stack != stack.JudgeStack:
		return fmt.Errorf("it has stack=%d, and a search plays to a stack of %d", c.Stack, stack.JudgeStack)
	case c.Size > b.blank.Size || len(c.Pieces) < b.fewest || len(c.Pieces) > b.pieces:
		return fmt.Errorf("it does not fit this search: it needs --size %d --pieces %d", c.Size, len(c.Pieces))
	}
	return nil
}

// fit pads a smaller board with blue, which acts just as its edge did.
func (h stackHunt) fit(c *stack.Case) {
	size := h.boards.blank.Size
	if c.Size < size {
		cells := slices.Repeat([]stack.Colour{stack.Blue}, size*size)
		for row := range c.Size {
			copy(cells[row*size:], c.Cells[row*c.Size:][:c.Size])
		}
		c.Size, c.Cells = size, cells
	}
	if !h.boards.anyTurns {
		c.Turns = h.boards.blank.Turns
	}
}

// reference plays c for the given number of turns.
func (h stackHunt) reference(ctx context.Context, c stack.Case, turns int64) (*stack.Result, error) {
	c.Turns = turns
	out := make([]stack.Result, 1)
	return &out[0], errors.Join(c.Validate(), h.game.Reference().New().Run(ctx, []stack.Case{c}, out))
}

func (h stackHunt) setTurns() {
	h.boards.blank.Turns = cmp.Or(h.request.Turns, stack.JudgeTurns)
}

func (h stackHunt) work(name string) (*Goal[stack.Case], error) {
	counter, err := chooseCounter(h.game.Name, name, []counter[rules.StackCounts]{
		{"carried", "pieces carried", func(n rules.StackCounts) int64 { return n.Carried }},
		{"reversals", "reversals", func(n rules.StackCounts) int64 { return n.Reversals }},
		{"bounces", "bounces", func(n rules.StackCounts) int64 { return n.Bounces }},
	})
	if err != nil {
		return nil, err
	}
	h.setTurns()
	score := func(ctx context.Context, c *stack.Case, _, _ int64) (int64, int64, error) {
		counts, err := rules.CountStack(ctx, h.rule, c)
		return counter.of(counts), counts.Moves + int64(len(c.Cells)), err
	}
	return &Goal[stack.Case]{
		Describe: counter.describe,
		perfect:  math.MaxInt64,
		strategies: []strategy[stack.Case]{
			newClimber(h.boards, func() scorer[stack.Case] { return oneByOne(score) }),
		},
		assess:  assessWith(score),
		confirm: h.confirmCounted,
	}, nil
}

// confirmCounted checks that the game which was counted is the one that the
// reference plays, since the reference keeps no counters.
func (h stackHunt) confirmCounted(ctx context.Context, best Scored[stack.Case]) error {
	want, err := h.reference(ctx, best.Case, best.Case.Turns)
	if err != nil {
		return err
	}
	var g rules.Stack
	g.Reset(h.rule, &best.Case)
	err = g.Play(ctx, nil)
	got := stack.Result{Turn: g.Answer(), Pieces: g.AppendPosition(nil)}
	if err == nil && !got.Equal(want) {
		err = disagreement("ends in one position", "ends in another")
	}
	return err
}
