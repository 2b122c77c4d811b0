package replay

import (
	"fmt"
	"strings"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/judge/faults"
	"github.com/boardbench/boardbench/internal/rules"
)

// King returns the replays of the king game.
func King() Game[king.Case] {
	return Game[king.Case]{Faults: faults.King(), start: func(c *king.Case, mistakes []*faults.Fault) player {
		p := new(kingPlayer)
		p.Start(c, mistakes...)
		return p
	}}
}

type kingPlayer struct{ faults.KingPlay }

func (p *kingPlayer) next() bool     { return p.PlayMove() }
func (p *kingPlayer) turn() int64    { return int64(p.Turn) }
func (*kingPlayer) turnIsOver() bool { return true }
func (*kingPlayer) stopped() bool    { return false }
func (p *kingPlayer) answer() string { return p.Answer() }

func (*kingPlayer) board() board {
	return board{
		Size: 8, Rows: strings.Split("87654321", ""), Columns: strings.Split("ABCDEFGH", ""),
		Pieces: []string{"K", "S"}, Unit: "move",
	}
}

func onScreen(at rules.Point) point { return point{7 - at.Row, at.Col} }

func (p *kingPlayer) position() []spot {
	spots := []spot{{onScreen(p.Now.King), faceless, 0}, {onScreen(p.Now.Stone), faceless, 0}}
	if p.Now.King == p.Now.Stone {
		spots[0].level = 1
	}
	return spots
}

func (p *kingPlayer) appendLine(text []byte) []byte {
	outcome := [...]string{
		rules.Walked: "step", rules.Pushed: "push",
		rules.KingBlocked: "king-blocked", rules.StoneBlocked: "stone-blocked",
	}[p.Outcome]
	return fmt.Appendf(text, "move=%d dir=%s from=%s to=%s stone=%s result=%s\n",
		p.Turn, p.Move, p.Before.King, p.Now.King, p.Now.Stone, outcome)
}

func (p *kingPlayer) explain() explanation {
	e := explanation{what: fmt.Sprintf("%s: the king %s and the stone %s.",
		p.Move, journey(p.Before.King, p.Now.King), journey(p.Before.Stone, p.Now.Stone))}
	switch p.Outcome {
	case rules.Walked:
		e.rule = "The king steps one square. The stone moves only when the king steps onto it."
	case rules.Pushed:
		e.rule = "A king that steps onto the stone pushes it one square the same way."
	case rules.KingBlocked:
		e.rule = "The king would leave the board, so the whole move is skipped: a diagonal never slides along the edge."
		e.walls = []point{onScreen(p.Unbounded().King)}
	case rules.StoneBlocked:
		e.rule = "The stone would be pushed off the board, so the whole move is skipped, for the king too."
		e.walls = []point{onScreen(p.Unbounded().Stone)}
	}
	return e
}

func journey(from, to rules.Point) string {
	if from == to {
		return "stays on " + from.String()
	}
	return "moves from " + from.String() + " to " + to.String()
}
