package exact

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/hunt"
	"github.com/boardbench/boardbench/internal/rules"
)

// period returns the goal period, which plays each region of the board, walled off by blue, on its own:
// the game's period is the least common multiple of theirs. That is how periods of
// many billions can be scored, and confirmed.
func (h stackHunt) period() *Goal[stack.Case] {
	h.boards.Arrange = cutIntoRegions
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
	}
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

// A region is a set of pieces that can meet no others, because blue is in the way.
type region struct {
	pieces      []stack.Piece
	fingerprint uint64 // of the pieces and of the cells that they can reach
}

func (r *region) alone(c *stack.Case) stack.Case {
	alone := *c
	alone.Pieces = r.pieces
	return alone
}

func (r *region) hash(value int) {
	random := rules.NewRandom(r.fingerprint ^ uint64(value))
	r.fingerprint = random.Uint64()
}

// regions finds the regions of one case after another, reusing its memory.
type regions struct {
	found   []region
	labels  []int // for each cell, its region's index plus one
	pending []int
}

func (rs *regions) of(c *stack.Case) []region {
	rs.found = rs.found[:0]
	rs.labels = slices.Grow(rs.labels[:0], len(c.Cells))[:len(c.Cells)]
	clear(rs.labels)
	for _, p := range c.Pieces {
		start := int(p.Row)*c.Size + int(p.Col)
		cell := start
		// A piece that starts on blue belongs where it first steps. If it cannot
		// step, it is a region of its own.
		for _, dir := range []stack.Direction{p.Dir, p.Dir.Reverse()} {
			next, ok := openNeighbour(c, start, dir)
			if ok && c.Cells[cell] == stack.Blue {
				cell = next
			}
		}
		if rs.labels[cell] == 0 {
			rs.found = append(rs.found, region{})
			rs.flood(c, cell)
		}
		r := &rs.found[rs.labels[cell]-1]
		r.pieces = append(r.pieces, p)
		r.hash(-(start<<2 | int(p.Dir)))
	}
	return rs.found
}

func (rs *regions) flood(c *stack.Case, from int) {
	label := len(rs.found)
	rs.labels[from], rs.pending = label, append(rs.pending[:0], from)
	for i := 0; i < len(rs.pending); i++ {
		cell := rs.pending[i]
		rs.found[label-1].hash(cell<<2 | int(c.Cells[cell]))
		for dir := stack.Right; dir <= stack.Down && c.Cells[cell] != stack.Blue; dir++ {
			next, ok := openNeighbour(c, cell, dir)
			if ok && rs.labels[next] == 0 {
				rs.labels[next], rs.pending = label, append(rs.pending, next)
			}
		}
	}
}

func openNeighbour(c *stack.Case, cell int, dir stack.Direction) (int, bool) {
	rows, cols := dir.Step()
	row, col := cell/c.Size+rows, cell%c.Size+cols
	next := row*c.Size + col
	return next, min(row, col) >= 0 && max(row, col) < c.Size && c.Cells[next] != stack.Blue
}

// cutIntoRegions paints blue walls and deals pieces out among the regions, in pairs
// that meet on the first turn.
func cutIntoRegions(random *rules.Random, c *stack.Case, pieces int) {
	type area struct{ top, left, rows, cols int }
	areas := []area{{0, 0, c.Size, c.Size}}
	for range random.Below(max(1, pieces/2)) {
		r := areas[0] // the oldest, and so about the largest
		switch {
		case max(r.rows, r.cols) < 5:
			continue
		case r.rows >= r.cols:
			wall := r.rows/2 - random.Below(2)
			for col := range r.cols {
				c.Cells[(r.top+wall)*c.Size+r.left+col] = stack.Blue
			}
			below := area{r.top + wall + 1, r.left, r.rows - wall - 1, r.cols}
			areas = append(areas[1:], below, area{r.top, r.left, wall, r.cols})
		default:
			wall := r.cols/2 - random.Below(2)
			for row := range r.rows {
				c.Cells[(r.top+row)*c.Size+r.left+wall] = stack.Blue
			}
			right := area{r.top, r.left + wall + 1, r.rows, r.cols - wall - 1}
			areas = append(areas[1:], right, area{r.top, r.left, r.rows, wall})
		}
	}
	for i := range pieces {
		r := areas[i*len(areas)/pieces]
		p := hunt.PieceOn(c, (r.top+random.Below(r.rows))*c.Size+r.left+random.Below(r.cols), random)
		if i%2 == 1 {
			last := c.Pieces[len(c.Pieces)-1]
			rows, cols := last.Dir.Step()
			row, col := int(last.Row)+rows, int(last.Col)+cols
			if r.top <= row && row < r.top+r.rows && r.left <= col && col < r.left+r.cols {
				p = stack.Piece{Row: uint16(row), Col: uint16(col), Dir: last.Dir ^ 2 ^ p.Dir&1}
			}
		}
		if hunt.IsVacant(c, p) {
			c.Pieces = append(c.Pieces, p)
		}
	}
}
