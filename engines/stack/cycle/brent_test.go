package cycle

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/internal/board"
	"github.com/boardbench/boardbench/engines/stack/internal/forest"
	"github.com/boardbench/boardbench/engines/stack/internal/links"
	"github.com/boardbench/boardbench/engines/stack/queue"
)

// forcedChange changes to trees at the first call of Play after a number of turns.
type forcedChange struct {
	adaptive
	after int64
}

func (r *forcedChange) Play(clock *board.Clock, until int64) bool {
	if clock.Turns >= r.after {
		r.loss = 1 << 30
	}
	return r.adaptive.Play(clock, until)
}

func eachBoard(t *testing.T, test func(*testing.T, stack.Rule, board.Saver)) {
	t.Run("newgame/lists", func(t *testing.T) { test(t, stack.BottomMoves, new(links.Bottom)) })
	t.Run("newgame/trees", func(t *testing.T) { test(t, stack.BottomMoves, new(forest.Bottom)) })
	t.Run("newgame2/lists", func(t *testing.T) { test(t, stack.AnyMoves, new(links.Any)) })
	t.Run("newgame2/trees", func(t *testing.T) { test(t, stack.AnyMoves, new(forest.Any)) })
	changing := &forcedChange{after: firstWindow + stride}
	t.Run("newgame2/changing", func(t *testing.T) { test(t, stack.AnyMoves, changing) })
}

// pocket returns a crowded game in the 4x4 corner of a board that is otherwise blue.
func pocket(random *rand.Rand, size int) stack.Case {
	c := stack.Case{Size: size, Cells: slices.Repeat([]stack.Colour{stack.Blue}, size*size), Stack: 5 + random.IntN(6)}
	pieces := 1 + random.IntN(9)
	for i, cell := range random.Perm(16) {
		row, col := size-1-cell/4, size-1-cell%4
		c.Cells[row*size+col] = stack.Colour(random.IntN(5) / 2)
		if i < pieces {
			dir := stack.Direction(random.IntN(4))
			c.Pieces = append(c.Pieces, stack.Piece{Row: uint16(row), Col: uint16(col), Dir: dir})
		}
	}
	return c
}

func play(t *testing.T, e engines.Engine[stack.Case, stack.Result], c stack.Case, turns int64) stack.Result {
	c.Turns = turns
	out := make([]stack.Result, 1)
	require.NoError(t, e.Run(t.Context(), []stack.Case{c}, out))
	return out[0]
}

// requireExactJumps checks huge limits on the games in which the reference itself shows a lap.
func requireExactJumps(t *testing.T, rule stack.Rule, e engines.Engine[stack.Case, stack.Result]) {
	const settled, lap = 200, 360
	random, reference, checked := rand.New(rand.NewPCG(1, 2)), queue.Spec(rule).New(), 0
	for i := range 150 {
		c := pocket(random, []int{4, 12, 40}[i%3])
		before, after := play(t, reference, c, settled), play(t, reference, c, settled+lap)
		if before.Turn != stack.NoStack || !before.Equal(&after) {
			continue
		}
		checked++
		for _, turns := range []int64{stack.MaxTurns, stack.MaxTurns - 1 - random.Int64N(lap), 1<<32 + 7} {
			want := play(t, reference, c, settled+(turns-settled)%lap)
			require.Equal(t, want, play(t, e, c, turns), "turns=%d\n%s", turns, c.Append(nil))
		}
	}
	assert.Greater(t, checked, 50)
}

func TestHugeLimitsGiveTheExactState(t *testing.T) {
	for _, rule := range []stack.Rule{stack.BottomMoves, stack.AnyMoves} {
		requireExactJumps(t, rule, Spec(rule).New())
	}
	eachBoard(t, func(t *testing.T, rule stack.Rule, b board.Saver) {
		requireExactJumps(t, rule, board.NewEngine(b, skipLaps))
	})
}

func TestAtSavedMeansTheSamePosition(t *testing.T) {
	eachBoard(t, func(t *testing.T, _ stack.Rule, b board.Saver) {
		random, repeats := rand.New(rand.NewPCG(3, 4)), 0
		for range 300 {
			c := pocket(random, 4)
			c.Stack = stack.MaxStack
			b.Load(&c)
			var clock board.Clock
			playTo := func(turn int64) []stack.Placed {
				_, err := board.Drive(t.Context(), b, &clock, turn)
				require.NoError(t, err)
				position := make([]stack.Placed, len(c.Pieces))
				b.Report(position)
				return position
			}
			playTo(firstWindow + stride)
			saved := playTo(clock.Turns + 1 + random.Int64N(5))
			b.Save()
			for range 40 {
				same := slices.Equal(saved, playTo(clock.Turns+1))
				if b.AtSaved() != same {
					t.Fatalf("expected %v after turn %d of\n%s", same, clock.Turns, c.Append(nil))
				}
				if same {
					repeats++
				}
			}
		}
		assert.Greater(t, repeats, 300)
	})
}

func TestOnlyHeavyLoadsChangeListsToTrees(t *testing.T) {
	const size = 400
	c := stack.Case{Size: size, Cells: make([]stack.Colour, size*size), Stack: stack.MaxStack}
	for col := range uint16(size) {
		c.Pieces = append(c.Pieces, stack.Piece{Col: col, Dir: stack.Down})
	}
	b := new(adaptive)
	e := board.EveryTurn(b)
	play(t, e, c, 3)
	assert.Same(t, &b.lists, b.Saver)

	// Facing along their row, the pieces sweep each other up in the first turn.
	for i := range c.Pieces {
		c.Pieces[i].Dir = stack.Right
	}
	assert.Equal(t, play(t, queue.Spec(stack.AnyMoves).New(), c, 3), play(t, e, c, 3))
	assert.Same(t, &b.trees, b.Saver)
}
