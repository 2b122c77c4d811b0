package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

// steps cuts the cases of a game short. A step is the least that an engine can be told to play.
type steps[C any] struct {
	count    func(c *C) int64
	prefix   func(c *C, steps int64) C
	describe func(c *C, step int64, after *fault) string
}

func kingSteps() steps[king.Case] {
	return steps[king.Case]{
		count: func(c *king.Case) int64 { return int64(len(c.Moves)) },
		prefix: func(c *king.Case, moves int64) king.Case {
			return king.Case{King: c.King, Stone: c.Stone, Moves: c.Moves[:min(int(moves), len(c.Moves))]}
		},
		describe: describeKingMove,
	}
}

func describeKingMove(c *king.Case, move int64, after *fault) string {
	if move == 0 {
		return "It is wrong before any move."
	}
	before := rules.KingAtStart(c)
	for _, m := range c.Moves[:move-1] {
		before, _ = before.Plan(rules.StepOf(m))
	}
	_, outcome := before.Plan(rules.StepOf(c.Moves[move-1]))
	what := map[rules.KingOutcome]string{
		rules.Walked:       "the king should move alone",
		rules.Pushed:       "the king should push the stone",
		rules.KingBlocked:  "nothing should move, as the king would leave the board",
		rules.StoneBlocked: "nothing should move, as the stone would leave the board",
	}[outcome]
	return fmt.Sprintf("It first diverges at move %d, %v, with the king on %v and the stone on %v: %s. "+
		"It gives %q, not %q.",
		move, c.Moves[move-1], before.King, before.Stone, what, oneLine(after.got), oneLine(after.want))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func stackSteps(rule stack.Rule) steps[stack.Case] {
	return steps[stack.Case]{
		count: func(c *stack.Case) int64 { return c.Turns },
		prefix: func(c *stack.Case, turns int64) stack.Case {
			short := *c
			short.Turns = turns
			return short
		},
		describe: func(c *stack.Case, turn int64, after *fault) string { return describeTurn(rule, c, turn, after) },
	}
}

// describeTurn names the turn's first move that handles a piece which the engine then has in the
// wrong place. An engine shows its state only between turns, so nothing finer can be seen.
func describeTurn(rule stack.Rule, c *stack.Case, turn int64, after *fault) string {
	want, got := strings.Split(after.want, "\n"), strings.Split(after.got, "\n")
	if len(got) != len(want) {
		return fmt.Sprintf("It first diverges in turn %d, after which it gives %.200q.", turn, oneLine(after.got))
	}
	isMisplaced := func(piece int32) bool { return want[piece+1] != got[piece+1] } // the answer is line 0
	var g rules.Stack
	g.Reset(rule, c)
	for g.PlayMove() && g.Turn <= turn {
		m := g.Move
		if g.Turn < turn || m.Outcome == rules.Buried {
			continue
		}
		pile := g.AppendPile(nil, m.To)
		handled := append([]int32{m.Mover}, pile[len(pile)-m.Load:]...)
		if i := slices.IndexFunc(handled, isMisplaced); i >= 0 {
			piece := handled[i] + 1
			const text = "It first diverges in turn %d, at the move of piece %d or after it: %s. " +
				"After that turn piece %d is at %q (row, column, direction, level), not %q."
			return fmt.Sprintf(text, turn, m.Mover+1, describeMove(&g), piece, got[piece], want[piece])
		}
	}
	return fmt.Sprintf("It first diverges in turn %d, after which it gives %.200q, not %.200q.",
		turn, oneLine(after.got), oneLine(after.want))
}

func describeMove(g *rules.Stack) string {
	m := g.Move
	row, col := g.RowCol(m.To)
	if m.Outcome == rules.Blocked {
		return fmt.Sprintf("it should turn round and stay on row %d, column %d", row+1, col+1)
	}
	verb, colour := "move", "white"
	if m.Outcome == rules.Bounced {
		verb = "turn round and move"
	}
	if g.Colour(m.To) == stack.Red {
		colour = "red"
	}
	return fmt.Sprintf("it should %s a load of %d to the %s cell at row %d, column %d",
		verb, m.Load, colour, row+1, col+1)
}
