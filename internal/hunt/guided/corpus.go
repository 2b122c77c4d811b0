package guided

import (
	"math"
	"slices"
	"sync"

	"github.com/boardbench/boardbench/internal/rules"
)

// total stands for the sum of all counts where a block's index is expected.
const total = -1

func (p *Profile) count(block int) float64 {
	switch {
	case block == total:
		return p.Total
	case block >= len(p.Counts):
		return 0
	}
	return float64(p.Counts[block])
}

// A corpus holds, for each block and for their total, the input with the highest count.
// Its methods are safe for concurrent use.
type corpus[C any] struct {
	mutex  sync.Mutex
	total  record[C]
	blocks []record[C]
	varied []int // the blocks whose counts have differed between inputs; climbing on any other is in vain
}

type record[C any] struct {
	holder *Input[C]
	count  float64
	varied bool
	gain   float64 // the logarithm of how much the count has risen lately
}

// offer lets a tie take a record too, so that the search drifts across plateaus.
func (r *record[C]) offer(input *Input[C], count float64) {
	if count >= r.count && count > 0 {
		r.gain += min(1, math.Log(count/r.count))
		r.holder, r.count = input, count
	}
}

func (c *corpus[C]) offer(input *Input[C]) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	isFirst := c.total.holder == nil
	if isFirst {
		c.total.holder = input
	}
	for len(c.blocks) < len(input.Counts) {
		c.blocks = append(c.blocks, record[C]{})
	}
	c.total.offer(input, input.Total)
	for block := range c.blocks {
		r, count := &c.blocks[block], input.count(block)
		if !isFirst && !r.varied && count != r.count {
			r.varied, c.varied = true, append(c.varied, block)
		}
		r.offer(input, count)
	}
}

// pick returns a count to raise and the input that holds its record, or nil if the corpus is
// empty. Most counts soon stop rising, so it favours those that have not, and those
// that stand furthest above what ordinary cases reach.
func (c *corpus[C]) pick(random *rules.Random, ordinary *Profile) (block int, holder *Input[C]) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.varied) == 0 || random.OneIn(5) {
		return total, c.total.holder
	}
	promise := func(block int) float64 { return c.blocks[block].gain }
	if random.OneIn(2) {
		promise = func(block int) float64 { return c.blocks[block].count / (1 + ordinary.count(block)) }
	}
	block = c.varied[random.Below(len(c.varied))]
	for range random.Below(1 + len(c.varied)/2) {
		other := c.varied[random.Below(len(c.varied))]
		if promise(other) > promise(block) {
			block = other
		}
	}
	c.blocks[block].gain *= 0.7
	return block, c.blocks[block].holder
}

// holders returns each input that holds a record once, the highest total first.
func (c *corpus[C]) holders() (inputs []*Input[C]) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.total.holder != nil {
		inputs = append(inputs, c.total.holder)
	}
	for _, block := range c.varied {
		if !slices.Contains(inputs, c.blocks[block].holder) {
			inputs = append(inputs, c.blocks[block].holder)
		}
	}
	return inputs
}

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
