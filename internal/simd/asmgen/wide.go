package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/internal/simd/lanes"
)

func wideKernels() {
	wideRoundKernel()
	packKernel()
}

// wideLayout is only for taking offsets from.
var wideLayout lanes.WideGroup

// A wideRound is what stays in registers for a round.
type wideRound struct {
	group         Register
	mover         Register // its number times the width of a vector
	cells, depths [lanes.Pieces]VecVirtual
	playing       OpmaskVirtual // the lanes that have not stopped

	// Constants.
	bit                   [8]Mem
	pairs                 Mem // for each cell, the bits of its packed byte that are its own
	openBits, redBits     Mem // of all four pairs
	lastCell, halfAndBack Mem
}

func (r *wideRound) at(field *lanes.WideVector) Mem {
	return Mem{Base: r.group, Disp: int(uintptr(unsafe.Pointer(field)) - uintptr(unsafe.Pointer(&wideLayout)))}
}

func (r *wideRound) ofMover(field *[lanes.Pieces]lanes.WideVector) Mem {
	return r.at(&field[0]).Idx(r.mover, 1)
}

func (r *wideRound) loadConstants() {
	const eachPair = 0b01010101
	r.openBits, r.redBits = allWide(lanes.PackedOpen*eachPair), allWide(lanes.PackedRed*eachPair)
	r.lastCell, r.halfAndBack = allWide(lanes.PackedCells-1), allWide(1<<halfBit|1)
	r.pairs = wideTable("pairs", func(cell int) byte {
		_, _, pair := lanes.PackedPlace(cell)
		return 0b11 << (2 * pair)
	})
	constants := []*Mem{&r.pairs, &r.openBits, &r.redBits, &r.lastCell, &r.halfAndBack}
	for i := range r.bit {
		r.bit[i] = allWide(1 << i)
		constants = append(constants, &r.bit[i])
	}
	aligned(constants...)
}

// wideRoundKernel writes the loops over turns and movers.
func wideRoundKernel() {
	TEXT("playRound", 0, "func(group *byte)")
	r := &wideRound{group: parameter("group"), mover: GP64()}
	r.loadConstants()
	for i := range lanes.Pieces {
		r.cells[i], r.depths[i] = loadWide(r.at(&wideLayout.Now.Cell[i])), loadWide(r.at(&wideLayout.Now.Level[i]))
	}
	r.save()
	stopped := loadWide(r.at(&wideLayout.Stopped))
	r.playing = whereDisjoint(stopped, stopped)
	turns := GP64()
	MOVQ(U32(lanes.RoundTurns), turns)

	Label("turn")
	started := GP64()
	KMOVQ(r.playing, started)
	XORQ(r.mover, r.mover)
	loopLabel("mover")
	r.step()
	ADDQ(Imm(lanes.WideWidth), r.mover)
	CMPQ(r.mover, U32(lanes.Pieces*lanes.WideWidth))
	JB(LabelRef("mover"))
	r.endTurn(started, turns)
	DECQ(turns)
	JNZ(LabelRef("turn"))

	for i := range lanes.Pieces {
		storeWide(r.at(&wideLayout.Now.Cell[i]), r.cells[i])
		storeWide(r.at(&wideLayout.Now.Level[i]), r.depths[i])
	}
	KNOTQ(r.playing, r.playing)
	storeWide(r.at(&wideLayout.Stopped), bytesOf(r.playing))
	KMOVQ(r.playing, Mem{Base: r.group, Disp: int(unsafe.Offsetof(wideLayout.StoppedBits))})
	VZEROUPPER()
	RET()
}

// eachRow visits the rows of the position beside those of the saved one.
func (r *wideRound) eachRow(visit func(now VecVirtual, saved Mem)) {
	for i := range lanes.Pieces {
		visit(r.cells[i], r.at(&wideLayout.Saved.Cell[i]))
		visit(r.depths[i], r.at(&wideLayout.Saved.Level[i]))
		visit(loadWide(r.at(&wideLayout.Now.Back[i])), r.at(&wideLayout.Saved.Back[i]))
	}
}

func (r *wideRound) save() {
	Comment("Save the positions that Go has marked.")
	marked := whereOverlap(loadWide(r.at(&wideLayout.Save)), r.bit[0])
	r.eachRow(func(now VecVirtual, saved Mem) { storeWide(saved, blend(marked, now, loadWide(saved))) })
	storeWide(r.at(&wideLayout.Save), zeroWide())
}

// stop notes why lanes have stopped.
func (r *wideRound) stop(stopping Op, why *lanes.WideVector) {
	storeWide(r.at(why), wide(VPORD, bytesOf(stopping), r.at(why)))
	KANDNQ(r.playing, stopping, r.playing)
}

func (r *wideRound) endTurn(started, turns Register) {
	Comment("Count the turn, and stop the lanes that are due.")
	played, ended := K(), K()
	KMOVQ(started, played)
	KANDNQ(played, r.playing, ended)
	r.stop(ended, &wideLayout.Ended)
	left := loadWide(r.at(&wideLayout.Left))
	VPSUBB(r.bit[0], left, played, left)
	storeWide(r.at(&wideLayout.Left), left)

	Comment("Nearly all periods are even, so look for a repeat on even turns alone.")
	TESTQ(U32(1), turns)
	JZ(LabelRef("compared"))
	differences := [2]VecVirtual{zeroWide(), zeroWide()}
	r.eachRow(func(now VecVirtual, saved Mem) {
		const orWithXor = 0xf6
		VPTERNLOGD(U8(orWithXor), saved, now, differences[0])
		differences[0], differences[1] = differences[1], differences[0]
	})
	different := wide(VPORD, differences[0], differences[1])
	r.stop(whereDisjoint(different, different, r.playing), &wideLayout.Repeated)
	Label("compared")
	VPTESTMB(left, left, r.playing, r.playing)
}
