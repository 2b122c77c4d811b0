package catalog

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/stack"
)

// A recorder is an engine for boards up to 12 by 12 that notes the size of each batch,
// and answers every case with its Stack, so that a result shows whose it is.
type recorder struct{ batches []int }

func (*recorder) Accept(c *stack.Case) error {
	if c.Size > stack.JudgeMaxSize {
		return errors.New("too large")
	}
	return nil
}

func (r *recorder) Run(_ context.Context, cases []stack.Case, out []stack.Result) error {
	r.batches = append(r.batches, len(cases))
	for i, c := range cases {
		out[i].Turn = int64(c.Stack)
	}
	return nil
}

func TestStackAutoRoutes(t *testing.T) {
	small := stack.Case{Size: 12, Turns: stack.JudgeTurns}
	large := stack.Case{Size: 13, Turns: stack.JudgeTurns}
	lengthy := stack.Case{Size: 12, Turns: longTurns + 1}
	for name, test := range map[string]struct {
		pattern       []stack.Case
		times         int
		lanes, single []int
	}{
		"too few for lanes":       {[]stack.Case{small}, 9, nil, []int{9}},
		"enough for lanes":        {[]stack.Case{small}, 10, []int{10}, nil},
		"large among small":       {[]stack.Case{small, large, small}, 5, []int{10}, []int{5}},
		"few long among short":    {[]stack.Case{small, small, lengthy}, 5, []int{10}, []int{5}},
		"long games play apart":   {[]stack.Case{small, lengthy, small}, 10, []int{20, 10}, nil},
		"too few of either shape": {[]stack.Case{small, large, large}, 5, nil, []int{10, 5}},
	} {
		t.Run(name, func(t *testing.T) {
			cases := slices.Repeat(test.pattern, test.times)
			for i := range cases {
				cases[i].Stack = i + 1
			}
			var lanes, single recorder
			auto, out := stackAuto{lanes: &lanes, single: &single}, make([]stack.Result, len(cases))
			require.NoError(t, auto.Run(t.Context(), cases, out))
			assert.Equal(t, test.lanes, lanes.batches)
			assert.Equal(t, test.single, single.batches)
			for i := range out {
				assert.EqualValues(t, i+1, out[i].Turn)
			}
		})
	}
}
