package main

import (
	"unsafe"

	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
)

func stackKernels() {
	roundKernel()
	surveyKernel()
}

// layout is only for taking offsets from.
var layout lanes.Group

// The general registers of the round. R0 to R17, R19 and R20 are the fetch's.
const (
	groups, groupsLeft = "R21", "R22"
	firstLane          = "R23" // 0 or 16: a register holds half of a lanes.Vector
	half               = "R24" // the group's address plus firstLane
	turns              = "R25"
)

func at(field *lanes.Vector) address {
	return address{half, int(uintptr(unsafe.Pointer(field)) - uintptr(unsafe.Pointer(&layout)))}
}

// A position is what stays in registers for a round.
type position struct {
	cells, levels [lanes.Pieces]vector
	around        vector // the board's byte for the next mover's cell
	stopped       vector
}

// roundKernel writes the loops over groups, their halves and turns. A turn is unrolled.
func roundKernel() {
	function("playRound", 0, 16)
	emit("MOVD groups+0(FP), %s", groups)
	emit("MOVD count+8(FP), %s", groupsLeft)
	emit("MOVD ZR, %s", firstLane)

	label("half")
	emit("MOVD (%s), %s", groups, half)
	findBoards()
	emit("ADD %s, %s", firstLane, half)
	p := &position{stopped: load(at(&layout.Stopped)), around: new(register)}
	for i := range lanes.Pieces {
		p.cells[i], p.levels[i] = load(at(&layout.Now.Cell[i])), load(at(&layout.Now.Level[i]))
	}
	p.save()
	startFetch(p.cells[0]).finish(p.around)
	emit("MOVD $%d, %s", lanes.RoundTurns, turns)

	label("turn")
	for mover := range lanes.Pieces {
		p.step(mover)
	}
	p.endTurn()
	emit("SUBS $1, %s", turns)
	emit("BNE turn")
	keep(p.around)

	for i := range lanes.Pieces {
		store(at(&layout.Now.Cell[i]), p.cells[i])
		store(at(&layout.Now.Level[i]), p.levels[i])
	}
	store(at(&layout.Stopped), p.stopped)
	storeStoppedBits(p.stopped)
	emit("EOR $%d, %s", width, firstLane)
	emit("CBNZ %s, half", firstLane)
	emit("ADD $8, %s", groups)
	emit("SUBS $1, %s", groupsLeft)
	emit("BNE half")
	emit("RET")
}

// eachRow visits the rows of the position beside those of the saved one.
func (p *position) eachRow(visit func(now vector, saved address)) {
	for i := range lanes.Pieces {
		visit(p.cells[i], at(&layout.Saved.Cell[i]))
		visit(p.levels[i], at(&layout.Saved.Level[i]))
		visit(load(at(&layout.Now.Back[i])), at(&layout.Saved.Back[i]))
	}
}

func (p *position) save() {
	comment("Save the positions that Go has marked.")
	marked := load(at(&layout.Save))
	emit("VMOV V%d.D[0], R16", addPairs(marked, marked))
	emit("CBZ R16, saved")
	p.eachRow(func(now vector, saved address) {
		row := load(saved)
		setWhere(marked, row, now)
		store(saved, row)
	})
	store(at(&layout.Save), all(0))
	label("saved")
}

func (p *position) endTurn() {
	comment("Count the turn, and stop the lanes that are due.")
	played := equal(load(at(&layout.WasStopped)), all(0))
	left := add(load(at(&layout.Left)), played)
	store(at(&layout.Left), left)
	store(at(&layout.Ended), or(load(at(&layout.Ended)), and(played, p.stopped)))

	comment("Nearly all periods are even, so look for a repeat on even turns alone.")
	emit("TBZ $0, %s, compared", turns)
	differences := [2]vector{p.stopped}
	p.eachRow(func(now vector, saved address) {
		differences[0], differences[1] = fold(or, differences[1], xor(now, load(saved))), differences[0]
	})
	repeated := equal(or(differences[0], differences[1]), all(0))
	store(at(&layout.Repeated), or(load(at(&layout.Repeated)), repeated))
	orInto(p.stopped, repeated, p.stopped)
	label("compared")

	orInto(p.stopped, equal(left, all(0)), p.stopped)
	store(at(&layout.WasStopped), p.stopped)
}

func storeStoppedBits(stopped vector) {
	comment("Give each lane its bit, and add them up into two bytes.")
	bits := and(stopped, table(func(lane int) byte { return 1 << (lane % 8) }))
	for range 3 {
		bits = addPairs(bits, bits)
	}
	emit("VMOV V%d.H[0], R16", bits)
	emit("MOVD (%s), R17", groups)
	emit("ADD %s>>3, R17", firstLane)
	emit("MOVH R16, %d(R17)", unsafe.Offsetof(layout.StoppedBits))
}

// surveyKernel turns the colours of a board into the surroundings of each cell, a row at a time.
func surveyKernel() {
	const board, cells, edges, size, left, above, below = "R0", "R1", "R2", "R3", "R4", "R5", "R6"
	function("survey", 0, 32)
	emit("MOVD board+0(FP), %s", board)
	emit("MOVD cells+8(FP), %s", cells)
	emit("MOVD edges+16(FP), %s", edges)
	emit("MOVD size+24(FP), %s", size)
	emit("MOVD %s, %s", size, left)
	neighbours := [4]address{
		stack.Right: {cells, 1}, stack.Left: {cells, -1}, stack.Up: {base: above}, stack.Down: {base: below},
	}
	codes := table(lanes.SurroundingsAt)

	label("row")
	emit("SUB %s, %s, %s", size, cells, above)
	emit("ADD %s, %s, %s", size, cells, below)
	colour := func(d stack.Direction) vector {
		return greatest(load(neighbours[d]), load(address{edges, int(d) * len(lanes.Edges{}[0])}))
	}
	along := func(forth stack.Direction) vector {
		return shuffle(codes, or(colour(forth), shiftLeft(colour(forth.Reverse()), 2)))
	}
	store(address{base: board}, or(along(stack.Right), shiftLeft(along(stack.Up), 4)))
	emit("ADD $%d, %s", lanes.Pitch, board)
	emit("ADD $%d, %s", lanes.Pitch, edges)
	emit("MOVD %s, %s", below, cells)
	emit("SUBS $1, %s", left)
	emit("BGT row")
	keep(codes)
	emit("RET")
}

// step is one go in newgame2. There are no stacks, only each piece's cell and level.
// Sums of masks count pieces, negated.
func (p *position) step(mover int) {
	from, to, stays, red := p.steer(mover)
	level := p.levels[mover]
	var sharing, landedOn vector
	count := func(i int) {
		sharing = fold(add, sharing, equal(p.cells[i], from))
		landedOn = fold(add, landedOn, equal(p.cells[i], to))
	}
	carry := func(i int) (rides vector) {
		rides = and(equal(p.cells[i], from), atLeast(p.levels[i], level))
		setWhere(rides, p.cells[i], to)
		return rides
	}

	comment("The next mover comes first, so that its fetch can go on beside the rest.")
	next := (mover + 1) % lanes.Pieces
	count(next)
	nextRides := carry(next)
	fetch := startFetch(p.cells[next])
	for n := 2; n < lanes.Pieces; n++ {
		count((mover + n) % lanes.Pieces)
		fetch.advance()
	}
	riders := add(sharing, level)
	others := subtract(subtract(all(0), riders), landedOn) // in the new stack
	orInto(p.stopped, andNot(atLeast(others, load(at(&layout.Safe))), stays), p.stopped)

	comment("Red flips the bits of a level, which reverses the order; one offset then suits the whole load.")
	newLevel := subtract(subtract(all(0), landedOn), and(riders, red))
	offset := subtract(newLevel, xor(level, red))
	lift := func(i int, rides vector) { setWhere(rides, p.levels[i], add(xor(p.levels[i], red), offset)) }
	lift(next, nextRides)
	fetch.finish(p.around)
	for n := 2; n < lanes.Pieces; n++ {
		i := (mover + n) % lanes.Pieces
		lift(i, carry(i))
	}
	setUnless(stays, level, newLevel)
}

// steer turns and moves the mover as the board demands. One that stays goes from and to a cell that no piece is on.
func (p *position) steer(mover int) (from, to, stays, red vector) {
	comment("Look up what the mover does. In a stopped lane it is idle.")
	stride, back := load(at(&layout.Stride[mover])), at(&layout.Now.Back[mover])
	setWhere(overlap(stride, all(0x80)), p.around, shiftRight(p.around, 4))
	index := and(add(or(p.around, p.stopped), load(back)), all(lanes.Idle))
	lookUp := func(field func(lanes.Outcome) byte) vector {
		return shuffle(table(func(i int) byte { return field(lanes.Outcomes()[i]) }), index)
	}
	cell := p.cells[mover]
	stays = lookUp(func(o lanes.Outcome) byte { return lanes.Mask(o.Sign == 0) })
	from = or(cell, stays)
	addProduct(stride, lookUp(func(o lanes.Outcome) byte { return byte(o.Sign) }), cell)
	store(back, lookUp(func(o lanes.Outcome) byte { return o.Back }))
	return from, or(cell, stays), stays, lookUp(func(o lanes.Outcome) byte { return lanes.Mask(o.Red) })
}

// A fetch looks up, in each lane's own board, the surroundings of a piece. NEON has
// no gather, so it uses scalar loads, which are spread among the vector instructions.
// R0 to R15 point to the boards. Cells and results pass through words of eight lanes.
type fetch struct {
	written int // pairs of lanes so far, while the kernel is being written
}

var cellsOfEight, resultsOfEight = [2]string{"R16", "R17"}, [2]string{"R19", "R20"}

// oneLane is the assembler's own temporary, which none of these instructions needs.
const oneLane = "R27"

// findBoards points a register to each lane's board. It needs half to be the group's own address.
func findBoards() {
	size := len(layout.Boards[0])
	emit("MOVD $%d, R16", size)
	emit("MADD R16, %s, %s, R0", half, firstLane)
	emit("ADD $%d, R0", unsafe.Offsetof(layout.Boards))
	for lane := 1; lane < width; lane++ {
		emit("ADD $%d, R%d, R%d", size, lane-1, lane)
	}
}

func startFetch(cells vector) *fetch {
	for i, word := range cellsOfEight {
		emit("VMOV V%d.D[%d], %s", cells, i, word)
	}
	return new(fetch)
}

// advance writes the fetch of one more lane in each word.
func (f *fetch) advance() {
	for i, word := range cellsOfEight {
		emit("UBFX $%d, %s, $8, %s", 8*f.written, word, oneLane)
		if f.written == 0 {
			emit("MOVBU (R%d)(%s), %s", 8*i, oneLane, resultsOfEight[i])
			continue
		}
		emit("MOVBU (R%d)(%s), %[2]s", 8*i+f.written, oneLane)
		emit("ORR %s<<%d, %s", oneLane, 8*f.written, resultsOfEight[i])
	}
	f.written++
}

// finish writes the rest of the fetch, which leaves its result in a vector.
func (f *fetch) finish(result vector) {
	for f.written < 8 {
		f.advance()
	}
	emit("FMOVD %s, F%d", resultsOfEight[0], result)
	emit("VMOV %s, V%d.D[1]", resultsOfEight[1], result)
}
