// Package pace lets the king's engines look at their context often enough, and no oftener.
package pace

import "context"

// Stretch is how many moves are played between looks.
const Stretch = 1 << 16

// A Clock counts moves.
type Clock struct {
	ctx  context.Context
	left int
}

// New returns a clock that looks at ctx when it is first used.
func New(ctx context.Context) Clock { return Clock{ctx: ctx} }

// Spend counts moves about to be played, and returns an error if they should not be.
func (c *Clock) Spend(moves int) error {
	c.left -= moves
	if c.left > 0 {
		return nil
	}
	c.left = Stretch
	return c.ctx.Err()
}
