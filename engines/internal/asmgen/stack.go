package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
)

func stackKernels() {
	roundKernel("playBottomRound", variant{2 * lanes.Pieces, bottomStep, bottomCells, bottomIsAsSaved, false})
	roundKernel("playAnyRound", variant{3 * lanes.Pieces, anyStep, anyCells, anyIsAsSaved, true})
	surveyKernel()
	islandKernels(&layout, func(base Register) islands[lanes.Vector] { return group{base: base}.islands() })
}

// layout is only for taking offsets from.
var layout lanes.Group

// A group addresses a lanes.Group, and the mover's part of it.
type group struct {
	base  Register
	mover Register // its number times the width of a vector
	fetch *fetch
	// outcomes is nil unless the kernel has registers in which to keep the tables.
	outcomes *outcomeTables
}

func (g group) at(field *lanes.Vector) Mem {
	return Mem{Base: g.base, Disp: int(uintptr(unsafe.Pointer(field)) - uintptr(unsafe.Pointer(&layout)))}
}

func (g group) ofMover(field *[lanes.Pieces]lanes.Vector) Mem { return g.at(&field[0]).Idx(g.mover, 1) }

func (g group) islands() islands[lanes.Vector] {
	return islands[lanes.Vector]{narrowArithmetic, &layout.Islands, g.at}
}

// A variant is what differs between the two games.
type variant struct {
	stateRows int         // how many vectors of lanes.Position it uses
	step      func(group) // gives the mover its go
	// cells says where a piece's cells are when its go comes.
	cells func(g group, piece Register) Mem
	// isAsSaved is a mask of the lanes whose position is the saved one.
	isAsSaved func(group) VecVirtual
	// keepsTables says that the step leaves registers free for the tables of steer.
	keepsTables bool
}

// roundKernel writes the loop over turns, movers and groups.
func roundKernel(name string, v variant) {
	TEXT(name, NOSPLIT, "func(groups **byte, count int)")
	first, count, end := parameter("groups"), parameter("count"), GP64()
	LEAQ(Mem{Base: first, Index: count, Scale: 8}, end)
	g, next := group{base: GP64(), mover: GP64(), fetch: newFetch(end)}, GP64()
	eachGroup := func(label string, body func()) {
		cursor := GP64()
		MOVQ(first, cursor)
		loopLabel(label)
		MOVQ(Mem{Base: cursor}, g.base)
		body()
		ADDQ(Imm(8), cursor)
		CMPQ(cursor, end)
		JB(LabelRef(label))
	}

	eachGroup("save", func() { savePositions(g, v.stateRows) })
	if v.keepsTables {
		g.outcomes = loadOutcomes()
	}
	turns := GP64()
	MOVQ(U32(lanes.RoundTurns), turns)
	XORQ(next, next)
	loopLabel("mover")
	MOVQ(next, g.mover)
	ADDQ(Imm(lanes.Width), next)
	CMPQ(next, U32(lanes.Pieces*lanes.Width))
	JB(LabelRef("hasNext"))
	XORQ(next, next)
	Label("hasNext")
	CMPQ(count, Imm(1))
	JE(LabelRef("alone"))
	eachGroup("step", func() {
		v.step(g)
		g.fetch.finish()
		g.fetch.enqueue(g, v.cells(g, next))
	})
	Label("stepped")
	TESTQ(next, next)
	JNZ(LabelRef("mover"))
	eachGroup("endTurn", func() { endTurn(g, turns, v) })
	DECQ(turns)
	JNZ(LabelRef("mover"))
	VZEROUPPER()
	RET()

	Comment("A group that is alone has no other whose step could fetch for it, so it fetches first.")
	Label("alone")
	g.fetch.advance(lanes.Width)
	v.step(g)
	g.fetch.finish()
	g.fetch.enqueue(g, v.cells(g, next))
	JMP(LabelRef("stepped"))
}

func savePositions(g group, stateRows int) {
	Comment("Save the positions that Go has marked.")
	marked := load(g.at(&layout.Save))
	jumpIfNone(marked, "saved")
	now, saved := g.at(&layout.Now.Cell[0]), g.at(&layout.Saved.Cell[0])
	for i := range stateRows {
		store(row(saved, i), choose(marked, row(now, i), load(row(saved, i))))
	}
	store(g.at(&layout.Save), zero())
	Label("saved")
}

func endTurn(g group, turns Register, v variant) {
	Comment("Count the turn, and stop the lanes that are due.")
	stopped := load(g.at(&layout.Stopped))
	played := equal(zero(), g.at(&layout.WasStopped))
	left := add(played, g.at(&layout.Left))
	store(g.at(&layout.Left), left)
	store(g.at(&layout.Ended), or(and(played, stopped), g.at(&layout.Ended)))

	Comment("Nearly all periods are even, so look for a repeat on even turns alone.")
	TESTQ(U32(1), turns)
	JZ(LabelRef("compared"))
	repeated := notAnd(stopped, v.isAsSaved(g))
	store(g.at(&layout.Repeated), or(repeated, g.at(&layout.Repeated)))
	VPOR(repeated, stopped, stopped)
	Label("compared")

	stopped = or(stopped, equal(left, zero()))
	store(g.at(&layout.Stopped), stopped)
	store(g.at(&layout.WasStopped), stopped)
	MOVL(signBits(stopped).As32(), Mem{Base: g.base, Disp: int(unsafe.Offsetof(layout.StoppedBits))})
}

// changeIn is zero in the lanes where a row of the position is as it was saved.
func changeIn(g group, now, saved *lanes.Vector) VecVirtual { return xor(load(g.at(now)), g.at(saved)) }

// A heading is where the mover of each lane goes.
type heading struct {
	to   VecVirtual // its own cell if it stays
	sign VecVirtual // of its step, and 0 if it stays
	red  VecVirtual
}

// steer turns the mover as the board demands, and says where it goes.
func steer(g group, from Op) heading {
	Comment("Look up what the mover does. In a stopped lane it is idle.")
	around, stride := load(g.at(&layout.Around)), load(g.ofMover(&layout.Stride))
	alongColumn := YMM()
	VPSRLW(Imm(4), around, alongColumn)
	surroundings := and(or(choose(stride, alongColumn, around), g.at(&layout.Stopped)), all(lanes.Idle))
	index := add(surroundings, g.ofMover(&layout.Now.Back))
	outcomes := g.outcomes
	if outcomes == nil {
		outcomes = loadOutcomes()
	}
	store(g.ofMover(&layout.Now.Back), shuffle(outcomes.back, index))
	sign := shuffle(outcomes.sign, index)
	return heading{to: add(withSign(stride, sign), from), sign: sign, red: shuffle(outcomes.red, index)}
}

// outcomeTables holds each field of lanes.Outcomes as a table for shuffle.
type outcomeTables struct{ back, sign, red VecVirtual }

func loadOutcomes() *outcomeTables {
	field := func(name string, of func(lanes.Outcome) byte) VecVirtual {
		return load(table(name, func(i int) byte { return of(lanes.Outcomes()[i]) }))
	}
	return &outcomeTables{
		back: field("facesBack", func(o lanes.Outcome) byte { return o.Back }),
		sign: field("stepSign", func(o lanes.Outcome) byte { return byte(o.Sign) }),
		red:  field("landsOnRed", func(o lanes.Outcome) byte { return lanes.Mask(o.Red) }),
	}
}

func stopWhere(g group, ended VecVirtual) {
	store(g.at(&layout.Stopped), or(ended, g.at(&layout.Stopped)))
}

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
