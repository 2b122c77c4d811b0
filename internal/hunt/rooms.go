package hunt

import (
	"context"
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/cycles"
)

// A floorPlan cuts a board along its diagonal into two rooms that share one cell,
// the gate in the top right corner:
//
//	a a a G
//	a a # b
//	a # b b
//	# b b b
//
// Each room has a team of pieces. The teams cycle apart, with periods p and q,
// until both use the gate at once, which can take nearly p*q turns. So a search
// need only lengthen a cycle in one room, and arithmetic does the rest.
//
// A part is a case with room a alone. Its mirror image in the diagonal is room b.
type floorPlan struct {
	rule   stack.Rule
	size   int // of the board
	side   int // of the square in its top left corner that holds the rooms
	team   int
	parked int // pieces that the shape demands beyond the teams; they stand stuck on blue below the rooms
}

// floorPlans returns the plans worth trying, none if the board has no space for two rooms.
func floorPlans(rule stack.Rule, size, fewest, pieces int) (plans []floorPlan) {
	const narrowest, widest = 4, 32
	// In newgame two pairs end the game as they meet. In newgame2 three pieces find
	// long cycles soonest, since they can never end a game; but they may also shrug
	// off a meeting, which four seldom do.
	teams := []int{2}
	if rule == stack.AnyMoves && pieces >= 6 {
		teams = []int{3, 4}
	}
	for _, team := range teams {
		f := floorPlan{rule: rule, size: size, team: team, parked: max(0, fewest-2*team)}
		if f.side = min(widest, size-(f.parked+size-1)/size); f.side >= narrowest && 2*team <= pieces {
			plans = append(plans, f)
		}
	}
	return plans
}

func (f floorPlan) gate() int { return f.side - 1 }

func (f floorPlan) parts() *boards {
	b := wholeBoards(f.side, f.team, f.team, stack.JudgeTurns)
	b.open = slices.DeleteFunc(b.open, func(cell int) bool { return cell/f.side+cell%f.side >= f.side-1 })
	b.blank.Cells = slices.Repeat([]stack.Colour{stack.Blue}, f.side*f.side)
	b.blank.Cells[f.gate()] = stack.White
	return b
}

func (f floorPlan) mirrored(p stack.Piece) stack.Piece {
	last := uint16(f.side - 1)
	return stack.Piece{Row: last - p.Col, Col: last - p.Row, Dir: p.Dir ^ 2}
}

// join makes one case of two parts.
func (f floorPlan) join(a, b *stack.Case) stack.Case {
	c := stack.Case{
		Size: f.size, Cells: slices.Repeat([]stack.Colour{stack.Blue}, f.size*f.size),
		Pieces: slices.Clone(a.Pieces), Stack: stack.JudgeStack, Turns: stack.JudgeTurns,
	}
	last := f.side - 1
	for row := range f.side {
		for col := range f.side - row {
			c.Cells[row*f.size+col] = a.Cells[row*f.side+col]
			c.Cells[(last-col)*f.size+last-row] = b.Cells[row*f.side+col]
		}
	}
	for _, p := range b.Pieces {
		c.Pieces = append(c.Pieces, f.mirrored(p))
	}
	for i := range f.parked {
		c.Pieces = append(c.Pieces, stack.Piece{Row: uint16(f.side + i/f.size), Col: uint16(i % f.size)})
	}
	return c
}

// split undoes join. It returns false for a case that join did not make.
func (f floorPlan) split(c *stack.Case) (a, b stack.Case, ok bool) {
	if c.Size != f.size || len(c.Pieces) != 2*f.team+f.parked {
		return a, b, false
	}
	parts, last := f.parts(), f.side-1
	a, b = parts.blank.Clone(), parts.blank.Clone()
	for _, cell := range parts.open {
		row, col := cell/f.side, cell%f.side
		a.Cells[cell], b.Cells[cell] = c.Cells[row*f.size+col], c.Cells[(last-col)*f.size+last-row]
	}
	for i := range f.team {
		a.Pieces, b.Pieces = append(a.Pieces, c.Pieces[i]), append(b.Pieces, f.mirrored(c.Pieces[f.team+i]))
	}
	outside := func(p stack.Piece) bool { return int(p.Row)+int(p.Col) >= last }
	if slices.ContainsFunc(a.Pieces, outside) || slices.ContainsFunc(b.Pieces, outside) {
		return a, b, false
	}
	joined := f.join(&a, &b)
	return a, b, slices.Equal(joined.Cells, c.Cells) && slices.Equal(joined.Pieces, c.Pieces)
}

// longestLap bounds the turns for which a part is followed.
const longestLap = 1 << 21

// A track is a part and its cycle.
type track struct {
	part *stack.Case
	cycles.Fate
	cycles.Lap
}

// survey follows a part round its cycle, if that is at least shortest turns long.
// It returns false unless the team uses the gate, and would never leave by it.
func (f floorPlan) survey(ctx context.Context, player *cycles.Player, t *track, shortest, limit int64) bool {
	if t.Fate = player.Follow(ctx, t.part, limit); t.Period < max(1, shortest) {
		return false
	}
	player.Lap(t.Fate, 0, f.gate(), &t.Lap)
	return len(t.Landed) > 0 && !t.Blocked && slices.Contains(t.CanStart, true)
}

// absence returns the mean time between the team's visits to the gate.
func (t *track) absence() int64 { return t.Period / int64(len(t.Landed)) }

func (f floorPlan) newPartScorer() scorer[stack.Case] {
	player := cycles.NewPlayer(f.rule)
	var t track
	return oneByOne(func(ctx context.Context, c *stack.Case, floor, best int64) (int64, int64, error) {
		t.part = c
		score := int64(unfit)
		if f.survey(ctx, player, &t, floor, turnCap(best, longestLap)) {
			score = t.absence()
		}
		return score, (t.Played + t.Period) * int64(f.team), nil
	})
}

// turnCap returns how long to follow a game when the best so far took the given turns.
func turnCap(best, ceiling int64) int64 {
	const least, growth = 4096, 8
	return min(ceiling, least+growth*min(max(best, 0), ceiling))
}
