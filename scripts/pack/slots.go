package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/smallcase"
	"github.com/boardbench/boardbench/internal/rules"
)

// catcher returns the test of whether a case catches the named fault.
func (ch *chooser[C]) catcher(name string) func(*C) bool {
	f, err := ch.faults.Find(name)
	if err != nil {
		log.Fatal(err)
	}
	return func(c *C) bool { return ch.faults.Shows(c, f...) }
}

// boardSlots are short games that each show one rule or one ending, and then
// longer ones on every size of board.
func boardSlots(rule stack.Rule, ch *chooser[stack.Case]) (slots []slot[stack.Case]) {
	type board = stack.Case
	add := func(name string, size, pieces, turns int, needs func(*board) bool) {
		slots = append(slots, slot[board]{
			name: name,
			draw: func(random *rand.Rand) board { return smallcase.RandomBoard(random, size, pieces) },
			fits: func(c *board) bool {
				return c.Size == size && len(c.Pieces) == pieces && endsBy(ch, c, turns) > 0 && needs(c)
			},
		})
	}
	always := func(*board) bool { return true }
	add("ends-on-turn-1", 4, 4, 1, always)
	lessons := [][2]string{
		{"onto-white", "load-beneath-on-white"}, {"onto-red", "red-reverses-all"}, {"who-may-move", "other-game"},
		{"edge-then-red", "edge-bounce-ignores-red"}, {"blue-then-red", "blue-bounce-ignores-red"},
		{"ends-off-the-edge", "no-end-after-edge-bounce"}, {"ends-off-blue", "no-end-after-blue-bounce"},
		{"riders-keep-direction", "bounce-turns-riders"}, {"starts-on-blue", "stuck-on-blue"},
	}
	if rule == stack.AnyMoves {
		lessons = append(lessons, [2]string{"blocked-on-both-sides", "turns-twice"},
			[2]string{"ends-mid-turn", "end-of-turn"})
	} else {
		lessons = append(lessons, [2]string{"blocked-on-both-sides", "blocked-reverses-load"},
			[2]string{"buried-piece-faces-a-wall", "buried-piece-turns"})
	}
	for i, lesson := range lessons {
		add(lesson[0], 4+i/6, 4+i/6, 30, ch.catcher(lesson[1]))
	}
	slots = append(slots, endingSlots(rule, ch.space)...)
	for _, shape := range [][2]int{{7, 10}, {9, 8}, {9, 10}, {10, 9}, {11, 10}, {12, 9}, {4, 10}, {12, 4}, {12, 10}} {
		add(fmt.Sprintf("%dx%[1]d-with-%d-pieces", shape[0], shape[1]), shape[0], shape[1], 500, always)
	}
	blue := smallcase.RandomBoard(rand.New(rand.NewPCG(1, 1)), 4, 4)
	blue.Cells = slices.Repeat([]stack.Colour{stack.Blue}, 16)
	return slices.Insert(slots, 1, slot[board]{name: "all-blue", c: blue})
}

// endsBy returns the turn on which c ends, if it is at most the given one, or else -1.
func endsBy(ch *chooser[stack.Case], c *stack.Case, turns int) int {
	limited := *c
	limited.Turns = int64(turns)
	turn, _ := strconv.Atoi(ch.faults.Answer(&limited)) // the answer is always a number
	return turn
}

// longBoards are the games around the turn limit, and full-length ones that a climb has made heavy.
func longBoards(g *game.Stack, ch *chooser[stack.Case]) (slots []slot[stack.Case], err error) {
	ctx, random := context.Background(), rand.New(rand.NewPCG(1, 1))
	var late stack.Case
	for _, name := range []string{"ends-at-999", "ends-at-1000", "ends-at-1001"} {
		path := filepath.Join("internal", "testutil", "testdata", "boundary", g.Name, name+".in")
		cases, err := g.Read(ctx, path, func(warning string) { log.Print(warning) })
		if err != nil {
			return nil, err
		}
		slots, late = append(slots, slot[stack.Case]{name: name, c: cases[0]}), cases[0]
	}
	for turn := 1001; turn < 1200; {
		next := ch.space.Vary(random, &late)
		nextTurn := endsBy(ch, &next, 5000)
		if nextTurn >= turn {
			late, turn = next, nextTurn
		}
	}
	slots = append(slots, slot[stack.Case]{name: "ends-long-after-1000", c: late})

	for _, counter := range []struct {
		name string
		of   func(rules.StackCounts) int64
	}{
		{"carried", func(n rules.StackCounts) int64 { return n.Carried }},
		{"reversals", func(n rules.StackCounts) int64 { return n.Reversals }},
		{"bounces", func(n rules.StackCounts) int64 { return n.Bounces }},
	} {
		heaviest := slot[stack.Case]{name: "most-" + counter.name, c: late}
		for step, most := 0, int64(0); step < 15_000; step++ {
			next := ch.space.Vary(random, &heaviest.c)
			counts, err := rules.CountStack(ctx, g.Rule, &next)
			if err != nil {
				return nil, err
			}
			if counter.of(counts) >= most {
				heaviest.c, most = next, counter.of(counts)
			}
		}
		slots = append(slots, heaviest)
	}
	return slots, nil
}

// kingSlots are a few moves for each rule, and then walks of up to the full length.
func kingSlots(ch *chooser[king.Case]) (slots []slot[king.Case]) {
	add := func(name string, scale int, fits func(*king.Case) bool) {
		draw := func(random *rand.Rand) king.Case { return ch.space.Draw(random, scale) }
		slots = append(slots, slot[king.Case]{name: name, draw: draw, fits: fits})
	}
	for i, lesson := range [][2]string{
		{"one-step", "stone-follows"}, {"push", "never-pushes"}, {"diagonal-push", "no-diagonal-push"},
		{"blocked-push", "king-not-restored"}, {"king-does-not-slide", "king-slides"},
		{"stone-does-not-slide", "stone-slides"},
		{"goes-on-after-a-skip", "stops-when-blocked"}, {"stone-far-off-at-the-edge", "distant-stone-blocks"},
	} {
		catches := ch.catcher(lesson[1])
		add(lesson[0], 0, func(c *king.Case) bool { return len(c.Moves) <= 1+i/3 && catches(c) })
	}
	for i := range 32 {
		scale, moves := smallcase.MaxScale, king.JudgeMaxMoves
		if i < 4 {
			scale, moves = 3+i, 10+5*i
		}
		add(fmt.Sprintf("walk-of-%d", moves), scale, func(c *king.Case) bool { return len(c.Moves) == moves })
	}
	return slots
}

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
