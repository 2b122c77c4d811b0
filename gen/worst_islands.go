package gen

import "github.com/boardbench/boardbench/engines/stack"

// worstIslands returns the worst known input for islands. With no blue cells every piece
// sweeps a whole row or column, so sooner or later it crosses the path of any group.
func worstIslands() Family[stack.Case] {
	open := judgeShape()
	open.Size, open.Stack = 14, stack.MaxStack // the largest board that it takes
	return Family[stack.Case]{
		Name: "worst-islands",
		About: "Open boards, half red, with no limit on a stack: pieces go on disturbing each other " +
			"for hundreds of turns, so islands form late and are soon put back",
		Shape: open,
		Fill:  fillEach(checkBoard, palette{red: certain / 2}.board),
	}
}
