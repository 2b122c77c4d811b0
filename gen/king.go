package gen

import (
	"sync"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/rules"
)

func randomMoves() Family[king.Case] {
	return Family[king.Case]{
		Name:  "random",
		About: "Uniform squares and moves. In a long case the stone soon lies in a corner for good",
		Shape: Shape{Moves: king.JudgeMaxMoves},
		Fill:  fillMoves(func(position) bool { return true }, drawAny),
	}
}

func drawAny(from position, random *rules.Random, moves []king.Move) position {
	var bits uint64
	for i := range moves {
		if i%16 == 0 {
			bits = random.Uint64()
		}
		moves[i] = king.Move(bits & 7)
		bits >>= 4
	}
	return from
}

func pushy() Family[king.Case] {
	return Family[king.Case]{
		Name: "pushy",
		About: "The king stays beside the stone and keeps it off the edge; " +
			"about one move in three is a push, at random",
		Shape: Shape{Moves: king.JudgeMaxMoves},
		Fill:  walksWithin(func(p position) bool { return !onEdge(p.stone) && p.apart() == 1 }, isPush),
	}
}

func walls() Family[king.Case] {
	return Family[king.Case]{
		Name:  "walls",
		About: "The king stays on the edge, and half of the moves are blocked, at random",
		Shape: Shape{Moves: king.JudgeMaxMoves},
		Fill:  walksWithin(func(p position) bool { return onEdge(p.king) && !onEdge(p.stone) }, isBlocked),
	}
}

func isPush(from, to position) bool    { return to.stone != from.stone }
func isBlocked(from, to position) bool { return to == from }

type position struct{ king, stone king.Square }

func (p position) index() int { return int(p.king)<<6 | int(p.stone) }

func positionAt(index int) position {
	return position{king.Square(index >> 6), king.Square(index & 63)}
}

// apart returns the distance in king's moves.
func (p position) apart() int {
	cols, rows := p.king.Col()-p.stone.Col(), p.king.Row()-p.stone.Row()
	return max(cols, -cols, rows, -rows)
}

func (p position) after(m king.Move) position {
	next, _ := rules.King{King: rules.PointOf(p.king), Stone: rules.PointOf(p.stone)}.Plan(rules.StepOf(m))
	return position{king.At(next.King.Col, next.King.Row), king.At(next.Stone.Col, next.Stone.Row)}
}

func onEdge(s king.Square) bool { return s.Col()%7 == 0 || s.Row()%7 == 0 }

func anyPosition(random *rules.Random, allowed func(position) bool) position {
	for {
		p := positionAt(random.Below(positions))
		if p.king != p.stone && allowed(p) {
			return p
		}
	}
}

const (
	positions = 64 * 64
	choices   = 16 // in each position, picked by four random bits
)

// A walkTable holds, for each position and choice, the next position's index
// times choices, plus the move that leads there.
type walkTable [positions * choices]uint16

// walksWithin makes random walks that never leave the allowed positions.
// Wherever the event can happen, a coin decides whether it does.
func walksWithin(allowed func(position) bool, event func(from, to position) bool) fill[king.Case] {
	table := sync.OnceValue(func() *walkTable { return newWalkTable(allowed, event) })
	return fillMoves(allowed, func(from position, random *rules.Random, moves []king.Move) position {
		return table().walk(from, random, moves)
	})
}

func newWalkTable(allowed func(position) bool, event func(from, to position) bool) *walkTable {
	table := new(walkTable)
	for index := range positions {
		from := positionAt(index)
		if !allowed(from) {
			continue
		}
		var with, without []uint16
		for m := range king.LB + 1 {
			to := from.after(m)
			switch entry := uint16(to.index()*choices) | uint16(m); {
			case !allowed(to):
			case event(from, to):
				with = append(with, entry)
			default:
				without = append(without, entry)
			}
		}
		for choice := range choices {
			side := without
			if len(without) == 0 || len(with) > 0 && choice%2 == 0 {
				side = with
			}
			if len(side) > 0 {
				table[index*choices+choice] = side[(index+choice/2)%len(side)]
			}
		}
	}
	return table
}

func (s *walkTable) walk(start position, random *rules.Random, moves []king.Move) position {
	entry := uint16(start.index() * choices)
	var bits uint64
	for i := range moves {
		if i%16 == 0 {
			bits = random.Uint64()
		}
		entry = s[entry&^(choices-1)|uint16(bits%choices)]
		moves[i] = king.Move(entry & 7)
		bits /= choices
	}
	return positionAt(int(entry / choices))
}
