package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
)

func wideKernels() {
	wideRoundKernel()
	packKernel()
	islandKernels(&wideLayout, func(group Register) islands[lanes.WideVector] {
		return (&wideRound{group: group, wideConstants: newWideConstants()}).islands()
	})
}

// wideLayout is only for taking offsets from.
var wideLayout lanes.WideGroup

// A wideRound is what stays in registers for a round.
type wideRound struct {
	group         Register
	mover         Register // its number times the width of a vector
	cells, depths [lanes.Pieces]VecVirtual
	playing       OpmaskVirtual // the lanes that have not stopped
	*wideConstants
}

func (r *wideRound) at(field *lanes.WideVector) Mem {
	return Mem{Base: r.group, Disp: int(uintptr(unsafe.Pointer(field)) - uintptr(unsafe.Pointer(&wideLayout)))}
}

func (r *wideRound) ofMover(field *[lanes.Pieces]lanes.WideVector) Mem {
	return r.at(&field[0]).Idx(r.mover, 1)
}

func (r *wideRound) islands() islands[lanes.WideVector] {
	return islands[lanes.WideVector]{wideArithmetic(r.column), &wideLayout.Islands, r.at}
}

// wideRoundKernel writes the loops over turns and movers.
func wideRoundKernel() {
	TEXT("playRound", 0, "func(group *byte)")
	r := &wideRound{group: parameter("group"), mover: GP64(), wideConstants: newWideConstants()}
	r.align()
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

// eachRow visits the rows of a piece beside those of the saved position.
func (r *wideRound) eachRow(piece int, visit func(now VecVirtual, saved Mem)) {
	visit(r.cells[piece], r.at(&wideLayout.Saved.Cell[piece]))
	visit(r.depths[piece], r.at(&wideLayout.Saved.Level[piece]))
	visit(loadWide(r.at(&wideLayout.Now.Back[piece])), r.at(&wideLayout.Saved.Back[piece]))
}

func (r *wideRound) save() {
	Comment("Save the positions that Go has marked.")
	marked := whereOverlap(loadWide(r.at(&wideLayout.Save)), r.bit[0])
	KORTESTQ(marked, marked)
	JZ(LabelRef("saved"))
	for i := range lanes.Pieces {
		r.eachRow(i, func(now VecVirtual, saved Mem) { storeWide(saved, blend(marked, now, loadWide(saved))) })
	}
	storeWide(r.at(&wideLayout.Save), zeroWide())
	Label("saved")
}

// whereAsSaved is the playing lanes whose position is the saved one. It also notes which pieces are.
func (r *wideRound) whereAsSaved() OpmaskVirtual {
	var changes VecVirtual
	returns := GP64()
	MOVQ(r.islands().nextReturns(), returns)
	for i := range lanes.Pieces {
		change := zeroWide()
		r.eachRow(i, func(now VecVirtual, saved Mem) {
			logic(change, now, saved, func(change, now, saved byte) byte { return change | (now ^ saved) })
		})
		r.islands().noteReturn(i, returns, bytesOf(whereDisjoint(change, change)))
		changes = fold(greatestWide, changes, change)
	}
	return whereDisjoint(changes, changes, r.playing)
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
	r.stop(r.whereAsSaved(), &wideLayout.Repeated)
	Label("compared")
	VPTESTMB(left, left, r.playing, r.playing)
}
