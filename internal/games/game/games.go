package game

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/catalog"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/gen"
	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/rules"
	"github.com/boardbench/boardbench/internal/ui"
)

// The two kinds of game.
type (
	Stack = Game[stack.Case, stack.Result]
	King  = Game[king.Case, king.Result]
)

// A game's number on Baekjoon is an alias for its name.
const (
	newGameName, newGameProblem   = "newgame", "17780"
	newGame2Name, newGame2Problem = "newgame2", "17837"
	kingName, kingProblem         = "king", "1063"
)

// NewGame describes Baekjoon 17780.
func NewGame() *Stack {
	return stacking(newGameName, stack.BottomMoves, catalog.NewGame(), gen.NewGame())
}

// NewGame2 describes Baekjoon 17837.
func NewGame2() *Stack {
	return stacking(newGame2Name, stack.AnyMoves, catalog.NewGame2(), gen.NewGame2())
}

// longGame is a number of pieces times turns that takes an engine some milliseconds to play.
const longGame = 1 << 20

func stacking(name string, rule stack.Rule,
	specs []engines.Spec[stack.Case, stack.Result], families []gen.Family[stack.Case],
) *Stack {
	g := &Stack{
		Name: name, Rule: rule,
		Engines: specs, Families: families, Syntax: casefile.Stack(),
		ReferenceName: "queue", AutoName: "auto",
		WithinJudgeLimits: (*stack.Case).WithinJudgeLimits,
		Equal:             (*stack.Result).Equal,
		AppendCase:        (*stack.Case).Append,
		AppendAnswer:      (*stack.Result).AppendAnswer,
		AppendAnswers:     appendStackAnswers,
		AppendState:       (*stack.Result).AppendState,
		MayTakeLong:       func(c *stack.Case) bool { return c.Turns > longGame/int64(len(c.Pieces)) },
		Override: func(height int, turns int64) func(*stack.Case) {
			return func(c *stack.Case) { c.Stack, c.Turns = cmp.Or(height, c.Stack), cmp.Or(turns, c.Turns) }
		},
	}
	g.CountMoves = func(ctx context.Context, cases []stack.Case, moves []int64) error {
		return countStackMoves(ctx, g, cases, moves)
	}
	return g
}

// KingGame describes Baekjoon 1063.
func KingGame() *King {
	return &King{
		Name:    kingName,
		Engines: catalog.King(), Families: gen.King(), Syntax: casefile.King(),
		ReferenceName: "grid", AutoName: "auto",
		WithinJudgeLimits: (*king.Case).WithinJudgeLimits,
		Equal:             (*king.Result).Equal,
		AppendCase:        (*king.Case).Append,
		AppendAnswer:      (*king.Result).AppendAnswer,
		AppendAnswers:     appendKingAnswers,
		AppendState:       func(_ *king.Result, text []byte) []byte { return text },
		CountMoves:        countKingMoves,
		Resume:            func(last *king.Result, next *king.Case) { next.King, next.Stone = last.King, last.Stone },
	}
}

// A Set is the games, each with the engines that one program can play it with.
type Set struct {
	NewGame, NewGame2 *Stack
	King              *King
}

// Builtin returns the games with the engines of package catalog.
func Builtin() Set { return Set{NewGame(), NewGame2(), KingGame()} }

// Names lists the games.
func Names() []string { return []string{newGameName, newGame2Name, kingName} }

// With finds a game by name or problem number and passes it to the function for
// its kind. Go has no generic function values, so this is the one place where a
// name becomes a type.
func (s Set) With(name string, onStack func(*Stack) error, onKing func(*King) error) error {
	switch strings.ToLower(name) {
	case newGameName, newGameProblem:
		return onStack(s.NewGame)
	case newGame2Name, newGame2Problem:
		return onStack(s.NewGame2)
	case kingName, kingProblem:
		return onKing(s.King)
	}
	return ui.UnknownName("game", name, Names())
}

func appendStackAnswers(results []stack.Result, text []byte) []byte {
	for i := range results {
		text = results[i].AppendAnswer(text)
	}
	return text
}

// appendKingAnswers appends each answer with one store, by adding the columns and rows to the bytes of
// "A1\nA1\n". A call of AppendAnswer for each would be a tenth of a short case's time.
func appendKingAnswers(results []king.Result, text []byte) []byte {
	const (
		length   = len("A1\nA1\n")
		template = 0x0a_3141_0a_3141
	)
	at := len(text)
	text = slices.Grow(text, length*len(results)+8-length)
	for _, r := range results {
		squares := uint64(r.King) | uint64(r.Stone)<<24
		binary.LittleEndian.PutUint64(text[at:at+8], template+(squares|squares<<5)&0x0707_00_0707)
		at += length
	}
	return text[:at]
}

// mostGoes bounds a workload's game, in pieces times turns. The reference must play every case of a
// workload, and this many would take it about an hour.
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
