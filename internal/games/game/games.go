package game

import (
	"cmp"
	"context"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/catalog"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/gen"
	"github.com/boardbench/boardbench/internal/casefile"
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

// longGame is a number of goes that takes some milliseconds.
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
