package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
)

const kingGroups = lanes.KingLanes / lanes.Width

// kingKernel plays blocks of moves in every lane. Lane n's start at moves + n*stride.
func kingKernel() {
	TEXT("playBlocks", 0, "func(state *byte, moves []byte, stride, blocks int)")
	state, stride, blocks := parameter("state"), parameter("stride"), parameter("blocks")
	moves := Load(Param("moves").Base(), GP64())
	field := func(offset uintptr) Mem { return Mem{Base: state, Disp: int(offset)} }
	kingsAt, stonesAt := field(unsafe.Offsetof(lanes.Kings{}.King)), field(unsafe.Offsetof(lanes.Kings{}.Stone))

	aligned := GP64()
	LEAQ(AllocLocal((kingGroups*lanes.KingBlock+1)*lanes.Width).Offset(lanes.Width-1), aligned)
	ANDQ(I8(-lanes.Width), aligned)
	scratch := func(group int) Mem { return row(Mem{Base: aligned}, group*lanes.KingBlock) }

	var kings, stones [kingGroups]VecVirtual
	for g := range kingGroups {
		kings[g], stones[g] = widen(load(row(kingsAt, g))), widen(load(row(stonesAt, g)))
	}

	steps := load(table("steps", lanes.KingStep))
	// A shuffle gives zero for a row off the board, whose top bit is set; the table does so for a column.
	onBoard := load(table("onBoard", func(col int) byte { return lanes.Mask(col < 8) }))

	loopLabel("block")
	lane := GP64()
	MOVQ(moves, lane)
	for g := range kingGroups {
		startTranspose(scratch(g), lane, stride)
	}
	for quarter := range 4 {
		for g := range kingGroups {
			for _, move := range finishTranspose(scratch(g), quarter) {
				kingStep(kings[g], stones[g], move, steps, onBoard)
			}
		}
	}
	ADDQ(Imm(lanes.KingBlock), moves)
	DECQ(blocks)
	JNZ(LabelRef("block"))

	for g := range kingGroups {
		store(row(kingsAt, g), narrow(kings[g]))
		store(row(stonesAt, g), narrow(stones[g]))
	}
	VZEROUPPER()
	RET()
}

// widen turns 8*row + column into 16*row + column, and narrow turns it back.
func widen(squares VecVirtual) VecVirtual { return add(squares, and(squares, all(0x38))) }
func narrow(squares VecVirtual) VecVirtual {
	return subtract(squares, average(and(squares, all(0x70)), zero()))
}

// interleave is two rounds of a transposition, on four vectors.
func interleave(in [4]VecVirtual, low1, high1, low2, high2 func(...Op)) [4]VecVirtual {
	a, b := binaryOp(low1)(in[0], in[1]), binaryOp(high1)(in[0], in[1])
	c, d := binaryOp(low1)(in[2], in[3]), binaryOp(high1)(in[2], in[3])
	return [4]VecVirtual{binaryOp(low2)(a, c), binaryOp(high2)(a, c), binaryOp(low2)(b, d), binaryOp(high2)(b, d)}
}

// startTranspose reads a block of a vector's lanes and half transposes it. It
// leaves lane pointing at the next vector's.
func startTranspose(scratch Mem, lane, stride Register) {
	const half = lanes.Width / 2
	halfStride := GP64()
	IMUL3Q(Imm(half), stride, halfStride)
	for quad := range 4 {
		var in [4]VecVirtual
		for i := range in {
			in[i] = YMM()
			VBROADCASTI128(Mem{Base: lane}, in[i])
			VINSERTI128(Imm(1), Mem{Base: lane, Index: halfStride, Scale: 1}, in[i], in[i])
			ADDQ(stride, lane)
		}
		for quarter, out := range interleave(in, VPUNPCKLBW, VPUNPCKHBW, VPUNPCKLWD, VPUNPCKHWD) {
			store(row(scratch, 4*quarter+quad), out)
		}
	}
	ADDQ(halfStride, lane)
}

// finishTranspose returns the moves of every lane for a quarter of a block.
func finishTranspose(scratch Mem, quarter int) [4]VecVirtual {
	var in [4]VecVirtual
	for quad := range in {
		in[quad] = load(row(scratch, 4*quarter+quad))
	}
	return interleave(in, VPUNPCKLDQ, VPUNPCKHDQ, VPUNPCKLQDQ, VPUNPCKHQDQ)
}

// kingStep plays a move. It counts if the piece in front, the pushed stone or else the king, stays on the board.
func kingStep(k, stone, move, steps, onBoard VecVirtual) {
	step := shuffle(steps, move)
	next := add(k, step)
	push := and(equal(next, stone), step)
	counts := shuffle(onBoard, add(next, push))
	VPBLENDVB(counts, next, k, k)
	VPADDB(and(counts, push), stone, stone)
}
