package gen

import (
	"context"
	"fmt"
	"slices"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/catalog"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

// A palette is the chance, out of 65,536, that a cell is blue, and that it is red.
type palette struct{ blue, red uint32 }

const certain = 1 << 16

func uniform() palette { return palette{blue: certain / 3, red: certain / 3} }

func randomBoards() Family[stack.Case] {
	return Family[stack.Case]{
		Name:  "random",
		About: "Uniform colours, cells and directions. Most games fall into a short cycle and the rest end early",
		Shape: judgeShape(),
		Fill:  fillEach(checkBoard, uniform().board),
	}
}

// board makes a case with the palette's colours and pieces anywhere.
func (p palette) board(shape Shape, random *rules.Random, c *stack.Case) {
	shapeBoard(shape, c)
	p.paint(random, c.Cells)
	scatter(random, c)
}

func (p palette) paint(random *rules.Random, cells []stack.Colour) {
	var bits uint64
	for i := range cells {
		if i%4 == 0 {
			bits = random.Uint64()
		}
		// Sign bits stand in for comparisons, which no processor could predict.
		draw := uint32(uint16(bits))
		cells[i] = stack.Colour((draw-p.blue)>>31 + (draw-p.blue-p.red)>>31)
		bits >>= 16
	}
}

// scatter puts the pieces on distinct random cells, facing any way.
func scatter(random *rules.Random, c *stack.Case) {
	const taken = 1 << 7 // a mark on the cell's colour, removed below
	for i := 0; i < len(c.Pieces); {
		row, col := random.Below(c.Size), random.Below(c.Size)
		cell := &c.Cells[row*c.Size+col]
		if *cell&taken == 0 {
			*cell |= taken
			c.Pieces[i] = stack.Piece{Row: uint16(row), Col: uint16(col), Dir: stack.Direction(random.Below(4))}
			i++
		}
	}
	for _, p := range c.Pieces {
		c.Cells[int(p.Row)*c.Size+int(p.Col)] &^= taken
	}
}

// turnAtRandom applies one of the board's symmetries.
func turnAtRandom(random *rules.Random, c *stack.Case) {
	rules.Symmetry(random.Below(rules.Symmetries)).Board(c)
}

const (
	// filterBatch is how many small candidates go to the engine at once. Few last
	// long, so it takes this many to keep its lanes busy.
	filterBatch = 2048
	// The candidates in a batch for any one case.
	fewestEach, mostEach = 4, 64
	// filterEffort bounds the cells painted and the goes played in search of one case.
	filterEffort = 1 << 27
)

func endless(rule stack.Rule) Family[stack.Case] {
	const blue = certain * 14 / 100
	return Family[stack.Case]{
		Name: "endless",
		About: "Games that reach their last turn with no stack and no repeated position, " +
			"so that watching for a repeat of the whole saves nothing",
		Shape: judgeShape(),
		Fill:  firstEndless(rule, palette{blue: blue, red: (certain - blue) / 2}.board),
	}
}

// fastest returns the engine that picks the fastest one for each case. Every
// engine gives the same results, so the choice never shows in a case.
func fastest(rule stack.Rule) engines.Engine[stack.Case, stack.Result] {
	specs := catalog.NewGame2()
	if rule == stack.BottomMoves {
		specs = catalog.NewGame()
	}
	isAuto := func(s engines.Spec[stack.Case, stack.Result]) bool { return s.Name == "auto" }
	return specs[slices.IndexFunc(specs, isAuto)].New()
}

// firstEndless makes a Fill whose every case is the first of its candidates that
// neither ends nor repeats a position.
func firstEndless(rule stack.Rule, candidate func(Shape, *rules.Random, *stack.Case)) fill[stack.Case] {
	return func(ctx context.Context, shape Shape, seed uint64, first int, cases []stack.Case) error {
		if err := checkBoard(shape); err != nil {
			return err
		}
		most := int64(8 * filterEffort / shape.Pieces)
		if shape.Turns > most {
			return fmt.Errorf("each case is played to prove that it is endless: "+
				"with %d pieces, ask for at most %d turns", shape.Pieces, most)
		}
		s := endlessFilter{shape: shape, candidate: candidate, engine: fastest(rule), player: rules.NewPlayer(rule)}
		return s.fill(ctx, seed, first, cases)
	}
}

type endlessFilter struct {
	shape     Shape
	candidate func(Shape, *rules.Random, *stack.Case)
	engine    engines.Engine[stack.Case, stack.Result]
	player    *rules.Player
}

// A pendingCase is a case that is still to be found.
type pendingCase struct {
	into   *stack.Case
	random rules.Random
	effort int64
}

func (s *endlessFilter) fill(ctx context.Context, seed uint64, first int, cases []stack.Case) error {
	cost := int64(s.shape.Size*s.shape.Size) + int64(s.shape.Pieces)*s.shape.Turns
	batch := int(max(1, min(filterBatch, mostEach*int64(len(cases)), filterEffort/4/cost)))
	candidates, results := make([]stack.Case, batch), make([]stack.Result, batch)

	var open []pendingCase
	for next := 0; next < len(cases) || len(open) > 0; {
		// Until one case is found, no other is tried: the shape may be impossible.
		wanted := 1
		if next > len(open) {
			wanted = max(1, batch/fewestEach)
		}
		for ; next < len(cases) && len(open) < wanted; next++ {
			open = append(open, pendingCase{into: &cases[next], random: caseSource(seed, first+next)})
		}
		each := min(mostEach, batch/len(open))
		count := each * len(open)
		for i := range count {
			s.candidate(s.shape, &open[i/each].random, &candidates[i])
		}
		if err := s.engine.Run(ctx, candidates[:count], results[:count]); err != nil {
			return err
		}
		unfilled := open[:0]
		for i := range open {
			filled, err := s.offer(ctx, &open[i], candidates[i*each:][:each], results[i*each:])
			if err != nil {
				return err
			}
			if !filled {
				unfilled = append(unfilled, open[i])
			}
		}
		open = unfilled
	}
	return nil
}

// offer fills v with the first endless candidate, if there is one.
func (s *endlessFilter) offer(ctx context.Context, v *pendingCase,
	candidates []stack.Case, results []stack.Result,
) (bool, error) {
	for i := range candidates {
		c, played := &candidates[i], results[i].Turn
		if played == stack.NoStack {
			var err error
			played, err = s.player.FirstVisit(ctx, c, &results[i])
			if err != nil {
				return false, err
			}
			if played == c.Turns {
				shapeBoard(s.shape, v.into)
				copy(v.into.Cells, c.Cells)
				copy(v.into.Pieces, c.Pieces)
				return true, nil
			}
		}
		const overhead = 1000 // of any candidate, however small
		v.effort += overhead + int64(len(c.Cells)) + played*int64(len(c.Pieces))
		if v.effort > filterEffort {
			return false, fmt.Errorf("found no %dx%[1]d board on which %d pieces play %d turns "+
				"without a stack of %d or a repeat: try a larger size, a higher stack or fewer turns",
				c.Size, len(c.Pieces), c.Turns, c.Stack)
		}
	}
	return false, nil
}
