package timed

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/hunt/guided"
	"github.com/boardbench/boardbench/internal/measure/blocks"
	"github.com/boardbench/boardbench/internal/ui"
)

// A growth is how often a block runs in the winner's pool and in ordinary cases, for each case or move.
type growth struct {
	blocks.Block
	found, ordinary float64
}

// grownMost returns the blocks that add the most statements. It follows them with blocks that
// ordinary cases seldom run, since those may call something slow that has no counters.
func grownMost(all []growth) []growth {
	const byStatements, byRarity, seldom = 5, 3, 20
	all = slices.DeleteFunc(all, func(g growth) bool { return g.found <= 1.05*g.ordinary })
	added := func(g growth) float64 { return (g.found - g.ordinary) * float64(g.Statements) }
	slices.SortStableFunc(all, func(a, b growth) int { return cmp.Compare(added(b), added(a)) })
	most := 0
	for most < min(len(all), byStatements) && added(all[most]) >= added(all[0])/100 {
		most++
	}
	rare := slices.DeleteFunc(all[most:], func(g growth) bool { return g.found < seldom*g.ordinary })
	slices.SortStableFunc(rare, func(a, b growth) int { return cmp.Compare(a.ordinary/a.found, b.ordinary/b.found) })
	return all[:most+min(len(rare), byRarity)]
}

// noteGrowth names the source lines whose counts grew most.
func (h *timedHunt[C, R]) noteGrowth(ctx context.Context, pool []C) error {
	found, err := h.counters[0].tally(ctx, pool)
	if err != nil {
		return err
	}
	ordinary, err := h.counters[0].tally(ctx, h.ordinary)
	if err != nil {
		return err
	}
	var all []growth
	for i, block := range h.counters[0].process.Blocks {
		if found.counts[i] != ordinary.counts[i] { // or else it runs once for the whole pool, whatever its size
			all = append(all, growth{block, found.mean(i), ordinary.mean(i)})
		}
	}
	var lines strings.Builder
	for _, g := range grownMost(all) {
		place, source := locate(filepath.Join(h.folders[g.Package], g.File), g.Block)
		fmt.Fprintf(&lines, "\n  %s: %s against %s: %s",
			place, runs(g.found), runs(g.ordinary), ui.Printable(source))
	}
	unit := "case"
	if h.isPerMove() {
		unit = "move"
	}
	if lines.Len() == 0 {
		h.Notef("no line of %s runs more often than in ordinary cases; counters see neither "+
			"mispredicted branches, cache misses nor assembly", h.engines[0])
		return nil
	}
	h.Notef("the lines of %s whose counts grew most, in runs for each %s against ordinary cases:%s",
		h.engines[0], unit, &lines)
	return nil
}

// A tally is how often each block runs in so many cases or moves.
type tally struct {
	counts map[int]uint32
	units  float64
}

func (t tally) mean(block int) float64 { return float64(t.counts[block]) / t.units }

func (c blockCounter[C, R]) tally(ctx context.Context, cases []C) (t tally, _ error) {
	batch := guided.BatchOf(cases...)
	replies, err := c.count(ctx, c.engines[0], batch)
	if err != nil {
		return t, err
	}
	t.counts = maps.Collect(replies[0].Blocks())
	t.units, _, err = c.units(ctx, batch)
	return t, err
}

func runs(mean float64) string {
	if mean >= 100 {
		return fmt.Sprintf("%.0f", mean)
	}
	return fmt.Sprintf("%.3g", mean)
}

// locate returns the place and the text of a block's first statement.
func locate(path string, b blocks.Block) (place, source string) {
	text, _ := os.ReadFile(path) // without the text, the block's own line must do
	lines, line := strings.Split(string(text), "\n"), b.Line
	for next, column := b.Line, b.Column; next <= len(lines); next, column = next+1, 1 {
		whole := lines[next-1]
		code := strings.TrimLeft(whole[min(column-1, len(whole)):], "{ \t\r")
		if code != "" && !strings.HasPrefix(code, "//") && !strings.HasPrefix(code, "const ") {
			line, source = next, strings.TrimSpace(whole)
			break
		}
	}
	here, _ := os.Getwd()
	relative, err := filepath.Rel(here, path)
	if err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return fmt.Sprintf("%s:%d", path, line), source
}
