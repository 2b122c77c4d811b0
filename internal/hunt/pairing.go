package hunt

import (
	"context"
	"math/big"
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

// A pairing is two parts on one clock: at time t, a is at phase t and b at phase t+shift.
type pairing struct {
	halving
	player *rules.Player
	a, b   *partCycle
	shift  int64
}

// meetings returns the times, in order, within one joint period at which the
// groups would collide on the corner. Group a moves first in each turn.
func (p *pairing) meetings() (times []int64, period int64) {
	const mostVisits = 1 << 14
	if len(p.a.Landed)*len(p.b.Held)+len(p.a.Held)*len(p.b.Landed) > mostVisits {
		return nil, 0
	}
	var inverse big.Int
	common := new(big.Int).GCD(&inverse, nil, big.NewInt(p.a.Period), big.NewInt(p.b.Period)).Int64()
	laps := p.b.Period / common
	// By the Chinese remainder theorem, each pair of phases comes once or never.
	add := func(phasesA, phasesB []int64, lag int64) {
		for _, a := range phasesA {
			for _, b := range phasesB {
				apart := b + lag - p.shift - a
				if apart%common == 0 {
					times = append(times, a+p.a.Period*modulo(apart/common*inverse.Int64(), laps))
				}
			}
		}
	}
	add(p.a.Landed, p.b.Held, 1)
	add(p.a.Held, p.b.Landed, 0)
	slices.Sort(times)
	return times, p.a.Period * laps
}

func modulo(n, m int64) int64 { return (n%m + m) % m }

// nearestStart returns the first time from t, in the given direction and short of
// stop, at which both groups stand as a case may start.
func (p *pairing) nearestStart(t, direction, stop int64) (int64, bool) {
	const reach = 4096
	for i := 0; i < reach && (stop-t)*direction > 0; i, t = i+1, t+direction {
		if p.a.CanStart[modulo(t, p.a.Period)] && p.b.CanStart[modulo(t+p.shift, p.b.Period)] {
			return t, true
		}
	}
	return 0, false
}

// caseAt returns the case whose turn 0 is time t, which nearestStart gave.
func (p *pairing) caseAt(t int64) stack.Case {
	at := func(each *partCycle, phase int64) *stack.Case {
		part := *each.part
		part.Pieces, _ = p.player.Start(each.part, each.Played+modulo(phase-each.Played, each.Period))
		return &part
	}
	return p.join(at(p.a, t), at(p.b, t+p.shift))
}

// ending returns the time at which the game ends, if the groups run apart from
// time since until they meet, and the game ends soon after.
func (p *pairing) ending(ctx context.Context, since, meeting int64) (int64, bool) {
	const turnsAfterMeeting = 1 << 13
	start, ok := p.nearestStart(meeting-1, -1, since-1)
	if !ok {
		return 0, false
	}
	end := p.player.Follow(ctx, new(p.caseAt(start)), turnsAfterMeeting).End
	return start + end, end > 0
}

// latestEnding starts the game as early in the longest wait for a meeting as aim
// allows. The score is its last turn, or 0 if that would not beat toBeat.
func (p *pairing) latestEnding(ctx context.Context, toBeat, aim int64) (found Scored[stack.Case]) {
	times, period := p.meetings()
	if len(times) == 0 || ctx.Err() != nil {
		return found
	}
	since, meeting := times[len(times)-1]-period, times[0]
	for i := range len(times) - 1 {
		if times[i+1]-times[i] > meeting-since {
			since, meeting = times[i], times[i+1]
		}
	}
	if meeting-since <= toBeat {
		return found
	}
	end, ok := p.ending(ctx, since, meeting)
	if !ok {
		return found
	}
	start, ok := p.nearestStart(max(since, end-aim), 1, meeting)
	if ok && end-start > toBeat {
		found = Scored[stack.Case]{p.caseAt(start), end - start}
	}
	return found
}

// cyclesOf follows both halves of a case that join made.
func (h halving) cyclesOf(ctx context.Context, c *stack.Case) (a, b *partCycle, ok bool) {
	partA, partB, ok := h.split(c)
	a, b = &partCycle{part: &partA}, &partCycle{part: &partB}
	player := rules.NewPlayer(h.rule)
	return a, b, ok && h.follow(ctx, player, a, 0, longestLap) && h.follow(ctx, player, b, 0, longestLap)
}

// endOf returns the last turn of a case that a pairSearch made, without playing
// the long wait. It returns false for any other case.
func (h halving) endOf(ctx context.Context, c *stack.Case) (int64, bool) {
	a, b, ok := h.cyclesOf(ctx, c)
	if !ok {
		return 0, false
	}
	p := pairing{halving: h, player: rules.NewPlayer(h.rule), a: a, b: b}
	times, period := p.meetings()
	_, canStart := p.nearestStart(0, 1, 1)
	if !canStart || len(times) == 0 || !slices.Equal(p.caseAt(0).Pieces, c.Pieces) {
		return 0, false
	}
	times = append(times, period)
	return p.ending(ctx, 0, times[slices.IndexFunc(times, func(t int64) bool { return t > 0 })])
}
