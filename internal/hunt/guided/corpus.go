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
