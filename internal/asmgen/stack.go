package main

import (
	"os"
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/lanes"
)

func stackKernels() {
	roundKernel("playBottomRound", 2*lanes.Pieces, bottomStep)
	roundKernel("playAnyRound", 3*lanes.Pieces, anyStep)
	surveyKernel()
}

// layout is only for taking offsets from.
var layout lanes.Group

// A group addresses a lanes.Group, and the mover's part of it.
type group struct {
	base  Register
	mover Register // its number times the width of a vector
	next  Register // likewise for the piece after it
}

func (g group) at(field *lanes.Vector) Mem {
	return Mem{Base: g.base, Disp: int(uintptr(unsafe.Pointer(field)) - uintptr(unsafe.Pointer(&layout)))}
}

func (g group) ofMover(field *[lanes.Pieces]lanes.Vector) Mem { return g.at(&field[0]).Idx(g.mover, 1) }

// roundKernel writes the loop over turns, movers and groups. A position is the
// first stateRows vectors of lanes.Position. step gives the mover its go and
// returns where the next mover's cells are.
func roundKernel(name string, stateRows int, step func(group) Mem) {
	TEXT(name, NOSPLIT, "func(groups **byte, count int)")
	first, end := parameter("groups"), parameter("count")
	LEAQ(Mem{Base: first, Index: end, Scale: 8}, end)
	g := group{base: RBX, mover: GP64(), next: GP64()}
	eachGroup := func(label string, body func()) {
		cursor := GP64()
		MOVQ(first, cursor)
		Label(label)
		MOVQ(Mem{Base: cursor}, g.base)
		body()
		ADDQ(Imm(8), cursor)
		CMPQ(cursor, end)
		JB(LabelRef(label))
	}

	eachGroup("save", func() { savePositions(g, stateRows) })
	turns := GP64()
	MOVQ(U32(lanes.RoundTurns), turns)
	XORQ(g.next, g.next)
	Label("mover")
	MOVQ(g.next, g.mover)
	ADDQ(Imm(lanes.Width), g.next)
	CMPQ(g.next, U32(lanes.Pieces*lanes.Width))
	JB(LabelRef("hasNext"))
	XORQ(g.next, g.next)
	Label("hasNext")
	eachGroup("step", func() { gather(g, step(g)) })
	TESTQ(g.next, g.next)
	JNZ(LabelRef("mover"))
	eachGroup("endTurn", func() { endTurn(g, turns, stateRows) })
	DECQ(turns)
	JNZ(LabelRef("mover"))
	VZEROUPPER()
	RET()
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

func endTurn(g group, turns Register, stateRows int) {
	Comment("Count the turn, and stop the lanes that are due.")
	stopped := load(g.at(&layout.Stopped))
	played := equal(zero(), g.at(&layout.WasStopped))
	left := add(played, g.at(&layout.Left))
	store(g.at(&layout.Left), left)
	store(g.at(&layout.Ended), or(and(played, stopped), g.at(&layout.Ended)))

	Comment("Nearly all periods are even, so look for a repeat on even turns alone.")
	TESTQ(U32(1), turns)
	JZ(LabelRef("compared"))
	now, saved := g.at(&layout.Now.Cell[0]), g.at(&layout.Saved.Cell[0])
	differences := [2]VecVirtual{stopped}
	for i := range stateRows {
		differences[i%2] = fold(or, differences[i%2], xor(load(row(now, i)), row(saved, i)))
	}
	repeated := equal(or(differences[0], differences[1]), zero())
	store(g.at(&layout.Repeated), or(repeated, g.at(&layout.Repeated)))
	VPOR(repeated, stopped, stopped)
	Label("compared")

	stopped = or(stopped, equal(left, zero()))
	store(g.at(&layout.Stopped), stopped)
	store(g.at(&layout.WasStopped), stopped)
	MOVL(signBits(stopped).As32(), Mem{Base: g.base, Disp: int(unsafe.Offsetof(layout.StoppedBits))})
}

// gather fetches each lane's byte for the next mover.
func gather(g group, cells Mem) {
	Comment("Fetch the surroundings of the next mover.")
	around := g.at(&layout.Around)
	boardByte := func(lane int, cell Register) Mem {
		disp := int(unsafe.Offsetof(layout.Boards)) + lane*len(layout.Boards[0])
		return Mem{Base: g.base, Index: cell, Scale: 1, Disp: disp}
	}
	cellOf := func(lane int) Register {
		cell := GP64()
		MOVBLZX(cells.Offset(lane), cell.As32())
		return cell
	}
	switch os.Getenv("GATHER") {
	case "insert":
		var parts [4]VecVirtual
		for lane := range lanes.Width {
			p := lane / 8
			if lane%8 == 0 {
				parts[p] = XMM()
				if p%2 == 0 {
					VMOVD(boardByte(lane, cellOf(lane)), parts[p])
					continue
				}
				VPBROADCASTB(boardByte(lane, cellOf(lane)), parts[p])
				continue
			}
			VPINSRB(Imm(uint64(lane%16)), boardByte(lane, cellOf(lane)), parts[p], parts[p])
		}
		VPBLENDD(Imm(12), parts[1], parts[0], parts[0])
		VPBLENDD(Imm(12), parts[3], parts[2], parts[2])
		VINSERTI128(Imm(1), parts[2], parts[0].AsY(), parts[0].AsY())
		store(around, parts[0].AsY())
	case "pairs":
		for lane := 0; lane < lanes.Width; lane += 2 {
			MOVBLZX(cells.Offset(lane), EAX)
			MOVBLZX(cells.Offset(lane+1), ECX)
			MOVBLZX(boardByte(lane, RAX), EAX)
			MOVB(boardByte(lane+1, RCX), AH)
			MOVW(AX, around.Offset(lane))
		}
	case "gather":
		offsets := make([]byte, 32)
		for i := range 8 {
			offsets[4*i], offsets[4*i+1] = byte(i*320), byte(i*320>>8)
		}
		var parts [4]VecVirtual
		for p := range parts {
			index, mask := YMM(), load(all(0xff))
			VPMOVZXBD(cells.Offset(8*p), index)
			VPADDD(constant("offsets", offsets), index, index)
			parts[p] = zero()
			VPGATHERDD(mask, boardByte(8*p, index), parts[p])
			parts[p] = and(parts[p], table("lowByte", func(i int) byte { return maskOf(i%4 == 0) }))
		}
		v := binaryOp(VPACKUSWB)(binaryOp(VPACKUSDW)(parts[0], parts[1]), binaryOp(VPACKUSDW)(parts[2], parts[3]))
		order := make([]byte, 32)
		for i, n := range []byte{0, 4, 1, 5, 2, 6, 3, 7} {
			order[4*i] = n
		}
		VPERMD(v, load(constant("order", order)), v)
		store(around, v)
	default:
		for lane := range lanes.Width {
			value := GP32()
			MOVBLZX(boardByte(lane, cellOf(lane)), value)
			MOVB(value.As8(), around.Offset(lane))
		}
	}
}

// A heading is where the mover of each lane goes.
type heading struct {
	to    VecVirtual // its own cell if it stays
	stays VecVirtual
	red   VecVirtual
}

// steer turns the mover as the board demands, and says where it goes.
func steer(g group, from Op) heading {
	Comment("Look up what the mover does. In a stopped lane it is idle.")
	outcomes := lanes.Outcomes()
	around, stride := load(g.at(&layout.Around)), load(g.ofMover(&layout.Stride))
	alongColumn := YMM()
	VPSRLW(Imm(4), around, alongColumn)
	surroundings := and(or(choose(stride, alongColumn, around), g.at(&layout.Stopped)), all(lanes.Idle))
	index := add(surroundings, g.ofMover(&layout.Now.Back))
	lookUp := func(name string, field func(lanes.Outcome) byte) VecVirtual {
		return shuffle(load(table(name, func(i int) byte { return field(outcomes[i]) })), index)
	}
	store(g.ofMover(&layout.Now.Back), lookUp("facesBack", func(o lanes.Outcome) byte { return o.Back }))
	return heading{
		to:    add(withSign(stride, lookUp("stepSign", func(o lanes.Outcome) byte { return byte(o.Sign) })), from),
		stays: lookUp("stays", func(o lanes.Outcome) byte { return maskOf(o.Sign == 0) }),
		red:   lookUp("landsOnRed", func(o lanes.Outcome) byte { return maskOf(o.Red) }),
	}
}

func stopWhere(g group, ended VecVirtual) {
	store(g.at(&layout.Stopped), or(ended, g.at(&layout.Stopped)))
}

// surveyKernel turns the colours of a board into the surroundings of each cell.
func surveyKernel() {
	TEXT("survey", NOSPLIT, "func(board, cells, edges *byte, size int)")
	board, cells, edges, size := parameter("board"), parameter("cells"), parameter("edges"), parameter("size")
	above, left := GP64(), GP64()
	MOVQ(size, above)
	NEGQ(above)
	MOVQ(size, left)
	IMULQ(size, left)
	neighbours := [4]Mem{
		stack.Right: {Base: cells, Disp: 1}, stack.Left: {Base: cells, Disp: -1},
		stack.Up: {Base: cells, Index: above, Scale: 1}, stack.Down: {Base: cells, Index: size, Scale: 1},
	}
	codes := func(name string, shift int) VecVirtual {
		return load(table(name, func(i int) byte {
			return lanes.Surroundings(stack.Colour(min(i%4, 2)), stack.Colour(min(i/4, 2))) << shift
		}))
	}
	alongRow, alongColumn := codes("alongRow", 0), codes("alongColumn", 4)

	Label("cells")
	along := func(codes VecVirtual, forth stack.Direction) VecVirtual {
		colour := func(d stack.Direction) VecVirtual {
			return greatest(load(neighbours[d]), Mem{Base: edges, Disp: int(d) * len(lanes.Edges{}[0])})
		}
		back := colour(forth.Reverse())
		VPSLLW(Imm(2), back, back)
		return shuffle(codes, or(back, colour(forth)))
	}
	store(Mem{Base: board}, or(along(alongRow, stack.Right), along(alongColumn, stack.Up)))
	for _, pointer := range []Register{board, cells, edges} {
		ADDQ(Imm(lanes.Width), pointer)
	}
	SUBQ(Imm(lanes.Width), left)
	JG(LabelRef("cells"))
	VZEROUPPER()
	RET()
}
