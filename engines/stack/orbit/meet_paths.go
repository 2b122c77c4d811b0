package orbit

import "math/bits"

// meetPaths returns the first moment from now on at which two stacks are on one cell.
// From the horizon on, its answer means nothing.
func (e *engine) meetPaths(a, b *path, now moment) moment {
	if a.low > b.low {
		a, b = b, a
	}
	// Where the other stack is at each end's go, as an offset from the turn's index: 0 for its
	// start, its middle, or 1 for its end. At the go of a's low end, b is at its start.
	interleaved, encloses := -bit(a.high > b.low), -bit(a.high > b.high)
	atHighA := b.middle&interleaved&^encloses | 1&encloses
	atLowB := a.middle&interleaved | 1&^interleaved
	atHighB := a.middle&encloses | 1&^encloses

	turn := now.turn()
	bothLoop := max(turn+1, a.loop-a.shift, b.loop-b.shift)
	together := e.cofactors.lcm(uint32(max(a.period, b.period)), uint32(min(a.period, b.period)))
	last := min(e.horizon, bothLoop+together)
	for i, j := a.index(turn), b.index(turn); turn < last; turn += 8 {
		// For each of the four goes in each of eight turns, a byte that is 0 if they are together after it.
		lowA, highA := e.read(i+a.middle)^e.read(j), e.read(i+1)^e.read(j+atHighA)
		lowB, highB := e.read(j+b.middle)^e.read(i+atLowB), e.read(j+1)^e.read(i+atHighB)
		hits := (zeros(lowA) | zeros(highA) | zeros(lowB) | zeros(highB)) & (ones << 7)
		for ; hits != 0; hits &= hits - 1 {
			// A go that is apart, or past, gets a wait with high bits set.
			at := bits.TrailingZeros64(hits) & 56
			wait := int(momentOf(turn+at/8, 0) - now)
			soonest := min(
				uint64(wait+a.low)|lowA>>at<<56, uint64(wait+a.high)|highA>>at<<56,
				uint64(wait+b.low)|lowB>>at<<56, uint64(wait+b.high)|highB>>at<<56)
			if soonest < 1<<56 {
				return now + moment(soonest)
			}
		}
		i, j = a.nextWord(i), b.nextWord(j)
	}
	return never
}

// zeros sets the high bit of every byte that is 0, and perhaps of some above one.
func zeros(word uint64) uint64 { return (word - ones) &^ word }

// nextWord returns the index of eight turns later.
func (p *path) nextWord(index int) int {
	return index + 8 - p.lap&-bit(index+8 >= p.loop+p.lap)
}
