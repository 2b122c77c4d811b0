package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/games/workload"
	"github.com/boardbench/boardbench/internal/measure/result"
)

// checkEngines refuses an engine that a game lacks. If the user named no game, it first keeps
// only those that come closest to having all the engines, whose errors are the most telling.
func (o *Options) checkEngines() error {
	missing := func(s *Subject) int {
		has := func(name string) bool { return s.usable(name) == nil }
		return len(slices.DeleteFunc(slices.Clone(o.Engines), has))
	}
	if o.AnyGame {
		fewest := missing(slices.MinFunc(o.Subjects, func(a, b *Subject) int { return missing(a) - missing(b) }))
		o.Subjects = slices.DeleteFunc(slices.Clone(o.Subjects), func(s *Subject) bool { return missing(s) > fewest })
	}
	if (o.Input != "" || len(o.With) > 0) && len(o.Subjects) != 1 {
		return errors.New("--input and --with need exactly one game, as in: compare newgame2 --input cases.in")
	}
	for _, s := range o.Subjects {
		for _, name := range o.Engines {
			if err := s.usable(name); err != nil {
				return err
			}
		}
	}
	return nil
}

// enginesFor returns the engines that play a game. The fewer they are, the more rounds each gets.
func (o *Options) enginesFor(s *Subject) []string {
	switch {
	case len(o.Engines) > 0:
		return o.Engines
	case len(o.Packages) > 0 && o.Base != "":
		return s.usableOutside()
	case len(o.Packages) > 0:
		return append([]string{s.reference, s.auto}, s.usableOutside()...)
	case strings.Contains(o.Base, ".."):
		return []string{s.auto}
	}
	return s.engines
}

func (o *Options) validate() error {
	switch {
	case o.Input != "" && (o.Workloads != nil || o.Worst || o.Scale):
		return errors.New("--input is the only workload of its run: leave out --workloads, --worst and --scale")
	case len(o.With) > 0 && (o.Base != "" || o.Scale || len(o.Packages) > 0):
		return errors.New("--with cannot be combined with --base, --scale or --package")
	}
	if err := o.checkWorkloads(); err != nil {
		return err
	}
	if len(o.Packages) > 0 {
		return nil // their engines are known once they are built
	}
	return o.checkEngines()
}

func (o *Options) checkWorkloads() error {
	if o.Input != "" {
		_, err := casefile.TotalSize([]string{o.Input})
		return err
	}
	var known []string
	for _, subject := range o.Subjects {
		for _, recipe := range subject.recipes {
			if o.wants(recipe) {
				return nil
			}
			if recipe.Kind == result.Typical && !slices.Contains(known, recipe.Name) {
				known = append(known, recipe.Name)
			}
		}
	}
	if o.Workloads == nil { // the caller brings its own cases
		return nil
	}
	return fmt.Errorf("no workload matches %q: the choices are %s, and more with --worst or --scale",
		o.Workloads, strings.Join(known, ", "))
}

// wants reports whether the options ask for a workload. A pattern finds its
// typical workloads even if --quick would have left them out.
func (o *Options) wants(r workload.Recipe) bool {
	switch {
	case o.Workloads != nil && !o.Workloads.MatchString(r.Name):
		return false
	case r.Kind == result.Worst:
		return o.Worst
	case r.Kind == result.Scale:
		return o.Scale
	}
	return r.Quick || !o.Quick || o.Workloads != nil
}

// gather makes a pool of every chosen workload.
func (s *session) gather(ctx context.Context) (pools []*pool, err error) {
	o := &s.options
	if o.Input != "" {
		p, err := s.readInput(ctx, o.Subjects[0])
		return []*pool{p}, err
	}
	for _, subject := range o.Subjects {
		for _, recipe := range subject.recipes {
			if !o.wants(recipe) {
				continue
			}
			if s.Quick {
				recipe = recipe.Shortened()
			}
			s.Describe("generating " + subject.name + " " + recipe.Name)
			p, err := subject.generate(ctx, recipe, s.Seed)
			if err != nil {
				return nil, err
			}
			// An outside program is written for the judge, unless the user says otherwise.
			if len(o.With) == 0 || p.forJudge || o.Workloads != nil {
				pools = append(pools, p)
			}
		}
	}
	if len(pools) == 0 { // the games that have one were dropped, for lack of the engines
		return nil, o.checkWorkloads()
	}
	return pools, nil
}
