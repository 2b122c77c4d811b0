package gen

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/rules"
)

// A walker makes the cases of a family of the king game.
type walker struct {
	// allowed says where a case may start.
	allowed func(position) bool
	// draw fills moves, going on from a position, and returns the position after them if later moves
	// depend on it. It takes a random word for every 16 moves, so a case comes out the same whether
	// it is drawn whole or in pieces of any multiple of 16.
	draw func(from position, random *rules.Random, moves []king.Move) position
	// length, unless it is nil, gives the moves of a case from those of the shape, the case's index
	// and a random number.
	length func(moves, index, random int) int
}

// family returns f with the walker's Fill and Write.
func (w walker) family(f Family[king.Case]) Family[king.Case] {
	f.Fill = w.fill
	f.Write = w.write
	return f
}

// begin seeds random for a case, and returns where the case starts and how many moves it has.
func (w walker) begin(shape Shape, seed uint64, index int, random *rules.Random) (start position, moves int) {
	moves = shape.Moves
	if w.length != nil {
		apart := caseSource(^seed, index)
		moves = w.length(moves, index, apart.Below(king.MaxMoves))
	}
	*random = caseSource(seed, index)
	return anyPosition(random, w.allowed), moves
}

func (w walker) fill(ctx context.Context, shape Shape, seed uint64, first int, cases []king.Case) error {
	if err := checkMoves(shape); err != nil {
		return err
	}
	var random rules.Random
	for i := range cases {
		if err := ctx.Err(); err != nil {
			return err
		}
		start, moves := w.begin(shape, seed, first+i, &random)
		cases[i] = king.Case{King: start.king, Stone: start.stone, Moves: resized(cases[i].Moves, moves)}
		w.draw(start, &random, cases[i].Moves)
	}
	return nil
}

func (w walker) write(out io.Writer, shape Shape, seed uint64, index int) error {
	const piece = 1 << 16
	if err := checkMoves(shape); err != nil {
		return err
	}
	var random rules.Random
	at, left := w.begin(shape, seed, index, &random)
	_, err := fmt.Fprintf(out, "%s %s %d\n", at.king, at.stone, left)
	var text []byte
	for moves := make([]king.Move, piece); left > 0 && err == nil; left -= piece {
		moves = moves[:min(left, piece)]
		at = w.draw(at, &random, moves)
		text = casefile.AppendMoves(text[:0], moves)
		_, err = out.Write(text)
	}
	return err
}

func randomMoves() Family[king.Case] {
	return anyWalk().family(Family[king.Case]{
		Name:  "random",
		About: "Uniform squares and moves. In a long case the stone soon lies in a corner for good",
		Shape: Shape{Moves: king.JudgeMaxMoves},
	})
}

// anyWalk makes uniform moves from a uniform position.
func anyWalk() walker { return walker{allowed: func(position) bool { return true }, draw: drawAny} }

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
	besideFreeStone := func(p position) bool { return !onEdge(p.stone) && p.apart() == 1 }
	return walksWithin(besideFreeStone, isPush).family(Family[king.Case]{
		Name: "pushy",
		About: "The king stays beside the stone and keeps it off the edge; " +
			"about one move in three is a push, at random",
		Shape: Shape{Moves: king.JudgeMaxMoves},
	})
}

func walls() Family[king.Case] {
	kingOnEdge := func(p position) bool { return onEdge(p.king) && !onEdge(p.stone) }
	return walksWithin(kingOnEdge, isBlocked).family(Family[king.Case]{
		Name:  "walls",
		About: "The king stays on the edge, and half of the moves are blocked, at random",
		Shape: Shape{Moves: king.JudgeMaxMoves},
	})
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
func walksWithin(allowed func(position) bool, event func(from, to position) bool) walker {
	table := sync.OnceValue(func() *walkTable { return newWalkTable(allowed, event) })
	return walker{allowed: allowed, draw: func(from position, random *rules.Random, moves []king.Move) position {
		return table().walk(from, random, moves)
	}}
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
