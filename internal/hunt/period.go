package hunt

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

// The goal period plays each region of the board, walled off by blue, on its own:
// the game's period is the least common multiple of theirs. That is how periods of
// many billions can be scored, and confirmed.
func (h stackHunt) period(string) (*Goal[stack.Case], error) {
	h.boards.walled = true
	const longestRegionCycle = 1 << 22 // the reference goes round it several times
	ceiling := cmp.Or(h.request.Turns, longestRegionCycle)
	return &Goal[stack.Case]{
		Describe: describePeriod,
		perfect:  stack.MaxTurns,
		strategies: []strategy[stack.Case]{
			newClimber(h.boards, func() scorer[stack.Case] { return oneByOne(newPeriodScorer(h.rule, ceiling).score) }),
		},
		assess: assessWith(func(ctx context.Context, c *stack.Case, floor, best int64) (int64, int64, error) {
			return newPeriodScorer(h.rule, ceiling).score(ctx, c, floor, best)
		}),
		confirm: func(ctx context.Context, best Scored[stack.Case]) error {
			return h.confirmPeriod(ctx, best, ceiling)
		},
	}, nil
}

func describePeriod(period int64) string {
	return fmt.Sprintf("falls into a cycle of %d turns", period)
}

type periodScorer struct {
	player  *rules.Player
	ceiling int64
	regions regions
	known   map[regionKey]rules.Fate // a mutation leaves most regions as they were
}

type regionKey struct {
	fingerprint uint64
	limit       int64
}

func newPeriodScorer(rule stack.Rule, ceiling int64) *periodScorer {
	return &periodScorer{player: rules.NewPlayer(rule), ceiling: ceiling, known: map[regionKey]rules.Fate{}}
}

func (s *periodScorer) score(ctx context.Context, c *stack.Case, _, best int64) (period, effort int64, _ error) {
	period, effort = 1, int64(len(c.Cells))
	for _, r := range s.regions.of(c) {
		key := regionKey{r.fingerprint, turnCap(best, s.ceiling)}
		fate, ok := s.known[key]
		if !ok {
			fate = s.player.Follow(ctx, new(r.alone(c)), key.limit)
			s.known[key] = fate
		}
		// Known or not: what a worker knows depends on the number of cores.
		effort += fate.Played * int64(len(r.pieces)) / 2
		period = leastCommonMultiple(period, fate.Period)
		if period == 0 {
			return unfit, effort, nil
		}
	}
	return period, effort, nil
}

// leastCommonMultiple returns 0 if b is 0, or the result is past any turn limit.
func leastCommonMultiple(a, b int64) int64 {
	divisor := a
	for rest := b; rest != 0; {
		divisor, rest = rest, divisor%rest
	}
	if b/divisor > stack.MaxTurns/a {
		return 0
	}
	return b / divisor * a
}

// confirmPeriod has the reference show, for each region, that its position comes
// back after its period, and after no divisor of it.
func (h stackHunt) confirmPeriod(ctx context.Context, best Scored[stack.Case], ceiling int64) error {
	whole, player := int64(1), rules.NewPlayer(h.rule)
	for _, r := range new(regions).of(&best.Case) {
		c := r.alone(&best.Case)
		fate := player.Follow(ctx, &c, ceiling)
		if fate.Period == 0 {
			return cmp.Or(ctx.Err(), disagreement(describePeriod(best.Score), "has no cycle"))
		}
		onCycle := max(1, fate.Played-fate.Period)
		start, err := h.reference(ctx, c, onCycle)
		if err != nil {
			return err
		}
		for _, divisor := range append(primeFactors(fate.Period), 1) {
			later, err := h.reference(ctx, c, onCycle+fate.Period/divisor)
			if err != nil {
				return err
			}
			if later.Turn != stack.NoStack || later.Equal(start) != (divisor == 1) {
				return disagreement(describePeriod(best.Score), "does not")
			}
		}
		whole = leastCommonMultiple(max(whole, 1), fate.Period)
	}
	if whole != best.Score {
		return disagreement(describePeriod(best.Score), describePeriod(whole))
	}
	return nil
}

func primeFactors(n int64) (primes []int64) {
	for p := int64(2); n > 1; p++ {
		if p*p > n {
			p = n
		}
		for ; n%p == 0; n /= p {
			primes = append(primes, p)
		}
	}
	return slices.Compact(primes)
}
