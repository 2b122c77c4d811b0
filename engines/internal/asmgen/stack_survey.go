package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
)

// surveyKernel turns the colours of a board into the surroundings of each cell, two rows at a time.
func surveyKernel() {
	TEXT("survey", NOSPLIT, "func(board, cells, edges *byte, size int)")
	board, cells, edges, size := parameter("board"), parameter("cells"), parameter("edges"), parameter("size")
	above, below, rows := GP64(), GP64(), GP64()
	MOVQ(size, rows)
	neighbours := [4]Mem{
		stack.Right: {Base: cells, Disp: 1}, stack.Left: {Base: cells, Disp: -1},
		stack.Up: {Base: above}, stack.Down: {Base: below},
	}
	codes := func(name string, shift int) VecVirtual {
		return load(table(name, func(i int) byte { return lanes.SurroundingsAt(i) << shift }))
	}
	alongRow, alongColumn := codes("alongRow", 0), codes("alongColumn", 4)

	loopLabel("rows")
	MOVQ(cells, above)
	SUBQ(size, above)
	LEAQ(Mem{Base: cells, Index: size, Scale: 1}, below)
	colour := func(d stack.Direction) VecVirtual {
		twoRows := YMM()
		VBROADCASTI128(neighbours[d], twoRows)
		VINSERTI128(Imm(1), neighbours[d].Idx(size, 1), twoRows, twoRows)
		return greatest(twoRows, Mem{Base: edges, Disp: int(d) * len(lanes.Edges{}[0])})
	}
	along := func(codes VecVirtual, forth stack.Direction) VecVirtual {
		back := colour(forth.Reverse())
		VPSLLW(Imm(2), back, back)
		return shuffle(codes, or(back, colour(forth)))
	}
	store(Mem{Base: board}, or(along(alongRow, stack.Right), along(alongColumn, stack.Up)))
	ADDQ(Imm(2*lanes.Pitch), board)
	ADDQ(Imm(2*lanes.Pitch), edges)
	LEAQ(Mem{Base: cells, Index: size, Scale: 2}, cells)
	SUBQ(Imm(2), rows)
	JG(LabelRef("rows"))
	VZEROUPPER()
	RET()
}
