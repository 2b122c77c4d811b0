package rules

import "github.com/boardbench/boardbench/engines/stack"

// CellsInUse plays the valid case c, and marks the cells whose colour matters to some move.
func CellsInUse(rule stack.Rule, c *stack.Case) []bool {
	used := make([]bool, len(c.Cells))
	WithStack(rule, c, func(g *Stack) {
		for g.PlayMove() {
			for _, dir := range [...]stack.Direction{g.Move.Faced, g.Move.Faces} {
				cell := g.Next(g.Move.From, dir)
				if g.Move.Outcome != Buried && g.OnBoard(cell) {
					row, col := g.RowCol(cell)
					used[row*c.Size+col] = true
				}
			}
		}
	})
	return used
}
