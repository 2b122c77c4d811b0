package main

import (
	"unsafe"

	"github.com/boardbench/boardbench/engines/internal/lanes"
)

const kingGroups = lanes.KingLanes / width

// kingKernel plays blocks of moves in every lane. Lane n's start at moves + n*stride.
func kingKernel() {
	const state, moves, stride, blocks, lane, scratch = "R0", "R1", "R2", "R3", "R4", "R5"
	function("playBlocks", lanes.KingLanes*lanes.KingBlock+width, 48)
	emit("MOVD state+0(FP), %s", state)
	emit("MOVD moves_base+8(FP), %s", moves)
	emit("MOVD stride+32(FP), %s", stride)
	emit("MOVD blocks+40(FP), %s", blocks)
	emit("ADD $%d, RSP, %s", width, scratch) // aligned, and past the saved link register
	kingsAt := address{state, int(unsafe.Offsetof(lanes.Kings{}.King))}
	stonesAt := address{state, int(unsafe.Offsetof(lanes.Kings{}.Stone))}
	movesAt := func(group, move int) address { return address{scratch, width * (kingGroups*move + group)} }

	var kings, stones [kingGroups]vector
	for g := range kingGroups {
		kings[g], stones[g] = widen(load(kingsAt.plus(width*g))), widen(load(stonesAt.plus(width*g)))
	}
	steps, offBoard := table(lanes.KingStep), all(0x88)

	label("block")
	emit("MOVD %s, %s", moves, lane)
	for g := range kingGroups {
		comment("Transpose a vector's moves.")
		var rows [width]vector
		for i := range rows {
			rows[i] = load(address{base: lane})
			emit("ADD %s, %s", stride, lane)
		}
		for move, column := range transpose(rows) {
			store(movesAt(g, move), column)
		}
	}
	comment("Play them. The vectors take turns, so that none waits for its last step.")
	for move := range lanes.KingBlock {
		for g := range kingGroups {
			kingStep(kings[g], stones[g], shuffle(steps, load(movesAt(g, move))), offBoard)
		}
	}
	emit("ADD $%d, %s", lanes.KingBlock, moves)
	emit("SUBS $1, %s", blocks)
	emit("BNE block")
	keep(steps, offBoard)

	for g := range kingGroups {
		store(kingsAt.plus(width*g), narrow(kings[g]))
		store(stonesAt.plus(width*g), narrow(stones[g]))
	}
	emit("RET")
}

// widen turns 8*row + column into 16*row + column, and narrow turns it back.
func widen(squares vector) vector  { return add(squares, and(squares, all(0x38))) }
func narrow(squares vector) vector { return subtract(squares, shiftRight(and(squares, all(0x70)), 1)) }

// transpose swaps ever larger blocks across the diagonal.
func transpose(rows [width]vector) [width]vector {
	for round, elements := range []string{"B16", "H8", "S4", "D2"} {
		evens, odds := arranged("VTRN1", elements).fresh, arranged("VTRN2", elements).fresh
		for i := range rows {
			j := i ^ 1<<round
			if i < j {
				rows[i], rows[j] = evens(rows[i], rows[j]), odds(rows[i], rows[j])
			}
		}
	}
	return rows
}

// kingStep plays a move. It counts if the piece in front, the pushed stone or else the king, stays on the board.
func kingStep(k, stone, step, offBoard vector) {
	next := add(k, step)
	push := and(equal(next, stone), step)
	skipped := overlap(add(next, push), offBoard)
	setUnless(skipped, k, next)
	addInto(stone, andNot(push, skipped), stone)
}
