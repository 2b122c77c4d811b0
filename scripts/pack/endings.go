package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/smallcase"
	"github.com/boardbench/boardbench/internal/rules"
)

// An approach is how a mover comes to its cell.
type approach int

const (
	straight approach = iota
	offBlue
	offTheEdge
)

// An ending is the move that ends a game.
type ending struct {
	load, residents int
	colour          stack.Colour
	approach        approach
	faced           stack.Direction
}

// endingSlots give each height of the last stack every load, colour, approach and direction.
// Stacks of four are common, so other slots have the fourth direction for them.
func endingSlots(rule stack.Rule, space smallcase.Space[stack.Case]) (slots []slot[stack.Case]) {
	const white, red = stack.White, stack.Red
	for i, want := range []ending{
		{1, 3, white, offBlue, stack.Right}, {2, 2, red, offTheEdge, stack.Left}, {3, 1, white, straight, stack.Up},
		{2, 3, white, straight, stack.Right}, {2, 3, red, offBlue, stack.Left},
		{3, 2, white, offTheEdge, stack.Up}, {3, 2, red, straight, stack.Down},
		{3, 3, white, straight, stack.Right}, {3, 3, red, offBlue, stack.Left},
		{3, 3, white, offTheEdge, stack.Up}, {3, 3, red, straight, stack.Down},
	} {
		fits := func(c *stack.Case) bool { return endingOf(rule, c) == want }
		colour := [...]string{white: "white", red: "red"}[want.colour]
		slots = append(slots, slot[stack.Case]{
			name: fmt.Sprintf("ends-%d-onto-%d-on-%s", want.load, want.residents, colour),
			fits: fits,
			draw: func(random *rand.Rand) stack.Case {
				c := space.Draw(random, 2+i%3)
				images := space.Mirrors(&c)
				return images[max(0, slices.IndexFunc(images, func(c stack.Case) bool { return fits(&c) }))]
			},
		})
	}
	return slots
}

// endingOf returns the ending of a short game, if that is the last go of its turn. After an earlier go,
// a solution that misses the ending may see what is left of the stack, and print the same turn.
func endingOf(rule stack.Rule, c *stack.Case) (e ending) {
	rules.WithStack(rule, c, func(g *rules.Stack) {
		g.Case.Turns = 200
		for g.PlayMove() {
		}
		if !g.Ends || !g.TurnIsOver() {
			return
		}
		m := &g.Move
		e = ending{m.Load, g.Height(m.To) - m.Load, g.Colour(m.To), offTheEdge, m.Faced}
		switch {
		case m.Outcome == rules.Stepped:
			e.approach = straight
		case g.OnBoard(g.Next(m.From, m.Faced)):
			e.approach = offBlue
		}
	})
	return e
}
