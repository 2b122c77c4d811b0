package stack

import (
	"fmt"
	"math"
)

// What the judge allows.
const (
	JudgeMinSize   = 4
	JudgeMaxSize   = 12
	JudgeMinPieces = 4
	JudgeMaxPieces = 10
	JudgeStack     = 4
	JudgeTurns     = 1000
)

// What boardbench allows. Size, pieces and turns start at 1.
const (
	MaxSize   = 4096
	MaxPieces = 1 << 22
	MinStack  = 2
	MaxStack  = math.MaxInt32
	MaxTurns  = 1_000_000_000_000_000_000
)

// Validate returns nil if an engine may be given c, or else what is wrong with it.
func (c *Case) Validate() error {
	err := firstOutside(
		span{"the board size", int64(c.Size), 1, MaxSize},
		span{"the number of pieces", int64(len(c.Pieces)), 1, int64(min(MaxPieces, c.Size*c.Size))},
		span{"the stack height", int64(c.Stack), MinStack, MaxStack},
		span{"the number of turns", c.Turns, 1, MaxTurns},
		span{"the number of cells", int64(len(c.Cells)), int64(c.Size * c.Size), int64(c.Size * c.Size)},
	)
	if err != nil {
		return err
	}
	for i, colour := range c.Cells {
		if colour > Blue {
			return fmt.Errorf("cell %d has the unknown colour %d", i, colour)
		}
	}
	taken := make([]bool, len(c.Cells))
	for i, p := range c.Pieces {
		cell := int(p.Row)*c.Size + int(p.Col)
		switch {
		case int(p.Row) >= c.Size || int(p.Col) >= c.Size:
			return fmt.Errorf("piece %d is off the board", i+1)
		case p.Dir > Down:
			return fmt.Errorf("piece %d has the unknown direction %d", i+1, p.Dir)
		case taken[cell]:
			return fmt.Errorf("piece %d starts on the cell of an earlier piece", i+1)
		}
		taken[cell] = true
	}
	return nil
}

// WithinJudgeLimits returns nil if the judge could set the valid case c, or else
// the limit that it breaks.
func (c *Case) WithinJudgeLimits() error {
	return firstOutside(
		span{"the board size", int64(c.Size), JudgeMinSize, JudgeMaxSize},
		span{"the number of pieces", int64(len(c.Pieces)), JudgeMinPieces, JudgeMaxPieces},
		span{"the stack height", int64(c.Stack), JudgeStack, JudgeStack},
		span{"the number of turns", c.Turns, JudgeTurns, JudgeTurns},
	)
}

type span struct {
	what             string
	value, low, high int64
}

func firstOutside(spans ...span) error {
	for _, s := range spans {
		switch {
		case s.low <= s.value && s.value <= s.high:
		case s.low == s.high:
			return fmt.Errorf("expected %s to be %d, found %d", s.what, s.low, s.value)
		default:
			return fmt.Errorf("expected %s to be from %d to %d, found %d", s.what, s.low, s.high, s.value)
		}
	}
	return nil
}
