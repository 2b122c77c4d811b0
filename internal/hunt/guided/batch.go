package guided

import (
	"slices"

	"github.com/boardbench/boardbench/internal/rules"
)

// A Batch is the cases of one call of an engine. Most hold a few cases many times over.
type Batch[C any] struct {
	Members []C
	Order   []int // indexes into Members, each of which occurs
}

// BatchOf returns the batch of these cases, each once.
func BatchOf[C any](cases ...C) Batch[C] {
	b := Batch[C]{Members: cases, Order: make([]int, len(cases))}
	for i := range b.Order {
		b.Order[i] = i
	}
	return b
}

func copiesOf[C any](c C, count int) Batch[C] {
	return Batch[C]{Members: []C{c}, Order: make([]int, count)}
}

// IsSingle reports whether b is one case.
func (b Batch[C]) IsSingle() bool { return len(b.Order) == 1 }

// Cases returns the cases in order.
func (b Batch[C]) Cases() []C {
	cases := make([]C, len(b.Order))
	for i, member := range b.Order {
		cases[i] = b.Members[member]
	}
	return cases
}

// with returns b with c in the places of one member.
func (b Batch[C]) with(member int, c C) Batch[C] {
	b.Members = slices.Clone(b.Members)
	b.Members[member] = c
	return b
}

// sprinkled returns b with c in some places: in a row, at intervals or at random.
func (b Batch[C]) sprinkled(random *rules.Random, c C) Batch[C] {
	size, added := len(b.Order), len(b.Members)
	order, scale := slices.Clone(b.Order), 1+random.Below(1+size>>random.Below(9))
	first, pattern := random.Below(size), random.Below(3)
	for i := range size {
		if pattern == 0 && i < scale || pattern == 1 && i%scale == 0 || pattern == 2 && random.OneIn(scale) {
			order[(first+i)%size] = added
		}
	}
	members := append(slices.Clip(b.Members), c)

	// Members that no longer occur are dropped.
	compact, renumbered := Batch[C]{Order: order}, make([]int, len(members))
	for i, member := range order {
		if renumbered[member] == 0 {
			compact.Members = append(compact.Members, members[member])
			renumbered[member] = len(compact.Members)
		}
		order[i] = renumbered[member] - 1
	}
	return compact
}
