package exact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/hunt"
	"github.com/boardbench/boardbench/internal/rules"
)

// A stackHunt is what the goals of a stacking game have in common.
type stackHunt struct {
	game    *game.Stack
	rule    stack.Rule
	request hunt.Request
	boards  *hunt.Boards
}

// ForStack returns the requested goal of a stacking game. Unless the request
// has Turns, the goal longest looks at least as far as the ceiling.
func ForStack(g *game.Stack, request hunt.Request, ceiling int64) (goal *Goal[stack.Case], err error) {
	name, value, err := request.StackGoal(g)
	if err != nil {
		return nil, err
	}
	h := stackHunt{game: g, rule: g.Rule, request: request}
	if h.boards, err = request.Boards(); err != nil {
		return nil, err
	}
	switch name {
	case "ends-at":
		goal, err = h.endsAt(value)
	case "longest":
		goal, err = h.longest(ceiling)
	case "period":
		goal = h.period()
	default:
		goal, err = h.work(value)
	}
	if err == nil {
		goal.dimensions = h.boards
	}
	return goal, err
}

// reference plays c for the given number of turns.
func (h stackHunt) reference(ctx context.Context, c stack.Case, turns int64) (*stack.Result, error) {
	c.Turns = turns
	out := make([]stack.Result, 1)
	return &out[0], errors.Join(c.Validate(), h.game.Reference().New().Run(ctx, []stack.Case{c}, out))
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
	h.boards.Blank.Turns = cmp.Or(h.request.Turns, stack.JudgeTurns)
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

// An ending is a goal about the turn on which the stack forms: the later the
// better, up to turn aim. Its score is that turn.
type ending struct {
	stackHunt
	aim int64
}

func (h stackHunt) longest(ceiling int64) (*Goal[stack.Case], error) {
	h.boards.KeepsTurns = true
	const lowestCeiling = 10_000_000
	e := ending{h, cmp.Or(h.request.Turns, max(ceiling, lowestCeiling))}
	goal, err := e.goal(newClimber(h.boards, e.newFollower))
	if err == nil {
		goal.assess = func(ctx context.Context, c *stack.Case) (int64, error) {
			return e.endOf(ctx, c, max(e.aim, c.Turns)), nil
		}
		goal.setLimit = func(s *Scored[stack.Case]) { s.Case.Turns = max(s.Score, stack.JudgeTurns) }
	}
	return goal, err
}

func (h stackHunt) endsAt(turn string) (*Goal[stack.Case], error) {
	aim, err := strconv.ParseInt(turn, 10, 64)
	switch {
	case err != nil || aim < 1 || aim > stack.MaxTurns:
		return nil, fmt.Errorf("ends-at needs a turn from 1 to %d, found %q", int64(stack.MaxTurns), turn)
	case h.request.Turns != 0:
		return nil, errors.New("ends-at takes no --turns: the goal names the turn")
	}
	e := ending{h, aim}
	blind := newClimber(h.boards, e.newFollower)
	// Engines play short games faster, in batches; long ones need the follower's growing cap.
	const longestBatched, batchCells = 4096, 256 * 144
	if aim <= longestBatched {
		blind.newScorer, blind.batch = e.newBatchScorer, max(1, min(taskEvals, batchCells/len(h.boards.Open)))
	}
	goal, err := e.goal(blind)
	if err == nil {
		goal.isAllOrNothing = true
		goal.assess = func(ctx context.Context, c *stack.Case) (int64, error) { return e.endOf(ctx, c, aim), nil }
		goal.setLimit = func(s *Scored[stack.Case]) { s.Case.Turns = stack.JudgeTurns }
	}
	return goal, err
}

func (e ending) goal(blind *climber[stack.Case]) (*Goal[stack.Case], error) {
	if e.boards.Pieces < stack.JudgeStack {
		return nil, fmt.Errorf("a game needs %d pieces to end, and this search has %d",
			stack.JudgeStack, e.boards.Pieces)
	}
	blind.perfect = e.aim
	goal := &Goal[stack.Case]{Describe: describeEnd, perfect: e.aim, confirm: e.confirm}
	goal.strategies = append(goal.strategies, blind)
	for _, halves := range e.halvings() {
		// Two halves beat blind search by far, except on small boards and short games.
		const longestStart = 1 << 18
		blind.effort, blind.startsUpTo = taskEffort/16, longestStart
		goal.strategies = append(goal.strategies, newPairSearch(halves, e.aim))
	}
	return goal, nil
}

func (e ending) halvings() []halving {
	return halvings(e.rule, e.boards.Blank.Size, e.boards.Fewest, e.boards.Pieces)
}

func describeEnd(turn int64) string {
	if turn == stack.NoStack {
		return "does not end by then"
	}
	return fmt.Sprintf("ends on turn %d", turn)
}

func endOrUnfit(end, limit int64) int64 {
	if end <= 0 || end > limit {
		return unfit
	}
	return end
}

func (e ending) endOf(ctx context.Context, c *stack.Case, limit int64) int64 {
	for _, halves := range e.halvings() {
		end, ok := halves.endOf(ctx, c)
		if ok {
			return endOrUnfit(end, limit)
		}
	}
	return endOrUnfit(rules.NewPlayer(e.rule).Follow(ctx, c, limit).End, limit)
}

func (e ending) newFollower() scorer[stack.Case] {
	player := rules.NewPlayer(e.rule)
	return oneByOne(func(ctx context.Context, c *stack.Case, _, best int64) (int64, int64, error) {
		fate := player.Follow(ctx, c, turnCap(best, e.aim))
		return endOrUnfit(fate.End, e.aim), fate.Played*int64(len(c.Pieces)) + int64(len(c.Cells)), nil
	})
}

func (e ending) newBatchScorer() scorer[stack.Case] {
	engine := e.game.Auto().New()
	var results []stack.Result
	return func(ctx context.Context, cases []stack.Case, scores []int64, _, _ int64) (int64, error) {
		for i := range cases {
			cases[i].Turns = e.aim
		}
		if len(results) < len(cases) {
			results = make([]stack.Result, len(cases))
		}
		err := engine.Run(ctx, cases, results[:len(cases)])
		for i := range cases {
			scores[i] = endOrUnfit(results[i].Turn, e.aim)
		}
		return int64(len(cases)*e.boards.Pieces) * e.aim, err
	}
}

func (e ending) confirm(ctx context.Context, best Scored[stack.Case]) error {
	result, err := e.reference(ctx, best.Case, best.Score)
	if err == nil && result.Turn != best.Score {
		err = disagreement(describeEnd(best.Score), describeEnd(result.Turn))
	}
	return err
}
