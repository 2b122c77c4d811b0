package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
)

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
