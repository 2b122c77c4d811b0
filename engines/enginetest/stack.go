package enginetest

import (
	"math/rand/v2"
	"slices"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/queue"
	"github.com/boardbench/boardbench/internal/rules"
)

type stackingSuite = suite[stack.Case, stack.Result]

func buildStackingSuite(rule stack.Rule) *stackingSuite {
	reference := queue.Spec(rule).New()
	random := rand.New(rand.NewPCG(17780, uint64(rule)))
	cases := slices.Concat(
		judgeCases(random), lateFinishes(rule), oddLimits(random, reference), oddSizes(random), tallStacks(random))
	return &stackingSuite{
		reference:   queue.Spec(rule).Name,
		samples:     solveAll(reference, cases),
		longRuns:    stackingLongRuns,
		judgeLimits: (*stack.Case).WithinJudgeLimits,
		copyCase: func(dst, src *stack.Case) {
			cells, pieces := append(dst.Cells[:0], src.Cells...), append(dst.Pieces[:0], src.Pieces...)
			*dst = *src
			dst.Cells, dst.Pieces = cells, pieces
		},
		sameCase: func(a, b *stack.Case) bool {
			return a.Size == b.Size && a.Stack == b.Stack && a.Turns == b.Turns &&
				slices.Equal(a.Cells, b.Cells) && slices.Equal(a.Pieces, b.Pieces)
		},
		sameResult: (*stack.Result).Equal,
		soil:       soilStackResult,
		caseText:   (*stack.Case).Append,
		resultText: func(r *stack.Result) string { return string(r.AppendState(r.AppendAnswer(nil))) },
	}
}

// soilStackResult leaves r with no memory, too little, too much or what it had.
func soilStackResult(r *stack.Result, kind int) {
	switch kind % 4 {
	case 0:
		r.Pieces = nil
	case 1:
		r.Pieces = make([]stack.Placed, kind%23)
	}
	r.Turn = 77_777
	all := r.Pieces[:cap(r.Pieces)]
	for i := range all {
		all[i] = stack.Placed{Piece: stack.Piece{Row: 0xffff, Col: 0xffff, Dir: 0xff}, Level: -7}
	}
}

// A palette gives the percentages of red and of blue cells.
type palette struct{ red, blue int }

// palettes cover games that end at once, that fall into a short cycle (a third
// of the cells blue), that wander for all their turns (a seventh), and the extremes.
var palettes = []palette{
	{33, 33}, {33, 33}, {43, 14}, {43, 14}, {43, 14}, {50, 0}, {0, 0}, {100, 0}, {0, 20}, {15, 70}, {0, 100},
}

func anyPalette(random *rand.Rand) palette { return palettes[random.IntN(len(palettes))] }

// whiteBoard returns an empty board with the judge's height.
func whiteBoard(size int, turns int64) stack.Case {
	return stack.Case{Size: size, Cells: make([]stack.Colour, size*size), Stack: stack.JudgeStack, Turns: turns}
}

func randomCase(random *rand.Rand, size, pieces int, colours palette) stack.Case {
	c := whiteBoard(size, stack.JudgeTurns)
	for i := range c.Cells {
		roll := random.IntN(100)
		if roll < colours.red {
			c.Cells[i] = stack.Red
		} else if roll < colours.red+colours.blue {
			c.Cells[i] = stack.Blue
		}
	}
	for _, cell := range random.Perm(size * size)[:min(pieces, size*size)] {
		dir := stack.Direction(random.IntN(4))
		c.Pieces = append(c.Pieces, stack.Piece{Row: uint16(cell / size), Col: uint16(cell % size), Dir: dir})
	}
	return c
}

func judgeCases(random *rand.Rand) []stack.Case {
	var cases []stack.Case
	for size := stack.JudgeMinSize; size <= stack.JudgeMaxSize; size++ {
		for pieces := stack.JudgeMinPieces; pieces <= stack.JudgeMaxPieces; pieces++ {
			for range 5 {
				cases = append(cases, randomCase(random, size, pieces, anyPalette(random)))
			}
		}
	}
	for range 60 {
		cases = append(cases, randomCase(random, stack.JudgeMaxSize, stack.JudgeMaxPieces, palette{43, 14}))
	}
	return cases
}

// oddLimits returns small boards with heights and turn limits that the judge never
// sets, among them those that change when cut to 8, 16 or 32 bits.
func oddLimits(random *rand.Rand, reference engines.Engine[stack.Case, stack.Result]) []stack.Case {
	heights := []int{2, 3, 4, 5, 6, 8, 10, 11, 16, 127, 128, 1<<8 + 2, 1<<16 + 2, stack.MaxStack}
	limits := []int64{1, 2, 3, 7, 16, 63, 64, 65, 127, 128, 255, 256, 257, 999, 1001, 1024}
	huge := []int64{1 << 31, 1<<32 + 1, stack.MaxTurns}
	var cases []stack.Case
	for i := range 160 {
		c := randomCase(random, 2+random.IntN(11), 2+random.IntN(9), anyPalette(random))
		c.Stack, c.Turns = heights[i%len(heights)], limits[random.IntN(len(limits))]
		cases = append(cases, c)
		end := solve(reference, c).Turn
		if end != stack.NoStack {
			for _, c.Turns = range []int64{max(1, end-1), end, huge[i%len(huge)]} {
				cases = append(cases, c)
			}
		}
	}
	for _, turns := range []int64{1<<15 + 1, 1<<16 + 1} {
		c := randomCase(random, 7, 4, palette{43, 14})
		c.Stack, c.Turns = 5, turns
		cases = append(cases, c)
	}
	return cases
}

// oddSizes returns boards and numbers of pieces on both sides of what fits a nibble, a byte or a word.
func oddSizes(random *rand.Rand) []stack.Case {
	var cases []stack.Case
	for _, size := range []int{1, 2, 3, 4, 8, 12, 13, 14, 15, 16, 17, 31, 33} {
		for _, pieces := range []int{1, 3, 10, 11, 15, 16, 17, 33, 64, 65, 257} {
			c := randomCase(random, size, pieces, anyPalette(random))
			c.Stack = []int{4, 7, max(2, len(c.Pieces)), len(c.Pieces) + 1}[random.IntN(4)]
			c.Turns = 1 + random.Int64N(120)
			cases = append(cases, c)
			if pieces >= size*size {
				break
			}
		}
	}
	return cases
}

// tallStacks returns crowded boards, on which stacks grow to hundreds of pieces.
func tallStacks(random *rand.Rand) []stack.Case {
	sparse := randomCase(random, 260, 5000, palette{43, 14})
	sparse.Stack, sparse.Turns = 20, 12
	cases := []stack.Case{sparse}
	for _, size := range []int{6, 10, 20} {
		for _, colours := range []palette{{50, 0}, {45, 5}} {
			c := randomCase(random, size, size*size, colours)
			c.Turns = 150
			for _, c.Stack = range []int{size * size / 3, stack.MaxStack} {
				cases = append(cases, c)
			}
		}
	}
	return append(cases, funnel(random, 18, 300), funnel(random, 24, stack.MaxStack))
}

// funnel returns a full board whose pieces are numbered along a winding path and
// face along it. Each load lands on the next mover, so one turn sweeps up them all.
func funnel(random *rand.Rand, size, height int) stack.Case {
	c := randomCase(random, size, 0, palette{10, 0})
	c.Stack, c.Turns = height, 40
	for row := range size {
		for step := range size {
			p := stack.Piece{Row: uint16(row), Col: uint16(step), Dir: stack.Right}
			if row%2 == 1 {
				p.Col, p.Dir = uint16(size-1-step), stack.Left
			}
			if step == size-1 {
				p.Dir = stack.Down
			}
			c.Pieces = append(c.Pieces, p)
		}
	}
	return c
}

// separateRows returns a board whose pieces never meet: each paces a row of its own length.
// The position repeats only after the least common multiple of their periods.
func separateRows(size, pieces int, turns int64) stack.Case {
	c := whiteBoard(size, turns)
	for row := range pieces {
		if row > 0 {
			c.Cells[row*size+size-row] = stack.Blue
		}
		c.Pieces = append(c.Pieces, stack.Piece{Row: uint16(row)})
	}
	return c
}

func stackingLongRuns() []longRun[stack.Case] {
	return []longRun[stack.Case]{
		{about: "2^14 full-length games", input: separateRows(12, 10, stack.JudgeTurns), copies: 1 << 14},
		{about: "a 64x64 game of 2^20 turns", input: separateRows(64, 60, 1<<20), copies: 1},
		{about: "a 12x12 game of 10^18 turns", input: separateRows(12, 10, stack.MaxTurns), copies: 1, repeats: true},
	}
}

// A lateBoard was found by search: random boards never end this late.
type lateBoard struct {
	size   int
	cells  string
	pieces []uint16 // row_column_direction, each from 1
}

// lateBoards returns boards whose stacks form on turns 999, 1000 and 1001.
func lateBoards(rule stack.Rule) []lateBoard {
	if rule == stack.BottomMoves {
		return []lateBoard{
			{
				12,
				"111000111220201012221011210000000111200012100010010001011200010021100002" +
					"202001100000201201000021100000010000002001212110012021111121022101001220",
				[]uint16{7_12_2, 11_10_2, 5_03_4, 11_12_4, 12_06_2, 2_04_1, 9_11_2, 4_04_2, 1_08_2, 10_04_2},
			},
			{
				12,
				"202000211211002211200020210000000110100112100010012210112002110020100202" +
					"200210012201001102100220101011100101200020222111010011012122120020020110",
				[]uint16{3_06_2, 7_06_3, 5_02_4, 6_07_3, 11_02_1, 2_12_1, 9_11_2, 1_09_2, 9_02_3, 7_08_2},
			},
			{
				12,
				"111000012220201012222011210000000111200012100010010001011200010021100002" +
					"202001100000201221000021100000010000002011212110010021111121021100001220",
				[]uint16{7_12_2, 12_04_4, 5_03_4, 11_12_4, 12_06_2, 2_04_1, 9_11_2, 4_04_2, 1_08_2, 10_04_2},
			},
		}
	}
	return []lateBoard{
		{
			11,
			"0001110101120000111200000000122111101000001020111021001" +
				"011010101212010010201002111101001120001001010001110102111020100100",
			[]uint16{5_08_4, 6_08_1, 1_03_3, 9_07_3, 3_05_2, 7_09_3, 6_06_1, 2_04_1, 1_11_2, 6_03_2},
		},
		{
			12,
			"100100101011011001100001000101110112111100120021100000111202000011100110" +
				"011121111122110001100001021100012200001111010010100220011010021000100011",
			[]uint16{8_05_3, 3_08_2, 4_01_1, 8_02_1, 5_05_3, 11_07_4, 1_11_1, 12_03_1, 11_10_4, 6_01_4},
		},
		{
			11,
			"0101202020111110012221102201001000001100011110110100121" +
				"101010010112101010100021000001211000020011101010121121201011202101",
			[]uint16{2_04_4, 4_09_2, 8_06_4, 9_04_1, 3_01_2, 7_04_2, 4_10_3, 10_10_2, 3_08_4, 3_06_1},
		},
	}
}

// lateFinishes returns each late board in its eight orientations, and once with a higher limit.
func lateFinishes(rule stack.Rule) []stack.Case {
	var cases []stack.Case
	for _, board := range lateBoards(rule) {
		c := whiteBoard(board.size, stack.JudgeTurns)
		for i, digit := range board.cells {
			c.Cells[i] = stack.Colour(digit - '0')
		}
		for _, p := range board.pieces {
			row, col, dir := p/1000, p/10%100, stack.Direction(p%10)
			c.Pieces = append(c.Pieces, stack.Piece{Row: row - 1, Col: col - 1, Dir: dir - 1})
		}
		for symmetry := range rules.Symmetry(rules.Symmetries) {
			image := c.Clone()
			symmetry.Board(&image)
			cases = append(cases, image)
		}
		c.Turns++
		cases = append(cases, c)
	}
	return cases
}
