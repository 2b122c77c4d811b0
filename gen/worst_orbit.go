package gen

import "github.com/boardbench/boardbench/engines/stack"

// worstOrbit returns the worst known input for orbit. A stack of two that faces along
// both axes turns at every red cell, so with no blue to pen it in, it roams the whole
// board before it repeats.
func worstOrbit() Family[stack.Case] {
	open := judgeShape()
	open.Size, open.Stack = 14, stack.MaxStack // the largest board that all its rivals take
	return Family[stack.Case]{
		Name: "worst-orbit",
		About: "Open boards, half red, with no limit on a stack: each join makes a stack whose long orbit " +
			"is followed to its end, and thrown away at the next join",
		Shape: open,
		Fill:  fillEach(checkBoard, palette{red: certain / 2}.board),
	}
}
