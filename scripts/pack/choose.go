package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"slices"

	"github.com/boardbench/boardbench/internal/games/smallcase"
	"github.com/boardbench/boardbench/internal/judge/faults"
	"github.com/boardbench/boardbench/internal/judge/pack/mutant"
)

const (
	sampleSize = 6000 // cases from which the mutants are taken
	passes     = 3
	starts     = 300  // cases tried as the start of a climb
	steps      = 4000 // of a climb
	work       = 6000 // mutants played in each of those two stages, at most
)

// A slot is a place in the pack, and says what its case must be like.
type slot[C any] struct {
	name string
	draw func(*rand.Rand) C
	fits func(*C) bool // nil for a case that is given and stays as it is
	c    C

	caught []int // the targets that c catches
}

// A target is a fault or a mutant that the pack should catch.
type target struct {
	fault   *faults.Fault
	mutant  mutant.Mutant
	witness int // a case of the sample that catches the mutant
	worth   int
	caught  int // by so many slots
}

// A chooser fills each slot in turn with the case that catches most of what the
// other slots miss.
type chooser[C any] struct {
	space  smallcase.Space[C]
	faults faults.Set[C]
	lab    mutant.Lab[C]

	random    *rand.Rand
	sample    []C
	targets   []target
	byPattern map[mutant.Pattern][]int
	played    int
}

func (ch *chooser[C]) fill(slots []slot[C]) error {
	ch.random = rand.New(rand.NewPCG(1, 1))
	ch.listTargets()
	for i := range slots {
		if slots[i].fits == nil {
			ch.enter(&slots[i])
		}
	}
	for pass := range passes {
		// The large cases go first, which leaves the small ones what they are best at.
		for i := range slices.Backward(slots) {
			s := &slots[i]
			if s.fits == nil {
				continue
			}
			for _, t := range s.caught {
				ch.targets[t].caught--
			}
			if pass == 0 && !ch.findFit(s) {
				return fmt.Errorf("no case fits %s", s.name)
			}
			ch.improve(s)
			ch.enter(s)
		}
		log.Printf("pass %d misses %d of %d faults and mutants", pass+1, len(ch.missed()), len(ch.targets))
	}
	return nil
}

// listTargets gives every combination of a mask and a slip the same worth in all,
// so that a broad mutant counts for more than a narrow one.
func (ch *chooser[C]) listTargets() {
	for _, f := range ch.faults.List {
		ch.targets = append(ch.targets, target{fault: f, worth: 1e8})
	}
	for n := range sampleSize {
		ch.sample = append(ch.sample, ch.space.Nth(1, n))
	}
	mutants, witnesses := ch.lab.Catchable(ch.sample, ch.lab.Masks)
	kindOf := func(m mutant.Mutant) mutant.Mutant { m.Value = 0; return m }
	kinds := map[mutant.Mutant]int{}
	for _, m := range mutants {
		kinds[kindOf(m)]++
	}
	ch.byPattern = map[mutant.Pattern][]int{}
	for i, m := range mutants {
		ch.byPattern[m.Pattern] = append(ch.byPattern[m.Pattern], len(ch.targets))
		ch.targets = append(ch.targets, target{mutant: m, witness: witnesses[i], worth: 1e6 / kinds[kindOf(m)]})
	}
}

func (ch *chooser[C]) missed() []target {
	return slices.DeleteFunc(slices.Clone(ch.targets), func(t target) bool { return t.caught > 0 })
}

// atRisk returns the targets that could go wrong on c, and the test of whether one does.
func (ch *chooser[C]) atRisk(c *C) (risked []int, catches func(int) bool) {
	situations, catchesMutant := ch.lab.Try(c)
	for i := range ch.faults.List {
		risked = append(risked, i)
	}
	for _, pattern := range mutant.Patterns(situations, ch.lab.Masks) {
		risked = append(risked, ch.byPattern[pattern]...)
	}
	return risked, func(i int) bool {
		ch.played++
		if ch.targets[i].fault != nil {
			return ch.faults.Shows(c, ch.targets[i].fault)
		}
		return catchesMutant(ch.targets[i].mutant)
	}
}

func (ch *chooser[C]) enter(s *slot[C]) {
	risked, catches := ch.atRisk(&s.c)
	s.caught = slices.DeleteFunc(risked, func(i int) bool { return !catches(i) })
	for _, i := range s.caught {
		ch.targets[i].caught++
	}
}

// score returns the worth of what c alone would catch, or stops early below floor.
func (ch *chooser[C]) score(c *C, floor int) (worth int) {
	risked, catches := ch.atRisk(c)
	risked = slices.DeleteFunc(risked, func(i int) bool { return ch.targets[i].caught > 0 })
	for _, i := range risked {
		worth += ch.targets[i].worth
	}
	for _, i := range risked {
		if worth >= floor && !catches(i) {
			worth -= ch.targets[i].worth
		}
	}
	return worth
}

func (ch *chooser[C]) findFit(s *slot[C]) bool {
	for range 1_000_000 {
		s.c = s.draw(ch.random)
		if s.fits(&s.c) {
			return true
		}
	}
	return false
}

func (ch *chooser[C]) improve(s *slot[C]) {
	best, missed := ch.score(&s.c, 0), ch.missed()
	try := func(tries int, next func() C) {
		for ch.played = 0; tries > 0 && ch.played < work; tries-- {
			c := next()
			if !s.fits(&c) {
				continue
			}
			worth := ch.score(&c, best)
			if worth >= best {
				s.c, best = c, worth
			}
		}
	}
	try(starts, func() C {
		if len(missed) == 0 || ch.random.IntN(3) == 0 {
			return s.draw(ch.random)
		}
		return ch.space.Mirrors(&ch.sample[missed[ch.random.IntN(len(missed))].witness])[ch.random.IntN(8)]
	})
	try(steps, func() C { return ch.space.Vary(ch.random, &s.c) })
}
