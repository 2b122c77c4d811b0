package enginetest

import "github.com/boardbench/boardbench/engines/stack"

// A lateBoard was found by search: random boards never end this late.
type lateBoard struct {
	size   int
	cells  string
	pieces [][3]uint16 // row, column and direction, from 1
}

// lateBoards returns boards whose stacks form on turns 999, 1000 and 1001.
func lateBoards(rule stack.Rule) []lateBoard {
	if rule == stack.BottomMoves {
		return []lateBoard{
			{
				12,
				"111000111220201012221011210000000111200012100010010001011200010021100002" +
					"202001100000201201000021100000010000002001212110012021111121022101001220",
				[][3]uint16{{7, 12, 2}, {11, 10, 2}, {5, 3, 4}, {11, 12, 4}, {12, 6, 2}, {2, 4, 1}, {9, 11, 2}, {4, 4, 2}, {1, 8, 2}, {10, 4, 2}},
			},
			{
				12,
				"202000211211002211200020210000000110100112100010012210112002110020100202" +
					"200210012201001102100220101011100101200020222111010011012122120020020110",
				[][3]uint16{{3, 6, 2}, {7, 6, 3}, {5, 2, 4}, {6, 7, 3}, {11, 2, 1}, {2, 12, 1}, {9, 11, 2}, {1, 9, 2}, {9, 2, 3}, {7, 8, 2}},
			},
			{
				12,
				"111000012220201012222011210000000111200012100010010001011200010021100002" +
					"202001100000201221000021100000010000002011212110010021111121021100001220",
				[][3]uint16{{7, 12, 2}, {12, 4, 4}, {5, 3, 4}, {11, 12, 4}, {12, 6, 2}, {2, 4, 1}, {9, 11, 2}, {4, 4, 2}, {1, 8, 2}, {10, 4, 2}},
			},
		}
	}
	return []lateBoard{
		{
			11,
			"0001110101120000111200000000122111101000001020111021001" +
				"011010101212010010201002111101001120001001010001110102111020100100",
			[][3]uint16{{5, 8, 4}, {6, 8, 1}, {1, 3, 3}, {9, 7, 3}, {3, 5, 2}, {7, 9, 3}, {6, 6, 1}, {2, 4, 1}, {1, 11, 2}, {6, 3, 2}},
		},
		{
			12,
			"100100101011011001100001000101110112111100120021100000111202000011100110" +
				"011121111122110001100001021100012200001111010010100220011010021000100011",
			[][3]uint16{{8, 5, 3}, {3, 8, 2}, {4, 1, 1}, {8, 2, 1}, {5, 5, 3}, {11, 7, 4}, {1, 11, 1}, {12, 3, 1}, {11, 10, 4}, {6, 1, 4}},
		},
		{
			11,
			"0101202020111110012221102201001000001100011110110100121" +
				"101010010112101010100021000001211000020011101010121121201011202101",
			[][3]uint16{{2, 4, 4}, {4, 9, 2}, {8, 6, 4}, {9, 4, 1}, {3, 1, 2}, {7, 4, 2}, {4, 10, 3}, {10, 10, 2}, {3, 8, 4}, {3, 6, 1}},
		},
	}
}

// lateFinishes returns each late board in its eight orientations, and once with a higher limit.
func lateFinishes(rule stack.Rule) []stack.Case {
	var cases []stack.Case
	for _, board := range lateBoards(rule) {
		c := stack.Case{Size: board.size, Stack: stack.JudgeStack, Turns: stack.JudgeTurns}
		for _, digit := range board.cells {
			c.Cells = append(c.Cells, stack.Colour(digit-'0'))
		}
		for _, p := range board.pieces {
			c.Pieces = append(c.Pieces, stack.Piece{Row: p[0] - 1, Col: p[1] - 1, Dir: stack.Direction(p[2] - 1)})
		}
		for range 4 {
			cases = append(cases, c, transposed(c))
			c = mirrored(transposed(c))
		}
		c.Turns++
		cases = append(cases, c)
	}
	return cases
}

func transposed(c stack.Case) stack.Case {
	return remapped(c, [4]stack.Direction{stack.Down, stack.Up, stack.Left, stack.Right},
		func(row, col int) (int, int) { return col, row })
}

func mirrored(c stack.Case) stack.Case {
	return remapped(c, [4]stack.Direction{stack.Left, stack.Right, stack.Up, stack.Down},
		func(row, col int) (int, int) { return row, c.Size - 1 - col })
}

func remapped(c stack.Case, directions [4]stack.Direction, place func(row, col int) (int, int)) stack.Case {
	image := c.Clone()
	for i, colour := range c.Cells {
		row, col := place(i/c.Size, i%c.Size)
		image.Cells[row*c.Size+col] = colour
	}
	for i, p := range c.Pieces {
		row, col := place(int(p.Row), int(p.Col))
		image.Pieces[i] = stack.Piece{Row: uint16(row), Col: uint16(col), Dir: directions[p.Dir]}
	}
	return image
}
