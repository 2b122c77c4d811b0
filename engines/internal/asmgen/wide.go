package main

import (
	"math/bits"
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

// step is one go in newgame2. There are no stacks, only each piece's cell and its depth from
// the top. Each go leaves them one register lower and the mover's last, so the mover is always
// the first, and after a turn all are back in place. So the loop is short enough to stay decoded.
//
// Where it can, it keeps masks in vectors: mask registers are slow to write, and run out sooner.
func (r *wideRound) step() {
	const last = lanes.Pieces - 1
	to, red := r.steer(r.readSides())

	Comment("Take the load off its stack: whoever is left with a negative depth rides. Put it on those landed on.")
	Comment("A mover that stays goes to its own cell, which undoes all that.")
	from, load := copyWide(r.cells[0]), wide(VPADDB, r.depths[0], r.bit[0])
	moversDepth := wide(VPANDND, red, r.depths[0])
	var deepest [2]VecVirtual
	for i := 1; i <= last; i++ {
		cell, old, depth, rides := r.cells[i], r.depths[i], r.depths[i-1], r.cells[i-1]
		VMOVDQA64(old, depth)
		VPSUBB(load, depth, whereEqual(cell, from), depth)
		spreadInto(rides, depth, r.bit[7])
		VPADDB(load, depth, whereEqual(cell, to), depth)
		// On white a rider keeps its depth. On red, flipping the bits of the negative one reverses the order.
		logic(old, red, depth, func(old, red, depth byte) byte { return red&^depth | old&^red })
		setWhere(rides, depth, old)
		choose := func(rides, to, cell byte) byte { return rides&to | cell&^rides }
		logic(rides, to, cell, choose)
		deepest[i%2] = fold(greatestWide, deepest[i%2], depth)
	}
	r.islands().land(r.mover, to)
	VMOVDQA64(to, r.cells[last])
	VMOVDQA64(moversDepth, r.depths[last])
	keepBelow(r.playing, greatestWide(deepest[0], deepest[1]), r.at(&wideLayout.Safe))
}

// steer turns the mover as the board demands. It returns where that goes, and a mask of whether it lands on red.
func (r *wideRound) steer(s sides) (to, red VecVirtual) {
	Comment("Which half does the mover face, and which are open? In a stopped lane neither is.")
	facesBack := r.ofMover(&wideLayout.Now.Back)
	facing, code := loadWide(facesBack), wide(VPADDB, r.cells[0], r.ofMover(&wideLayout.Stride))
	logic(code, facing, r.bit[halfBit], func(forth, back, halfBit byte) byte { return forth&halfBit | back })
	facesSecond := spread(code, r.halfAndBack)
	firstOpen, secondOpen := spread(s.colours[0], r.openBits, r.playing), spread(s.colours[1], r.openBits, r.playing)

	Comment("It goes to the second, or else to the first, or else stays.")
	toSecond := copyWide(facesSecond)
	logic(toSecond, firstOpen, secondOpen, func(faces, first, second byte) byte { return second & (faces | ^first) })
	to, colour := s.cells[0], s.colours[0]
	logic(to, firstOpen, r.cells[0], func(first, open, own byte) byte { return open&first | own&^open })
	setWhere(toSecond, to, s.cells[1])
	setWhere(toSecond, colour, s.colours[1])

	Comment("It turns round if the side that it faces is blue.")
	turns := facesSecond
	logic(turns, firstOpen, secondOpen, func(faces, first, second byte) byte { return faces&^second | ^faces&^first })
	logic(facing, turns, r.bit[0], func(back, turns, one byte) byte { return back ^ turns&one })
	VMOVDQU8(facing, r.playing, facesBack)
	return to, spread(colour, r.redBits, r.playing)
}

// The bits of a cell's number that name its half, and the first that name its vector, as in lanes.PackedPlace.
const halfBit, vectorBit = 1, 3

// The sides of a mover are the cells before and behind it: one in each half of the board.
type sides struct {
	cells   [2]VecVirtual
	colours [2]VecVirtual // two bits, where they lie in the packed byte
}

func (r *wideRound) readSides() (s sides) {
	Comment("Sort the mover's sides by their half. The last cell is blue, and stands for all beyond it.")
	stride := r.ofMover(&wideLayout.Stride)
	forth, back := wide(VPADDB, r.cells[0], stride), wide(VPSUBB, r.cells[0], stride)
	forthInSecond := spread(forth, r.bit[halfBit])
	VPMINUB(r.lastCell, forth, forth)
	VPMINUB(r.lastCell, back, back)
	s.cells = [2]VecVirtual{copyWide(forth), back}
	setWhere(forthInSecond, s.cells[0], back)
	setWhere(forthInSecond, s.cells[1], forth)
	for half, cell := range s.cells {
		s.colours[half] = r.readColour(wideLayout.Boards[half][:], cell)
	}
	return s
}

func (r *wideRound) readColour(half []lanes.WideVector, cell VecVirtual) VecVirtual {
	Comment("Pick each lane's byte from one half, and its cell from that.")
	var index []OpmaskVirtual
	for bit := range bits.Len(uint(len(half) - 1)) {
		index = append(index, whereOverlap(cell, r.bit[vectorBit+bit]))
	}
	packed := r.pick(half, index)
	return wide(VPANDD, wide(VPERMB, cell, r.pairs), packed)
}

// pick writes a tree of blends, which gives each lane its byte of the vector whose index has the given bits.
func (r *wideRound) pick(vectors []lanes.WideVector, index []OpmaskVirtual) Op {
	if len(vectors) == 1 {
		return r.at(&vectors[0])
	}
	top := bits.Len(uint(len(vectors)-1)) - 1
	low := r.pick(vectors[:1<<top], index)
	if address, isMemory := low.(Mem); isMemory {
		low = loadWide(address)
	}
	return blend(index[top], r.pick(vectors[1<<top:], index), low)
}
