package sampler

import "time"

// lengthen grows the slices of a b.N benchmark until an op takes as long in one as in a much longer call.
// A cost that comes once in many iterations of one call, or grows with them, shows in no shorter slice.
func (s *scout) lengthen() error {
	if s.loops || s.ignoresN {
		return nil
	}
	// A false finding would make every slice long and noisy, so it takes more votes than the search for their length.
	const toFind, toGoOn = 6, 3
	for votes := toFind; ; votes = toGoOn {
		s.ops = wholeBatches(s.ops)
		long := wholeBatches(int(min(mostOps, float64(s.length)/2/s.opTime)))
		if long < 2*s.ops {
			return nil
		}
		differs, err := s.differs(long, votes)
		if err != nil || !differs {
			return err
		}
		s.ops = min(8*s.ops, long)
		s.parts = 1
		if s.ops == long {
			s.cautions = append(s.cautions, "The time of an op depends on b.N, so go test may show another.")
		}
	}
}

// differs reports whether an op takes another time in a long call than in the slices.
// Long calls take turns with as many ops in slices, and only neighbours are compared, since machines drift.
func (s *scout) differs(long, votes int) (_ bool, err error) {
	var inSlices, inCall float64
	if steady := s.watched[s.settled():]; steady[len(steady)-1].Ops == s.ops && !s.subtracts {
		inSlices = s.perOp(steady)
	} else if inSlices, err = s.stretch(long, s.ops); err != nil {
		return false, err
	}
	var p poll
	for p.isOpen(votes) && err == nil {
		if p.asked%2 == 0 {
			inCall, err = s.stretch(long, long)
		} else {
			inSlices, err = s.stretch(long, s.ops)
		}
		p.add(inCall / inSlices)
	}
	return p.agreeing() == votes, err
}

// A poll counts the comparisons in which a long call was clearly slower than the slices, or clearly faster.
type poll struct{ asked, slower, faster int }

func (p *poll) add(ratio float64) {
	const tolerance = 1.1
	p.asked++
	if ratio > tolerance {
		p.slower++
	} else if ratio < 1/tolerance {
		p.faster++
	}
}

func (p *poll) agreeing() int { return max(p.slower, p.faster) }

// isOpen reports whether the votes may yet be had. The first comparison ends the poll if it shows nothing, as it does
// for most benchmarks. After that one comparison may dissent, so that an upset does not hide a real cost.
func (p *poll) isOpen(votes int) bool {
	return p.asked == 0 || p.agreeing() > 0 && p.agreeing() >= p.asked-1 && p.agreeing() < votes
}

// stretch plays so many ops in calls of the given length, and returns the time of an op.
func (s *scout) stretch(ops, callOps int) (float64, error) {
	extra := 0
	if s.subtracts {
		extra = 1
	}
	var calls []slice
	for played := 0; played < ops; played += callOps {
		call, err := s.probe(callOps + extra)
		if err != nil {
			return 0, err
		}
		calls = append(calls, call)
	}
	return s.perOp(calls), nil
}

// perOp returns the time of an op in some calls, without their set-up.
func (s *scout) perOp(calls []slice) float64 {
	all := total(calls)
	if !s.subtracts {
		return float64(s.timed(all)) / float64(all.Ops)
	}
	return float64(s.timed(all)-s.timed(s.one)*time.Duration(len(calls))) / float64(max(1, all.Ops-len(calls)))
}
