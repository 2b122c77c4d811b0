package timed

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/gen"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/workload"
	"github.com/boardbench/boardbench/internal/hunt"
	"github.com/boardbench/boardbench/internal/hunt/guided"
	"github.com/boardbench/boardbench/internal/rules"
)

// A goal is slowest or gap, with the cases of one game that the search moves among.
type goal[C any] struct {
	hunt.Dimensions[C]
	engines []string // the engine to hurt and, for gap, the engine that it is held against

	space    guided.Space[C]
	shape    gen.Shape
	poolSize int // how many cases fill SIMD lanes and are too many for a branch predictor to learn
	// isShortened reports whether a case is less than the shape asks, which only a case in a batch may be.
	isShortened func(*C) bool
}

func (g *goal[C]) isGap() bool { return len(g.engines) == 2 }

// enginesOf returns the engines that the value of a goal names.
func enginesOf(name, value, reference string) ([]string, error) {
	engines := strings.Split(value, ",")
	switch {
	case name == "slowest" && len(engines) != 1:
		return nil, fmt.Errorf("slowest takes one engine, found %q; gap takes two", value)
	case name == "gap" && len(engines) != 2:
		return nil, fmt.Errorf("gap needs two engines, as in gap=auto,%s; found %q", reference, value)
	}
	return engines, nil
}

func forKing(g *game.King, request hunt.Request) (*goal[king.Case], error) {
	name, value, err := request.KingGoal(g)
	if err != nil {
		return nil, err
	}
	engines, err := enginesOf(name, value, g.ReferenceName)
	moves := cmp.Or(request.Moves, king.JudgeMaxMoves)
	return &goal[king.Case]{
		Dimensions: moveLists(moves),
		engines:    engines,
		space: guided.Space[king.Case]{
			Fresh: moveLists(moves).fresh, Mutate: mutateMoves, Vary: varyMoves, Shorten: shortenMoves,
			Append: g.AppendCase,
		},
		shape:       gen.Shape{Moves: moves},
		poolSize:    max(2, min(hunt.MaxBatch, workload.Unlearnable/moves)),
		isShortened: func(c *king.Case) bool { return len(c.Moves) < moves },
	}, err
}

// moveLists is the dimensions of king cases with up to that many moves.
type moveLists int

func (n moveLists) Fits(c *king.Case) error {
	if len(c.Moves) > int(n) {
		return fmt.Errorf("it does not fit this search: it needs --moves %d", len(c.Moves))
	}
	return nil
}

func (moveLists) Fit(*king.Case) {}

func (n moveLists) fresh(random *rules.Random) king.Case {
	c := king.Case{Moves: make([]king.Move, n)}
	placeKing(random, &c)
	randomise(random, c.Moves)
	return c
}

func placeKing(random *rules.Random, c *king.Case) {
	c.King = king.Square(random.Below(64))
	c.Stone = c.King ^ king.Square(1+random.Below(63))
}

func randomise(random *rules.Random, moves []king.Move) {
	for i := range moves {
		moves[i] = king.Move(random.Below(8))
	}
}

func mutateMoves(random *rules.Random, parent *king.Case) king.Case {
	c := parent.Clone()
	if len(c.Moves) == 0 {
		return c
	}
	// A stretch of any scale, since one move in a million changes no timing.
	rest := c.Moves[random.Below(len(c.Moves)):]
	stretch := rest[:1+random.Below(1+(len(rest)-1)>>random.Below(12))]
	switch random.Below(12) {
	case 0:
		placeKing(random, &c)
	case 1:
		rules.Symmetry(random.Below(rules.Symmetries)).Walk(&c)
	case 2, 3:
		copy(stretch, parent.Moves[random.Below(len(c.Moves)):])
	case 4: // the stretch repeats to the end
		for i := len(stretch); i < len(rest); i++ {
			rest[i] = rest[i-len(stretch)]
		}
	case 5: // the first few moves of the stretch repeat
		pattern := 1 + random.Below(8)
		for i := pattern; i < len(stretch); i++ {
			stretch[i] = stretch[i-pattern]
		}
	case 6: // new moves go in
		copy(rest[len(stretch):], rest)
		randomise(random, stretch)
	case 7: // the stretch goes to the end
		copy(rest, slices.Concat(rest[len(stretch):], stretch))
	default:
		randomise(random, stretch)
	}
	return c
}

// varyMoves swaps two moves in a row, which seldom changes where they lead, and may turn the board.
func varyMoves(random *rules.Random, original *king.Case) king.Case {
	c := original.Clone()
	if len(c.Moves) > 1 {
		slices.Reverse(c.Moves[random.Below(len(c.Moves)-1):][:2])
	}
	if random.OneIn(2) {
		rules.Symmetry(random.Below(rules.Symmetries)).Walk(&c)
	}
	return c
}

func shortenMoves(random *rules.Random, c *king.Case) king.Case {
	length := min(len(c.Moves), 1+random.Below(len(c.Moves))>>random.Below(8))
	return king.Case{King: c.King, Stone: c.Stone, Moves: c.Moves[:length]}
}

func forStack(g *game.Stack, request hunt.Request) (*goal[stack.Case], error) {
	name, value, err := request.StackGoal(g)
	if err != nil {
		return nil, err
	}
	boards, err := request.Boards()
	if err != nil {
		return nil, err
	}
	blank := &boards.Blank
	blank.Turns = cmp.Or(request.Turns, stack.JudgeTurns)
	if name == "slowest" {
		boards.Fewest = boards.Pieces // since the score is against ordinary cases of one size
	}
	const poolWork = workload.FullLanes * 12_000 // a full pool of the judge's longest games
	h := stackSpace{g.Rule, boards}
	engines, err := enginesOf(name, value, g.ReferenceName)
	return &goal[stack.Case]{
		Dimensions: boards,
		engines:    engines,
		space: guided.Space[stack.Case]{
			Fresh: h.freshOfAnyKind, Mutate: h.mutateWidely, Vary: h.vary, Append: g.AppendCase,
			// Mutation already finds games that end early.
			Shorten: func(_ *rules.Random, c *stack.Case) stack.Case { return *c },
		},
		shape:       gen.Shape{Size: blank.Size, Pieces: boards.Pieces, Stack: blank.Stack, Turns: blank.Turns},
		poolSize:    int(max(2, min(workload.FullLanes, poolWork/h.mostWork()))),
		isShortened: func(*stack.Case) bool { return false },
	}, err
}

// A stackSpace makes and mutates the cases of a stacking game.
type stackSpace struct {
	rule   stack.Rule
	boards *hunt.Boards
}

// mostWork returns about the most cells and goes in a case.
func (h stackSpace) mostWork() int64 {
	blank := &h.boards.Blank
	return int64(len(blank.Cells)) + int64(h.boards.Pieces)*min(blank.Turns, math.MaxInt32)
}

func (h stackSpace) freshOfAnyKind(random *rules.Random) (c stack.Case) {
	h.boards.Fresh(random, &c)
	for random.OneIn(2) {
		h.editWidely(random, &c)
	}
	return c
}

// mutateWidely adds larger edits to those of the exact goals: an unknown engine may
// stumble over something that no number of single cells is likely to spell out.
func (h stackSpace) mutateWidely(random *rules.Random, parent *stack.Case) (child stack.Case) {
	if random.OneIn(3) {
		h.boards.Copy(parent, &child)
		h.editWidely(random, &child)
	} else {
		h.boards.Mutate(random, parent, &child)
	}
	return child
}

func (h stackSpace) editWidely(random *rules.Random, c *stack.Case) {
	piece, other := &c.Pieces[random.Below(len(c.Pieces))], c.Pieces[random.Below(len(c.Pieces))]
	colour := stack.Colour(random.Below(3))
	switch random.Below(11) {
	case 0: // a rectangle, often a line
		rows, cols := 1+random.Below(c.Size)>>random.Below(4), 1+random.Below(c.Size)>>random.Below(4)
		top, left := random.Below(c.Size-rows+1), random.Below(c.Size-cols+1)
		for row := range rows {
			copy(c.Cells[(top+row)*c.Size+left:], slices.Repeat([]stack.Colour{colour}, cols))
		}
	case 1: // cells all over the board
		oneIn := 1 << random.Below(6)
		for cell := range c.Cells {
			if random.OneIn(oneIn) {
				c.Cells[cell] = colour
			}
		}
	case 2: // the cell ahead of a piece
		ahead, ok := stepFrom(c, *piece, piece.Dir)
		if ok {
			c.Cells[int(ahead.Row)*c.Size+int(ahead.Col)] = colour
		}
	case 3:
		piece.Dir = other.Dir
	case 4:
		rules.Symmetry(random.Below(rules.Symmetries)).Board(c)
	case 5, 6, 7:
		copySurroundings(random, c, other)
	default: // a piece steps aside, or goes next to another
		if random.OneIn(3) {
			other = *piece
		}
		beside, ok := stepFrom(c, other, stack.Direction(random.Below(4)))
		if ok && hunt.IsVacant(c, beside) {
			piece.Row, piece.Col = beside.Row, beside.Col
		}
	}
}

// copySurroundings copies a rectangle round a piece to another place, and takes pieces from
// elsewhere to copy those in it. Whatever happens in a corner of the board may then happen twice.
func copySurroundings(random *rules.Random, c *stack.Case, centre stack.Piece) {
	reach := func() int { return 1 + random.Below(4) }
	row, col := int(centre.Row), int(centre.Col)
	board, from := image.Rect(0, 0, c.Size, c.Size), image.Rect(col-reach(), row-reach(), col+1+reach(), row+1+reach())
	shift := image.Pt(random.Below(c.Size)-col, random.Below(c.Size)-row)
	before, to := c.Clone(), from.Add(shift).Intersect(board)
	for y := to.Min.Y; y < to.Max.Y; y++ {
		for x := to.Min.X; x < to.Max.X; x++ {
			source := image.Pt(x, y).Sub(shift)
			c.Cells[y*c.Size+x] = stack.Blue // as the edge is
			if source.In(board) {
				c.Cells[y*c.Size+x] = before.Cells[source.Y*c.Size+source.X]
			}
		}
	}
	place := func(p stack.Piece) image.Point { return image.Pt(int(p.Col), int(p.Row)) }
	var spare []int
	for i, p := range c.Pieces {
		if !place(p).In(from) {
			spare = append(spare, i)
		}
	}
	for _, p := range before.Pieces {
		target := place(p).Add(shift)
		p.Row, p.Col = uint16(target.Y), uint16(target.X)
		if target.In(to) && len(spare) > 0 && hunt.IsVacant(c, p) {
			c.Pieces[spare[0]], spare = p, spare[1:]
		}
	}
}

func stepFrom(c *stack.Case, p stack.Piece, dir stack.Direction) (_ stack.Piece, onBoard bool) {
	rows, cols := dir.Step()
	p.Row, p.Col = p.Row+uint16(rows), p.Col+uint16(cols)
	return p, int(max(p.Row, p.Col)) < c.Size
}

// vary turns the board, or repaints cells that no move looks at. An engine may care about either.
func (h stackSpace) vary(random *rules.Random, original *stack.Case) stack.Case {
	const quickToPlay = 1 << 22
	c := original.Clone()
	if random.OneIn(4) || h.mostWork() > quickToPlay {
		rules.Symmetry(random.Below(rules.Symmetries)).Board(&c)
		return c
	}
	oneIn := 1 << random.Below(5)
	for cell, used := range rules.CellsInUse(h.rule, &c) {
		if !used && random.OneIn(oneIn) {
			c.Cells[cell] = stack.Colour(random.Below(3))
		}
	}
	return c
}
