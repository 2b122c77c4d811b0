package gen

import "github.com/boardbench/boardbench/engines/stack"

// worstIslands returns the worst known input for islands. With no blue cells every piece
// sweeps a whole row or column, so sooner or later it crosses the path of any group.
func worstIslands() Family[stack.Case] {
	open := judgeShape()
	open.Size, open.Stack = 8, stack.MaxStack
	return Family[stack.Case]{
		Name: "worst-islands",
		About: "Open boards, half red, with no limit on a stack: the pieces keep disturbing each other, " +
			"so nearly every move is played and the searches for laps are wasted",
		Shape: open,
		Fill:  fillEach(checkBoard, palette{red: certain / 2}.board),
	}
}
