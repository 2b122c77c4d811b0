package islands

// The pieces in play take their goes in a fixed order, so goes are simply numbered, and a piece that has
// a go at time t has its next at t+count. The timeline holds a step for each time. The next count steps
// say what the pieces are about to do, and the earlier ones are the record in which laps are found.
//
// Nothing is ever taken off the board. A cell is busy until the next go of its bottom piece, and that time
// also says which piece this is. So a lone piece that steps onto an empty cell makes one comparison and two
// stores.

const (
	// capacity is how many goes the timeline holds.
	capacity = 1 << 15
	// reserved is less than any value of timeline.busyUntil that marks an island's cell, and later than any time.
	reserved = 2 * capacity
)

// A step is one go. From the lowest bit it holds the cell and the direction with which the mover ends the go,
// whether it lands on red, a link to the piece directly above the mover, and two flags.
//
// The link is slots plus the time from this go to the next go of the piece above. That piece leaves at its
// own go, so the link then expires by itself, and the mover has a rider exactly if the link points forward.
// A link of 0 has always expired, and stands for no piece.
type step uint32

const (
	dirShift  = 8
	redShift  = 10
	linkShift = 11

	cellBits  = 1<<dirShift - 1
	placeBits = 1<<redShift - 1 // the cell and the direction
	dirBits   = placeBits - cellBits
	redBit    = 1 << redShift
	moverBits = placeBits | redBit

	// carries is the top bit of the link, which is set if the link points forward.
	carries = slots << linkShift
	// flips marks a mover that takes its only rider onto red.
	flips = 1 << 16
	// heavy marks a go that only move can play. Every go with two riders or more has this flag.
	heavy = 1 << 17

	// tall replaces the link and the flags of a go that is over, if its riders are listed in timeline.loads.
	tall = heavy | carries
)

func (s step) cell() uint8 { return uint8(s) }

// above returns the next go of the piece above the mover, given the time of this step.
// If the result is not in the future, no piece is above.
func (s step) above(time uint) uint { return time + uint(uint16(s)>>linkShift) - slots }

// link returns the link from the step at one time to the piece whose next go is at another.
func link(time, above uint) step { return step(above+slots-time) << linkShift }

// A timeline plays the goes of the pieces in play.
type timeline struct {
	stretch
	goal int // the height that ends the game
	// pairsBefore is the time before which a host may take a second piece without a look at the goal.
	pairsBefore uint
	// met has, for each column, a bit for each piece that it has met: bit i is the piece that moves i goes later.
	met [slots]set

	busyUntil [cells]uint32
	table

	steps [capacity]step
	// loads lists the riders of each tall go from the top down, each by how many goes later it moves.
	loads [capacity]list
}

func (t *timeline) at(time uint) step     { return t.steps[time%capacity] }
func (t *timeline) set(time uint, s step) { t.steps[time%capacity] = s }

// playLight plays the goes from now until end, and returns the time at which it stopped. It stops early before
// a go that needs move: one that involves three pieces, or heads for a reserved cell.
func (t *timeline) playLight(now, end uint) uint {
	count := t.count % slots
	if end > capacity-2*slots || count < 2 {
		return now // the first test only removes bounds checks; the second allows the reading ahead
	}
	for ; now < end; now++ {
		// Steps are read two goes ahead. Once a load has overtaken a store to its address, the processor
		// makes it wait for the addresses of all earlier stores, and that of the store to busyUntil comes late.
		s, following := t.steps[now], t.steps[now+1]
		for {
			if now >= end {
				return now
			}
			if s >= flips || t.busyUntil[s.cell()] > uint32(now) {
				break
			}
			t.steps[now+count] = t.next(s)
			third := t.steps[now+2]
			t.busyUntil[s.cell()] = uint32(now + count)
			now, s, following = now+1, following, third
		}

		// The mover lands on a lone piece, or takes its rider onto red. Either way it ends up on top of a pair.
		host := uint(t.busyUntil[s.cell()])
		if s >= carries {
			if host > now || s >= heavy {
				return now
			}
			host = now + uint(s>>linkShift)%slots
			t.busyUntil[s.cell()] = uint32(host)
		} else {
			if host >= t.pairsBefore || max(t.at(host).above(host), t.at(host-count).above(host-count)) > now {
				return now
			}
			t.meet(now, host)
		}
		t.pair(host, now+count, s)
	}
	return now
}

// pair puts a piece that has just taken step s, and moves next at time due, on a lone host.
//
// The host moves first, so the rider is sure to be carried, and its step is worked out from there at once.
// Unless the host heads for red, it then needs no flag: its go is played as if it were alone, and the rider
// leaves by itself. That saves a mispredicted branch for each pair. The price is that the host's next step has
// no link to the rider, which reveal mends.
func (t *timeline) pair(host, due uint, s step) {
	under := &t.steps[host%capacity]
	t.steps[due%capacity] = t.next(*under&cellBits | s&dirBits)
	*under = *under&moverBits | step(due+slots-host)<<linkShift | *under&redBit*(flips/redBit)
}

// reveal gives the step at time due its link, if that piece has carried a rider as pair describes, and the
// rider's next go is at time now or later.
func (t *timeline) reveal(due, now uint) {
	last := t.at(due - t.count)
	if rider := last.above(due - t.count); rider >= now && last < flips && t.at(due) <= moverBits {
		t.putOn(due, rider)
	}
}

// putOn links the pieces whose next goes are at the given times. If the lower moves first, its go is heavy.
func (t *timeline) putOn(lower, upper uint) {
	l := link(lower, upper)
	t.set(lower, t.at(lower)&moverBits|l|l&carries*(heavy/carries))
}

// meet notes a meeting of two pieces, given the times of two goes that are less than a turn apart.
func (t *timeline) meet(earlier, later uint) {
	t.met[t.column(earlier)] |= 1 << ((later - earlier) % slots)
}

// move plays any go that does not head for a reserved cell, and reports whether it ends the game.
func (t *timeline) move(now uint) (ended bool) {
	s, due := t.at(now), now+t.count
	red := -uint(s >> redShift & 1) // all ones or none, since a branch on the colour could not be predicted

	// Move the load, and link its pieces in their new order.
	t.set(due, t.next(s))
	height, previous := 1, due
	var load list
	for rider := s.above(now); rider > now; height++ {
		above := t.at(rider).above(rider)
		t.set(rider, t.next(s&cellBits|t.at(rider-t.count)&dirBits))
		swap := (previous ^ rider) & red
		t.putOn(previous^swap, rider^swap)
		load = load*slots + list(rider-now)
		previous, rider = rider, above
	}
	bottom := due ^ (due^previous)&red
	if height > 2 {
		t.loads[now%capacity] = load
		t.set(now, s&moverBits|tall)
	}

	host := uint(t.busyUntil[s.cell()])
	if host <= now {
		t.busyUntil[s.cell()] = uint32(bottom)
		if height == 2 && red != 0 {
			t.pair(bottom, due, s) // or else a pair on red cells would stay heavy for ever
		}
		return false
	}

	t.meet(now, host)
	t.reveal(host, now+1)
	for height++; t.at(host).above(host) > now; height++ {
		above := t.at(host).above(host)
		t.putOn(host, above) // a pair's bottom piece is no longer light
		host = above
	}
	t.putOn(host, bottom)
	return height >= t.goal
}
