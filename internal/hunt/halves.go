package hunt

import (
	"context"
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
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

func (h halving) parts() *boards {
	b := wholeBoards(h.side, h.group, h.group, stack.JudgeTurns)
	b.open = slices.DeleteFunc(b.open, func(cell int) bool { return cell/h.side+cell%h.side >= h.side-1 })
	b.blank.Cells = slices.Repeat([]stack.Colour{stack.Blue}, h.side*h.side)
	b.blank.Cells[h.corner()] = stack.White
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
	a, b = parts.blank.Clone(), parts.blank.Clone()
	for _, cell := range parts.open {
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
