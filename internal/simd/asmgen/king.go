package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/simd/lanes"
)

const kingGroups = lanes.KingLanes / lanes.Width

func kingKernels() {
	kingKernel("playBlocks", false)
	kingKernel("guessBlocks", true)
}

// kingKernel plays blocks of moves in every lane. Lane n's start at moves + n*stride.
func kingKernel(name string, fenced bool) {
	TEXT(name, 0, "func(state, moves *byte, stride, blocks int)")
	state, moves, stride, blocks := parameter("state"), parameter("moves"), parameter("stride"), parameter("blocks")
	field := func(offset uintptr) Mem { return Mem{Base: state, Disp: int(offset)} }
	kingsAt, stonesAt := field(unsafe.Offsetof(lanes.Kings{}.King)), field(unsafe.Offsetof(lanes.Kings{}.Stone))

	aligned := GP64()
	LEAQ(AllocLocal((kingGroups*lanes.KingBlock+1)*lanes.Width).Offset(lanes.Width-1), aligned)
	ANDQ(I8(-lanes.Width), aligned)
	scratch := func(group int) Mem { return row(Mem{Base: aligned}, group*lanes.KingBlock) }

	var kings, stones [kingGroups]VecVirtual
	for g := range kingGroups {
		kings[g], stones[g] = load(row(kingsAt, g)), load(row(stonesAt, g))
	}
	var fence []Mem
	if fenced {
		fence = []Mem{field(unsafe.Offsetof(lanes.Kings{}.FenceLow)), field(unsafe.Offsetof(lanes.Kings{}.FenceHigh))}
	}

	Label("block")
	lane := GP64()
	MOVQ(moves, lane)
	for g := range kingGroups {
		startTranspose(scratch(g), lane, stride)
	}
	for quarter := range 4 {
		for g := range kingGroups {
			for _, move := range finishTranspose(scratch(g), quarter) {
				kingStep(kings[g], stones[g], move, fence)
			}
		}
	}
	ADDQ(Imm(lanes.KingBlock), moves)
	DECQ(blocks)
	JNZ(LabelRef("block"))

	for g := range kingGroups {
		store(row(kingsAt, g), kings[g])
		store(row(stonesAt, g), stones[g])
	}
	VZEROUPPER()
	RET()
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

func kingStep(k, stone, move VecVirtual, fence []Mem) {
	step := shuffle(load(table("steps", func(i int) byte {
		cols, rows := king.Move(i).Step()
		return byte(16*rows + cols)
	})), move)
	onBoard := func(squares Op) VecVirtual { return equal(and(squares, all(lanes.OffBoard)), zero()) }

	next, pushed := add(k, step), add(stone, step)
	pushes, stoneCanGo := equal(next, stone), onBoard(pushed)
	kingGoes := notAnd(notAnd(stoneCanGo, pushes), onBoard(next))
	if fence != nil {
		stoneCanGo = and(stoneCanGo, onBoard(or(add(pushed, fence[0]), add(pushed, fence[1]))))
	}
	VPBLENDVB(and(pushes, stoneCanGo), pushed, stone, stone)
	VPBLENDVB(kingGoes, next, k, k)
}
