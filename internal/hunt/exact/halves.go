package exact

import (
	"context"
	"math/big"
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/hunt"
	"github.com/boardbench/boardbench/internal/rules"
)

// A halving cuts a board along its diagonal into two halves that share one cell,
// the top right corner:
//
//	a a a C
//	a a # b
//	a # b b
//	# b b b
//
// Each half has a group of pieces. The groups cycle apart, with periods p and q,
// until both use the corner at once, which can take nearly p*q turns. So a search
// need only lengthen a cycle in one half, and arithmetic does the rest.
//
// A part is a case with half a alone. Its mirror image in the diagonal is half b.
type halving struct {
	rule   stack.Rule
	size   int // of the board
	side   int // of the square in its top left corner that holds the halves
	group  int
	parked int // pieces that the shape demands beyond the groups; they stand stuck on blue below the halves
}

// halvings returns those worth trying, none if the board has no space for two halves.
func halvings(rule stack.Rule, size, fewest, pieces int) (all []halving) {
	const narrowest, widest = 4, 32
	// In newgame two pairs end the game as they meet. In newgame2 three pieces find
	// long cycles soonest, since they can never end a game; but they may also shrug
	// off a meeting, which four seldom do.
	groups := []int{2}
	if rule == stack.AnyMoves && pieces >= 6 {
		groups = []int{3, 4}
	}
	for _, group := range groups {
		h := halving{rule: rule, size: size, group: group, parked: max(0, fewest-2*group)}
		h.side = min(widest, size-(h.parked+size-1)/size)
		if h.side >= narrowest && 2*group <= pieces {
			all = append(all, h)
		}
	}
	return all
}

func (h halving) corner() int { return h.side - 1 }

func (h halving) parts() *hunt.Boards {
	b := hunt.NewBoards(h.side, h.group, h.group)
	b.Open = slices.DeleteFunc(b.Open, func(cell int) bool { return cell/h.side+cell%h.side >= h.side-1 })
	b.Blank.Cells = slices.Repeat([]stack.Colour{stack.Blue}, h.side*h.side)
	b.Blank.Cells[h.corner()] = stack.White
	return b
}

func (h halving) mirrored(p stack.Piece) stack.Piece {
	return (rules.HalfTurn | rules.Transpose).Piece(h.side, p)
}

// join makes one case of two parts.
func (h halving) join(a, b *stack.Case) stack.Case {
	c := stack.Case{
		Size: h.size, Cells: slices.Repeat([]stack.Colour{stack.Blue}, h.size*h.size),
		Pieces: slices.Clone(a.Pieces), Stack: stack.JudgeStack, Turns: stack.JudgeTurns,
	}
	last := h.side - 1
	for row := range h.side {
		for col := range h.side - row {
			c.Cells[row*h.size+col] = a.Cells[row*h.side+col]
			c.Cells[(last-col)*h.size+last-row] = b.Cells[row*h.side+col]
		}
	}
	for _, p := range b.Pieces {
		c.Pieces = append(c.Pieces, h.mirrored(p))
	}
	for i := range h.parked {
		c.Pieces = append(c.Pieces, stack.Piece{Row: uint16(h.side + i/h.size), Col: uint16(i % h.size)})
	}
	return c
}

// split undoes join. It returns false for a case that join did not make.
func (h halving) split(c *stack.Case) (a, b stack.Case, ok bool) {
	if c.Size != h.size || len(c.Pieces) != 2*h.group+h.parked {
		return a, b, false
	}
	parts, last := h.parts(), h.side-1
	a, b = parts.Blank.Clone(), parts.Blank.Clone()
	for _, cell := range parts.Open {
		row, col := cell/h.side, cell%h.side
		a.Cells[cell], b.Cells[cell] = c.Cells[row*h.size+col], c.Cells[(last-col)*h.size+last-row]
	}
	for i := range h.group {
		a.Pieces, b.Pieces = append(a.Pieces, c.Pieces[i]), append(b.Pieces, h.mirrored(c.Pieces[h.group+i]))
	}
	outside := func(p stack.Piece) bool { return int(p.Row)+int(p.Col) >= last }
	if slices.ContainsFunc(a.Pieces, outside) || slices.ContainsFunc(b.Pieces, outside) {
		return a, b, false
	}
	joined := h.join(&a, &b)
	return a, b, slices.Equal(joined.Cells, c.Cells) && slices.Equal(joined.Pieces, c.Pieces)
}

// longestLap bounds the turns for which a part is followed.
const longestLap = 1 << 21

// A partCycle is a part and its cycle.
type partCycle struct {
	part *stack.Case
	rules.Fate
	rules.Lap
}

// follow follows a part round its cycle, if that is at least shortest turns long.
// It returns false unless the group uses the corner, and would never leave by it.
func (h halving) follow(ctx context.Context, player *rules.Player, t *partCycle, shortest, limit int64) bool {
	t.Fate = player.Follow(ctx, t.part, limit)
	if t.Period < max(1, shortest) {
		return false
	}
	player.Lap(t.Fate, 0, h.corner(), &t.Lap)
	return len(t.Landed) > 0 && !t.Blocked && slices.Contains(t.CanStart, true)
}

// meanWait returns the mean time between the group's visits to the corner.
func (t *partCycle) meanWait() int64 { return t.Period / int64(len(t.Landed)) }

func (h halving) newPartScorer() scorer[stack.Case] {
	player := rules.NewPlayer(h.rule)
	var t partCycle
	return oneByOne(func(ctx context.Context, c *stack.Case, floor, best int64) (int64, int64, error) {
		t.part = c
		score := int64(unfit)
		if h.follow(ctx, player, &t, floor, turnCap(best, longestLap)) {
			score = t.meanWait()
		}
		return score, (t.Played + t.Period) * int64(h.group), nil
	})
}

// turnCap returns how long to follow a game when the best so far took the given turns.
func turnCap(best, ceiling int64) int64 {
	const least, growth = 4096, 8
	return min(ceiling, least+growth*min(max(best, 0), ceiling))
}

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

// A pairSearch looks for the game that ends latest, but not after turn aim. It
// climbs toward parts that stay long away from the corner, and tries them in pairs.
type pairSearch struct {
	halves halving
	aim    int64
	parts  *climber[stack.Case]

	partCycles map[*Scored[stack.Case]]*partCycle
	best       *Scored[stack.Case]
}

func newPairSearch(halves halving, aim int64) *pairSearch {
	parts := newClimber(halves.parts(), halves.newPartScorer)
	parts.stream = uint64(halves.group)
	return &pairSearch{halves: halves, aim: aim, parts: parts}
}

func (s *pairSearch) startFrom(ctx context.Context, earlier Scored[stack.Case]) {
	a, b, ok := s.halves.cyclesOf(ctx, &earlier.Case)
	if ok {
		s.parts.startFrom(ctx, Scored[stack.Case]{*a.part, a.meanWait()})
		s.parts.startFrom(ctx, Scored[stack.Case]{*b.part, b.meanWait()})
		if s.best == nil || earlier.Score > s.best.Score {
			s.best = &earlier
		}
	}
}

func (s *pairSearch) round(ctx context.Context, seed uint64, evals int64) (int64, *Scored[stack.Case], error) {
	const pairsPerRound = 256
	pairs := min(pairsPerRound, evals/2)
	used, _, err := s.parts.round(ctx, seed, evals-pairs)
	partCycles := s.followPool(ctx)
	if err != nil || len(partCycles) == 0 {
		return used, s.best, err
	}
	found, toBeat := make([]Scored[stack.Case], pairs), int64(0)
	if s.best != nil {
		toBeat = s.best.Score
	}
	inParallel(len(found), func() func(int) {
		player := rules.NewPlayer(s.halves.rule)
		return func(i int) {
			random := rules.NewRandom(^seed, s.parts.stream, s.parts.rounds, uint64(i))
			a, b := favourFirst(&random, partCycles), favourFirst(&random, partCycles)
			p := pairing{halving: s.halves, player: player, a: a, b: b}
			p.shift = int64(random.Below(int(p.b.Period)))
			found[i] = p.latestEnding(ctx, toBeat, s.aim)
		}
	})
	for _, f := range found {
		if f.Score > toBeat {
			toBeat, s.best = f.Score, &f
		}
	}
	return used + pairs, s.best, nil
}

// followPool returns the partCycles of the pool's parts, best first.
func (s *pairSearch) followPool(ctx context.Context) []*partCycle {
	pool, known := s.parts.pool, s.partCycles
	partCycles := make([]*partCycle, len(pool))
	inParallel(len(pool), func() func(int) {
		player := rules.NewPlayer(s.halves.rule)
		return func(i int) {
			partCycles[i] = known[pool[i]]
			t := &partCycle{part: &pool[i].Case}
			if partCycles[i] == nil && s.halves.follow(ctx, player, t, 0, longestLap) {
				partCycles[i] = t
			}
		}
	})
	s.partCycles = make(map[*Scored[stack.Case]]*partCycle, len(pool))
	for i, part := range pool {
		s.partCycles[part] = partCycles[i]
	}
	return slices.DeleteFunc(partCycles, func(t *partCycle) bool { return t == nil })
}
