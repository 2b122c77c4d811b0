package rounds

import (
	"context"
	"fmt"
	"slices"
)

// FewestLayouts is the fewest, but for one, that give an interval.
const FewestLayouts = 6

// UsualLayouts returns how many layouts suit the other options.
func (o *Options) UsualLayouts() int {
	switch {
	case o.Precision > 0: // they are linked only as they are needed
		return 96
	case o.Time >= 2*usualBudget:
		return 32
	case o.Quick:
		return quickProcesses
	}
	return usualProcesses
}

// layoutsFor returns the most layouts in which a trial can be measured.
func (s *Session) layoutsFor(t *Trial) int {
	fixed := func(c *Contender) bool { return c.Program == nil || c.Program.Target == nil }
	if slices.ContainsFunc(t.Contenders, fixed) {
		return 1
	}
	return max(1, s.Layouts)
}

// link makes the layouts that so many processes of a trial need.
func (s *Session) link(ctx context.Context, t *Trial, processes int) error {
	count := min(s.layoutsFor(t), processes+controlOffset)
	if count == 1 {
		return nil
	}
	s.Describe(fmt.Sprintf("linking %d layouts", count))
	for _, c := range t.Contenders {
		if err := c.Program.Link(ctx, count); err != nil {
			return err
		}
	}
	return nil
}

// controlOffset puts the control in the next pair of twins, so that it differs from its baseline as a copy would.
const controlOffset = 2

// Binary returns the path of the layout in which a contender plays the rounds of a process.
func (t *Trial) Binary(c *Contender, process int) string {
	if t.Layouts <= 1 {
		return c.Program.Path
	}
	if c.Control {
		process += controlOffset
	}
	return c.Program.Layout(process % t.Layouts)
}
