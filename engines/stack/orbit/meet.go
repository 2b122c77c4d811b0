package orbit

import (
	"encoding/binary"
	"math/bits"
)

// findNeighbours stores for each lone piece the later ones whose segments share a cell
// with its own, and returns the set of those that have any. It also sets touching.
func (e *engine) findNeighbours(neighbours *[maxPieces]uint16) (paired uint32) {
	// reach[k] holds four sets of 16 bits: the segments that start by row k, the segments that do not end
	// before row k, and the same two for column k. Each word starts out as its difference from reach[k-1].
	reach := [stride]uint64{0xffff<<16 | 0xffff<<48}
	segments := e.segmentOf[:e.count]
	self := uint64(1)
	for _, s := range segments {
		first, past := s.first(), (s.last()+stride+1)%256
		reach[first/stride] ^= self
		reach[past/stride] ^= self << 16
		reach[first%stride] ^= self << 32
		reach[past%stride] ^= self << 48
		self *= 2
	}
	var sets uint64
	for k := range stride {
		sets ^= reach[k]
		reach[k], e.touching[k] = sets, sets&(sets>>16)
	}
	later, self := uint64(e.live), 1
	for id, s := range segments {
		later &^= self
		rows := reach[s.last()/stride] & (reach[s.first()/stride] >> 16)
		columns := reach[s.last()%stride] & (reach[s.first()%stride] >> 16)
		near := rows & (columns >> 32) & later
		neighbours[id] = uint16(near)
		paired |= uint32(self & uint64(-int64(near)>>63))
		self *= 2
	}
	return paired & e.live
}

// expectLoneMeetings expects the meetings of lone pieces with each other.
func (e *engine) expectLoneMeetings() {
	var neighbours [maxPieces]uint16
	// One loop for all the pairs, since the end of each inner one would be mispredicted.
	for paired := e.findNeighbours(&neighbours); paired != 0; {
		a := bits.TrailingZeros32(paired) & idMask
		near := uint32(neighbours[a])
		rest := near & (near - 1)
		e.expect(e.meetSegments(a, bits.TrailingZeros32(near)), paired&-paired|near&-near)
		neighbours[a] = uint16(rest)
		paired &= paired - uint32(bit(rest == 0))
	}
}

// meetSegments returns when two lone pieces whose segments share a cell first meet.
// Piece i moves before piece j.
func (e *engine) meetSegments(i, j int) moment {
	a, b := e.segmentOf[i&idMask], e.segmentOf[j&idMask]
	p, q := uint32(a.period()), uint32(b.period())
	// In any turn, a is seen after its go, and b both before and after its own.
	phaseA, phaseB := uint32(a.phase())+1, uint32(b.phase())
	if a.vertical() == b.vertical() {
		// They pace one segment. Either a treads on the heels of b, or their phases come to be opposite.
		goes := int((3*p - phaseA - phaseB) % p)
		goes &= -bit((phaseA+p-phaseB)%p != 0)
		mover, _ := swapIf(goes&1, i, j)
		return momentOf(origin+goes/2, mover)
	}
	// The crossing is as far along each as the other's first cell is.
	rotation := int(4 * a.vertical())
	firstA, firstB := bits.RotateLeft8(uint8(a.first()), rotation), bits.RotateLeft8(uint8(b.first()), rotation)
	visitsA := e.visits[a.span()][(firstB-firstA)%stride]
	visitsB := e.visits[b.span()][(firstA/stride-firstB/stride)%stride]
	const window = 63 // turns in a word, since b is also seen a turn later
	phaseA -= p & -uint32(bit(phaseA > p))
	for turns := 0; ; {
		// A bit for each turn in which the piece is on the crossing.
		atA := visitsA>>(phaseA%64) | visitsA<<((p-phaseA)%64)
		atB := visitsB>>(phaseB%64) | visitsB<<((q-phaseB)%64)
		if both := atA & (atB | atB>>1); both != 0 {
			wait := bits.TrailingZeros64(both)
			mover, _ := swapIf(int(atB>>(wait&63)&1), j, i) // a lands on b if b is there already
			return momentOf(origin+turns+wait, mover)
		}
		turns += window
		if turns >= e.cofactors.lcm(p, q) {
			return never
		}
		phaseA, phaseB = (phaseA+window)%p, (phaseB+window)%q
	}
}

// meetPaths and meetLone take eight turns at a time. Each move of the two stacks in a turn gets a word with
// a byte for each turn, which is 0 if the stacks are on one cell after that move. The other stack is
// then at an offset from the turn's index: 0 for its start, middles, or 1 for its end.

// meetPaths returns the first moment from now on at which two stacks are on one cell.
// From the horizon on, its answer means nothing.
func (e *engine) meetPaths(a, b *path, now moment) moment {
	if a.low > b.low {
		a, b = b, a
	}
	atHighA, atLowB, atHighB := b.offsetAt(a.high), a.offsetAt(b.low), a.offsetAt(b.high)
	turn := now.turn()
	together := e.cofactors.lcm(uint32(max(a.period, b.period)), uint32(min(a.period, b.period)))
	last := min(e.horizon, max(turn+1, a.leadIn(), b.leadIn())+together)
	for i, j := a.index(turn), b.index(turn); turn < last; turn += 8 {
		lowA, highA := e.read(i+middles)^e.read(j), e.read(i+1)^e.read(j+atHighA)
		lowB, highB := e.read(j+middles)^e.read(i+atLowB), e.read(j+1)^e.read(i+atHighB)
		hits := (zeros(lowA) | zeros(highA) | zeros(lowB) | zeros(highB)) & (ones << 7)
		for ; hits != 0; hits &= hits - 1 {
			h := firstHit(hits, turn, now)
			wait := min(h.wait(a.low, lowA), h.wait(a.high, highA), h.wait(b.low, lowB), h.wait(b.high, highB))
			if wait < noWait {
				return now + moment(wait)
			}
		}
		i, j = a.nextWord(i), b.nextWord(j)
	}
	return never
}

// meetLone is meetPaths for a stack and a lone piece. The lone piece's cells come from its wave.
func (e *engine) meetLone(a *path, id int, now moment) moment {
	s := e.segmentOf[id&idMask]
	wave, unit, first := &e.waves[s.span()], uint64(s.unit()), uint64(s.first())*ones
	cellsFrom := func(phase uint32) uint64 {
		phase %= 32
		return first + unit*binary.LittleEndian.Uint64(wave[phase:phase+8])
	}
	atLow, atHigh, atLone := uint32(bit(a.low > id)), uint32(bit(a.high > id)), a.offsetAt(id)
	turn, period := now.turn(), uint32(s.period())
	last := min(e.horizon, max(turn+1, a.leadIn())+e.cofactors.lcm(uint32(a.period), period))
	phase, advance := (uint32(turn-origin)+uint32(s.phase()))%period, 8%period
	for i := a.index(turn); turn < last; turn += 8 {
		low, high := e.read(i+middles)^cellsFrom(phase+atLow), e.read(i+1)^cellsFrom(phase+atHigh)
		lone := e.read(i+atLone) ^ cellsFrom(phase+1)
		for hits := (zeros(low) | zeros(high) | zeros(lone)) & (ones << 7); hits != 0; hits &= hits - 1 {
			h := firstHit(hits, turn, now)
			wait := min(h.wait(a.low, low), h.wait(a.high, high), h.wait(id, lone))
			if wait < noWait {
				return now + moment(wait)
			}
		}
		i, phase = a.nextWord(i), phase+advance
		phase -= period & -uint32(bit(phase >= period))
	}
	return never
}

// zeros sets the high bit of every byte that is 0, and perhaps of some above one.
func zeros(word uint64) uint64 { return (word - ones) &^ word }

// A hit is a turn in which two stacks may meet.
type hit struct {
	shift int // of its byte in the words
	start int // the goes from now until it starts, which is negative if it has
}

func firstHit(hits uint64, turn int, now moment) hit {
	shift := bits.TrailingZeros64(hits) & 56
	return hit{shift, int(momentOf(turn+shift/8, 0) - now)}
}

const noWait = 1 << 56

// wait returns the goes from now until that of a piece, or noWait or more if that go is past or leaves the two apart.
func (h hit) wait(piece int, word uint64) uint64 {
	return uint64(h.start+piece) | word>>(h.shift&63)<<56
}

// offsetAt returns where in its turn the stack is at the go of a piece that is not its own.
func (p *path) offsetAt(piece int) int {
	return middles*bit((p.low < piece) != (p.high < piece)) + bit(p.high < piece)
}

// nextWord returns the index of eight turns later.
func (p *path) nextWord(index int) int {
	return index + 8 - p.lap&-bit(index+8 >= p.loop+p.lap)
}
