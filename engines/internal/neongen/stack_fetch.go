package main

import "unsafe"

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
