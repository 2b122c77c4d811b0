package orbit

import "math/bits"

// findNeighbours stores for each lone piece the later ones whose segments share a cell
// with its own, and returns the set of those that have any. It also sets touching.
func (e *engine) findNeighbours(neighbours *[maxPieces]uint16) (paired uint32) {
	// Four sets of 16 bits, by k: the segments that start by row k, those that do not end before
	// it, and the same for column k. Each starts out as its difference from the one before.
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
