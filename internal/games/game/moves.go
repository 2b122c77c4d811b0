package game

import (
	"context"
	"fmt"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

// mostGoes is about an hour of the reference, which must play every case of a workload.
const mostGoes = 200_000_000_000

func countKingMoves(_ context.Context, cases []king.Case, moves []int64) error {
	for i := range cases {
		moves[i] = int64(len(cases[i].Moves))
	}
	return nil
}

// countStackMoves plays only the games whose count does not follow from their
// answer, because package rules is slower than the engines that are to be timed.
func countStackMoves(ctx context.Context, g *Stack, cases []stack.Case, moves []int64) error {
	out := make([]stack.Result, len(cases))
	err := g.Auto().New().Run(ctx, cases, out)
	for i := 0; i < len(cases) && err == nil; i++ {
		moves[i], err = countGame(ctx, g.Rule, &cases[i], out[i].Turn)
	}
	return err
}

func countGame(ctx context.Context, rule stack.Rule, c *stack.Case, answer int64) (moves int64, err error) {
	pieces, turns := int64(len(c.Pieces)), answer
	if answer == stack.NoStack {
		turns = c.Turns
	}
	switch {
	case turns > mostGoes/pieces:
		return 0, fmt.Errorf("a game of %d pieces and %d turns is too long to be a workload: "+
			"the reference must play every move of it", pieces, turns)
	case rule == stack.AnyMoves && answer == stack.NoStack:
		return pieces * turns, nil
	}
	rules.WithStack(rule, c, func(g *rules.Stack) {
		for err == nil && g.PlayTurn() {
			if answer == stack.NoStack && pieces > stack.JudgeMaxPieces {
				dropMiddles(g)
			}
			err = g.Poll(ctx)
		}
		moves = g.Moves
	})
	return moves, err
}

// dropMiddles makes a tall stack as quick to move as a low one, in a newgame that no
// stack will end. Stacks never split there, so only their two ends can move again.
func dropMiddles(g *rules.Stack) {
	for _, piece := range g.Order {
		cell := g.Cell(piece)
		if g.Level(piece) == 0 && g.Height(cell) > 2 {
			pile := g.AppendPile(make([]int32, 0, 8), cell)
			g.SetPile(cell, append(pile[:1], pile[len(pile)-1]))
		}
	}
}
