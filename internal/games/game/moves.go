package game

import (
	"context"
	"fmt"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/rules"
)

// mostGoes is about an hour of the reference, which must play every case of a workload.
const mostGoes = 200_000_000_000

func countKingMoves(_ context.Context, cases []king.Case, moves []int64) error {
	for i := range cases {
		moves[i] = int64(len(cases[i].Moves))
	}
	return nil
}

// countStackMoves takes shortcuts, because package rules is slower than any engine and
// would crowd the fast ones out of the profile of a benchmark.
func countStackMoves(ctx context.Context, g *Stack, cases []stack.Case, moves []int64) (err error) {
	out := make([]stack.Result, len(cases))
	if err := g.Auto().New().Run(ctx, cases, out); err != nil {
		return err
	}
	var counter bottomCounter
	for i := 0; i < len(cases) && err == nil; i++ {
		c, turns, pieces := &cases[i], out[i].Turn, int64(len(cases[i].Pieces))
		if turns == stack.NoStack {
			turns = c.Turns
		}
		switch {
		case turns > mostGoes/pieces:
			err = fmt.Errorf("a game of %d pieces and %d turns is too long to be a workload: the reference must play every move of it", pieces, turns)
		case RuleOf(g) == stack.BottomMoves:
			moves[i], err = counter.count(ctx, c)
		case out[i].Turn == stack.NoStack:
			moves[i] = pieces * turns
		default:
			var counts rules.StackCounts
			counts, err = rules.CountStack(ctx, stack.AnyMoves, c)
			moves[i] = counts.Moves
		}
	}
	return err
}

// A bottomCounter plays newgame, where stacks never split: so of a stack, only
// its two ends and its height matter.
type bottomCounter struct {
	piles    []pile  // by bottom piece; of height 0 for a buried one
	bottomOf []int32 // by cell: 1 + the bottom piece, or 0
}

type pile struct {
	row, col, height int
	top              int32
	dir              stack.Direction // of this piece, at the bottom or not
}

func (b *bottomCounter) count(ctx context.Context, c *stack.Case) (moves int64, err error) {
	b.piles, b.bottomOf = b.piles[:0], append(b.bottomOf[:0], make([]int32, len(c.Cells))...)
	for i, p := range c.Pieces {
		b.piles = append(b.piles, pile{int(p.Row), int(p.Col), 1, int32(i), p.Dir})
		b.bottomOf[int(p.Row)*c.Size+int(p.Col)] = int32(i) + 1
	}
	for turn := int64(0); turn < c.Turns && err == nil; turn++ {
		for i := range b.piles {
			if b.piles[i].height == 0 {
				continue
			}
			if moves++; b.move(c, int32(i)) >= c.Stack {
				return moves, nil
			}
		}
		err = ctx.Err()
	}
	return moves, err
}

// move returns the height of the stack that the mover lands in, or 0 if it stays.
func (b *bottomCounter) move(c *stack.Case, bottom int32) int {
	p := &b.piles[bottom]
	row, col, open := p.ahead(c)
	if !open {
		p.dir = p.dir.Reverse()
		if row, col, open = p.ahead(c); !open {
			return 0
		}
	}
	to, height, top := row*c.Size+col, p.height, p.top
	b.bottomOf[p.row*c.Size+p.col], p.height = 0, 0
	if c.Cells[to] == stack.Red {
		bottom, top = top, bottom
	}
	if b.bottomOf[to] == 0 {
		b.bottomOf[to] = bottom + 1
	}
	p = &b.piles[b.bottomOf[to]-1]
	p.row, p.col, p.height, p.top = row, col, p.height+height, top
	return p.height
}

func (p *pile) ahead(c *stack.Case) (row, col int, open bool) {
	rows, cols := p.dir.Step()
	row, col = p.row+rows, p.col+cols
	return row, col, uint(row) < uint(c.Size) && uint(col) < uint(c.Size) && c.Cells[row*c.Size+col] != stack.Blue
}
