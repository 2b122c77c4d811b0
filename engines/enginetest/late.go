package enginetest

import (
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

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
