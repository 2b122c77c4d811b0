package gen

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

// A turnSummary says what the heaviest moves of one turn were like.
type turnSummary struct{ tallest, largestReversal, carried int }

func summarise(rule stack.Rule, c *stack.Case) []turnSummary {
	var g rules.Stack
	g.Reset(rule, c)
	turns := make([]turnSummary, c.Turns)
	for g.PlayMove() {
		turn, m := &turns[g.Turn-1], &g.Move
		turn.tallest = max(turn.tallest, g.Height(m.To))
		turn.carried += m.Load
		if m.Reverse {
			turn.largestReversal = max(turn.largestReversal, m.Load)
		}
	}
	return turns
}

func TestTowersStayTallAndKeepReversing(t *testing.T) {
	for _, rule := range bothRules {
		family := towers(rule)
		shape := family.Shape
		shape.Turns = min(shape.Turns, 200)
		c := filled(t, family, shape, 1, 1)[0]
		reversing, carried := 0, 0
		for turn, summary := range summarise(rule, &c) {
			require.GreaterOrEqual(t, summary.tallest, 1000, "rule %d, turn %d", rule, turn+1)
			if summary.largestReversal >= 1000 {
				reversing++
			}
			if turn > 0 {
				carried += summary.carried
			}
		}
		assert.GreaterOrEqual(t, 10*reversing, 9*int(c.Turns), "rule %d", rule)
		if rule == stack.AnyMoves {
			assert.Greater(t, carried/(shape.Pieces*int(c.Turns-1)), 500, "the mean load")
		}
	}
}

func TestTowersOfAnyShapeHoldTogether(t *testing.T) {
	random := rules.NewRandom(1)
	for _, rule := range bothRules {
		family := towers(rule)
		for range 150 {
			shape := Shape{Size: 1, Pieces: 4 + random.Below(120), Stack: stack.MaxStack, Turns: 40}
			for family.Fill(t.Context(), shape, 0, 0, nil) != nil {
				shape.Size++
			}
			shape.Size += random.Below(3) * random.Below(10)
			c := filled(t, family, shape, random.Uint64(), 1)[0]
			require.NoError(t, c.Validate())
			require.Len(t, c.Pieces, shape.Pieces)
			turns := summarise(rule, &c)
			require.Equal(t, shape.Pieces, turns[0].tallest, "%+v", shape)
			for _, summary := range turns {
				require.GreaterOrEqual(t, summary.tallest, shape.Pieces/12, "%+v", shape)
			}
		}
	}
}

func TestTowersGrowToAMillionPieces(t *testing.T) {
	for _, rule := range bothRules {
		c := filled(t, towers(rule), Shape{Size: 2048, Pieces: 1_000_000, Stack: stack.MaxStack, Turns: 100}, 1, 1)[0]
		require.NoError(t, c.Validate())
		assert.Len(t, c.Pieces, 1_000_000)
	}
	plan, previous := towerPlan{single: 1 << 10}, 0
	for pieces := 10; pieces <= 1_000_000; pieces *= 10 {
		tallest := plan.heights(pieces)[0]
		assert.Greater(t, tallest, 3*previous)
		previous = tallest
	}
}
