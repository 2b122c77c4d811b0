package cycles

import (
	"context"

	"github.com/boardbench/boardbench/engines/stack"
)

// checkEvery is about how many pieces get a go between looks at the context.
const checkEvery = 1 << 16

// FirstVisit returns the first turn, from 0 for the start, after which c stands
// as it does at the end. final is the result of c, in which no stack formed. The
// game repeats a position if and only if that turn is not its last.
func (p *Player) FirstVisit(ctx context.Context, c *stack.Case, final *stack.Result) (int64, error) {
	p.load(c)
	p.save()
	for i, placed := range final.Pieces {
		p.saved[i+1].at = p.encode(placed.Piece)
	}
	work := 0
	for turn := range c.Turns {
		if p.standsAs(final) {
			return turn, nil
		}
		p.turn()
		if work += len(p.pieces); work > checkEvery {
			if work = 0; ctx.Err() != nil {
				return 0, ctx.Err()
			}
		}
	}
	return c.Turns, nil
}

// standsAs compares the position with final, whose cells and directions are saved.
func (p *Player) standsAs(final *stack.Result) bool {
	for i, now := range p.pieces {
		if now.at != p.saved[i].at {
			return false
		}
	}
	for i, now := range p.pieces[1:] {
		level := int32(0)
		if now.below != 0 {
			level = final.Pieces[now.below-1].Level + 1
		}
		if level != final.Pieces[i].Level {
			return false
		}
	}
	return true
}

// A Fate is how a game turns out when no turn is its last. If both fields are 0,
// it was still going, with no repeat seen, when the player gave up.
type Fate struct {
	End    int64 // the turn on which the stack forms
	Period int64 // the length in turns of the cycle that the game falls into
	Played int64 // the turns played to find out; a cycle has been entered by then
}

// Follow plays c, whatever c.Turns says, until it ends, repeats a position
// (by Brent's method), reaches turn limit or is cancelled.
func (p *Player) Follow(ctx context.Context, c *stack.Case, limit int64) Fate {
	p.load(c)
	p.save()
	savedAt, work := int64(0), 0
	for turn := int64(1); turn <= limit; turn++ {
		switch {
		case p.turn():
			return Fate{End: turn, Played: turn}
		case p.isAtSaved():
			return Fate{Period: turn - savedAt, Played: turn}
		case turn > 2*savedAt:
			p.save()
			savedAt = turn
		}
		if work += len(p.pieces); work > checkEvery {
			if work = 0; ctx.Err() != nil {
				return Fate{Played: turn}
			}
		}
	}
	return Fate{Played: limit}
}
