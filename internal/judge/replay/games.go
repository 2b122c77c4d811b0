package replay

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/judge/faults"
	"github.com/boardbench/boardbench/internal/rules"
)

// Stack returns the replays of the stacking game that has the given rule.
func Stack(rule stack.Rule) Game[stack.Case] {
	return Game[stack.Case]{Faults: faults.Stack(rule), start: func(c *stack.Case, mistakes []*faults.Fault) player {
		p := new(stackPlayer)
		p.Start(rule, c, mistakes...)
		return p
	}}
}

type stackPlayer struct{ faults.StackPlay }

func (p *stackPlayer) next() bool       { return p.PlayMove() }
func (p *stackPlayer) turn() int64      { return p.Turn }
func (p *stackPlayer) turnIsOver() bool { return p.TurnIsOver() || p.Ends }
func (p *stackPlayer) stopped() bool    { return p.Ends }
func (p *stackPlayer) answer() string   { return strconv.FormatInt(p.Answer(), 10) }

func (p *stackPlayer) board() board {
	lines, pieces := countTo(p.Size()), countTo(len(p.Order))
	return board{Size: p.Size(), Cells: p.Case.Cells, Rows: lines, Columns: lines, Pieces: pieces, Unit: "turn"}
}

func countTo(n int) []string {
	numbers := make([]string, n)
	for i := range numbers {
		numbers[i] = strconv.Itoa(i + 1)
	}
	return numbers
}

func (p *stackPlayer) position() (spots []spot) {
	for piece := range int32(len(p.Order)) {
		spots = append(spots, spot{p.point(p.Cell(piece)), int(p.Facing(piece)), p.Level(piece)})
	}
	return spots
}

func (p *stackPlayer) point(cell rules.Cell) point {
	row, col := p.RowCol(cell)
	return point{row, col}
}

func (p *stackPlayer) name(cell rules.Cell) string {
	row, col := p.RowCol(cell)
	return strconv.Itoa(row+1) + "," + strconv.Itoa(col+1)
}

// wall names what stops a piece at a cell.
func (p *stackPlayer) wall(cell rules.Cell, blue, edge string) string {
	if p.OnBoard(cell) {
		return blue
	}
	return edge
}

func (p *stackPlayer) carried() []int32 {
	if !p.Leaves() {
		return nil
	}
	return p.Riders()
}

func (p *stackPlayer) reversed() bool { return p.Move.Reverse && len(p.Load) > 1 }

func (p *stackPlayer) appendLine(text []byte) []byte {
	m := p.Move
	if m.Outcome == rules.Buried {
		return text
	}
	bounce, reversed := "no", "no"
	if p.Turned() {
		bounce = p.wall(p.Ahead(), "blue", "edge")
	}
	if m.Outcome == rules.Blocked {
		bounce += "," + p.wall(p.Behind(), "blue", "edge")
	}
	if p.reversed() {
		reversed = "yes"
	}
	carried, pile := list(p.carried(), ","), list(p.Pile(m.To), ",")
	return fmt.Appendf(text, "turn=%d piece=%d from=%s to=%s dir=%d carried=%s bounce=%s reversed=%s stack=%s\n",
		p.Turn, m.Mover+1, p.name(m.From), p.name(m.To), p.Facing(m.Mover)+1, carried, bounce, reversed, pile)
}

func list(pieces []int32, separator string) string {
	if len(pieces) == 0 {
		return "-"
	}
	numbers := make([]string, len(pieces))
	for i, piece := range pieces {
		numbers[i] = strconv.Itoa(int(piece) + 1)
	}
	return strings.Join(numbers, separator)
}

// mostNamed is the most pieces that a sentence names one by one: all those of a judge's game.
const mostNamed = stack.JudgeMaxPieces

// inWords names some pieces, as in "piece 2", "pieces 2, 5 and 3" or "28 pieces".
func inWords(pieces []int32) string {
	last := len(pieces) - 1
	switch {
	case len(pieces) <= 1:
		return "piece " + list(pieces, "")
	case len(pieces) > mostNamed:
		return fmt.Sprintf("%d pieces", len(pieces))
	}
	return "pieces " + list(pieces[:last], ", ") + " and " + list(pieces[last:], "")
}

func describePile(pile []int32) string {
	if len(pile) > mostNamed {
		return fmt.Sprintf(" The stack there has %d pieces, with %d at the bottom and %d on top.",
			len(pile), pile[0]+1, pile[len(pile)-1]+1)
	}
	return " From the bottom, the stack there is " + list(pile, ", ") + "."
}

func (p *stackPlayer) explain() explanation {
	e := explanation{mover: int(p.Move.Mover), what: p.what(), rule: strings.Join(p.rulesAtWork(), " ")}
	if p.Turned() {
		e.walls = append(e.walls, p.point(p.Ahead()))
	}
	if p.Move.Outcome == rules.Blocked {
		e.walls = append(e.walls, p.point(p.Behind()))
	}
	return e
}

// what tells the latest go as it went, whether or not that was by the rules.
func (p *stackPlayer) what() string {
	m := p.Move
	words := fmt.Sprintf("Piece %d ", m.Mover+1)
	facing := [4]string{"right", "left", "up", "down"}[p.Facing(m.Mover)]
	ahead := p.wall(p.Ahead(), "blue", "the edge")
	switch m.Outcome {
	case rules.Buried:
		return words + fmt.Sprintf("does not move. It stays on (%s), facing %s.", p.name(m.From), facing)
	case rules.Blocked:
		words += fmt.Sprintf("has %s ahead and %s behind, and ", ahead, p.wall(p.Behind(), "blue", "the edge"))
	case rules.Bounced:
		words += "meets " + ahead + ", and "
	case rules.Stepped:
	}
	if !p.Leaves() {
		return words + fmt.Sprintf("stays on (%s), facing %s.", p.name(m.From), facing)
	}
	colour := [3]string{"white", "red", "blue"}[p.Colour(m.To)]
	words += fmt.Sprintf("moves from (%s) to %s (%s)", p.name(m.From), colour, p.name(m.To))
	if m.Load > 1 {
		words += ", carrying " + inWords(p.carried())
	}
	words += "."
	if p.Facing(m.Mover) != m.Faced || p.Turned() {
		words += " It now faces " + facing + "."
	}
	if p.Height(m.To) > 1 {
		words += describePile(p.Pile(m.To))
	}
	return words
}

func (p *stackPlayer) rulesAtWork() (sentences []string) {
	m := p.Move
	say := func(applies bool, sentence string) {
		if applies {
			sentences = append(sentences, sentence)
		}
	}
	loaded, residents := len(p.Load) > 1, p.Leaves() && p.Height(m.To) > len(p.Load)
	say(m.Outcome == rules.Buried, "Only the bottom piece of a stack moves; the others do not even turn.")
	say(m.Outcome == rules.Blocked, "Blocked on both sides, a piece turns round once and stays. "+
		"It keeps the new direction, and nothing is reordered.")
	say(m.Outcome == rules.Bounced, "At blue or the edge, the mover alone turns round and tries that way once.")
	say(p.Leaves() && p.Height(m.From) > 0, "A piece in mid-stack moves too, and leaves those below it behind.")
	say(p.reversed() && !residents, "Red reverses the load.")
	say(p.reversed() && residents, "Red reverses the load, which then goes on top; what was there keeps its order.")
	say(!m.Reverse && loaded, "A mover carries all that is above it, and white keeps their order.")
	say(m.Reverse && !loaded, "Red reverses the load, which changes nothing for a single piece.")
	say(residents && !p.reversed(), "What arrives goes on top.")
	say(len(sentences) == 0, "A piece steps one cell the way it faces.")
	say(p.Ends, fmt.Sprintf("The game ends at the move that leaves %d or more pieces on a cell, even in mid-turn.",
		p.Case.Stack))
	say(p.Ends && p.Turn == p.Case.Turns, fmt.Sprintf("Turn %d still counts.", p.Turn))
	say(p.Over() && !p.Ends,
		fmt.Sprintf("Turn %d is over and no stack of %d has formed, so the answer is -1.", p.Turn, p.Case.Stack))
	return sentences
}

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
