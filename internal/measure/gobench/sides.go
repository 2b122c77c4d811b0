package gobench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/reach"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

// A side is a revision whose packages have been listed and analyzed. They are built only as trials need them.
//
// Two times can be compared only if they are of the same job. So where an older revision lacks one of today's
// benchmarks, or has another version of it, today's test files and data are carried into a copy of that revision.
type side struct {
	rounds.Revision
	packages []*testPackage // with the revision's own tests
	carried  []*testPackage // with today's, less the declarations that do not compile there
	listErr  error          // of an older revision whose packages cannot be listed
}

// Build lists and analyzes the packages of a revision.
func (s *session) Build(ctx context.Context, r rounds.Revision) error {
	side, err := s.newSide(ctx, r)
	if err != nil {
		return err
	}
	s.sides[r] = side
	s.today = cmp.Or(s.today, side)
	return nil
}

func (s *session) newSide(ctx context.Context, r rounds.Revision) (*side, error) {
	d := &side{Revision: r}
	d.packages, d.listErr = s.listPackages(ctx, r, Variant{})
	if d.listErr != nil && (s.isToday(r) || ctx.Err() != nil) {
		return nil, d.listErr
	}
	if s.today == nil {
		return d, s.analyzeToday(ctx, d)
	}
	if r.Label == rounds.Base {
		opened := false
		for _, p := range d.packages {
			if newer := findPackage(s.today.packages, p.key); newer != nil {
				opened = s.analyzer.OpenDifferences(p.listing, newer.listing) || opened
			}
		}
		if opened {
			s.analyze(s.today.packages)
		}
	}
	s.analyze(d.packages)
	return d, s.carry(ctx, d)
}

func (s *session) analyze(packages []*testPackage) {
	for _, p := range packages {
		s.Describe("reading " + p.ImportPath)
		p.binary = s.analyzer.Examine(p.listing, p.Package)
	}
}

// analyzeToday also builds the packages that seem faulty. Otherwise code that does not
// compile could pass as a change that reaches nothing.
func (s *session) analyzeToday(ctx context.Context, today *side) error {
	s.analyze(today.packages)
	for _, p := range today.packages {
		if p.binary.Fault != nil {
			if err := s.compile(ctx, p); err != nil {
				return err
			}
		}
		for _, b := range s.matching(p) {
			if b.Borrowed != "" {
				return fmt.Errorf("%s: %s", b.Name, builds.NeedsPrepare(b.Borrowed))
			}
		}
	}
	return ctx.Err()
}

// matching returns the benchmark functions of an analyzed package that --bench lets run. A nil package has none.
func (s *session) matching(p *testPackage) []*reach.Benchmark {
	if p == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.binary.Benchmarks), func(b *reach.Benchmark) bool {
		return !matchesFunction(s.options.Bench, b.Name)
	})
}

// function returns what is known of a benchmark function, or nil. A nil package has none.
func (p *testPackage) function(name string) *reach.Benchmark {
	if p == nil {
		return nil
	}
	return p.binary.Find(name)
}

// carry gives an older side today's tests, in the packages where its own will not do. A commit
// of a history gets them in any case, so that one which changes only tests makes no new version.
func (s *session) carry(ctx context.Context, d *side) error {
	var keys, files []string
	for _, today := range s.today.packages {
		own := findPackage(d.packages, today.key)
		differs := func(b *reach.Benchmark) bool {
			return d.Label != rounds.Base || !b.SameJob(own.function(b.Name)) || own.binary.Fault != nil
		}
		canCarry := d.listErr == nil && builds.Within(s.today.Root, today.Dir)
		if !canCarry || !slices.ContainsFunc(s.matching(today), differs) {
			continue
		}
		keys = append(keys, today.key)
		if own == nil {
			files = append(files, today.binary.OwnFiles...)
		} else {
			files = append(files, today.binary.OwnDifferences(own.binary)...)
		}
	}
	if len(files) == 0 {
		return nil
	}
	tree, err := d.Tree.Duplicate(ctx)
	if err != nil {
		return err
	}
	if err := tree.Adopt(s.today.Tree, files); err != nil {
		return fmt.Errorf("cannot copy today's benchmarks to it: %w", err)
	}
	copied := rounds.Revision{Label: d.Label, Commit: d.Commit, Root: tree.Root, Dir: tree.Dir(), Tree: tree}
	// Each round of pruning breaks what used the pruned parts, and chains of helpers are short.
	const mostRounds = 12
	for range mostRounds {
		packages, err := s.listPackages(ctx, copied, Variant{})
		if err != nil {
			d.carried = nil
			return ctx.Err()
		}
		d.carried = slices.DeleteFunc(packages, func(p *testPackage) bool { return !slices.Contains(keys, p.key) })
		s.analyze(d.carried)
		if pruned, err := prune(d.carried); !pruned || err != nil {
			return err
		}
	}
	d.carried = nil
	return nil
}

func prune(packages []*testPackage) (pruned bool, err error) {
	for _, p := range packages {
		some, err := p.binary.Prune()
		if err != nil {
			return false, err
		}
		pruned = pruned || some
	}
	return pruned, nil
}

// A choice is how a side plays one benchmark function.
type choice struct {
	pkg      *testPackage    // nil if the side cannot play it
	declined result.Declined // why not
	warning  string
}

// choose returns the package in which a side does the job that a benchmark function does today.
func (s *session) choose(d *side, key, name string) choice {
	today := findPackage(s.today.packages, key).function(name)
	own, carried := findPackage(d.packages, key), findPackage(d.carried, key)
	ownFits := today.SameJob(own.function(name)) || today == nil && own.function(name) != nil
	carriedFits := today.SameJob(carried.function(name))
	var c choice
	switch {
	case carriedFits && !ownFits && own.function(name) == nil:
		c.pkg = carried
		c.warning = "The benchmark is new, so today's was built against the older code."
	case carriedFits && !ownFits:
		c.pkg = carried
		c.warning = "The benchmark's own code or data changed, so every side ran today's version of it."
	case carriedFits && carried.binary.Fault == nil && (own.binary.Fault != nil || d.Label != rounds.Base):
		c.pkg = carried
	case ownFits:
		c.pkg = own
	case d.listErr != nil:
		c.declined = failure(d.listErr)
	case own.function(name) != nil && own.binary.Fault != nil:
		c.declined = failure(fmt.Errorf("it does not build: %w", own.binary.Fault))
	case own.function(name) != nil:
		c.declined.Reason = "the benchmark's own code or data changed, and today's version does not build there, " +
			"so the two sides would do different jobs"
	default:
		c.declined = result.Declined{Reason: noSuchBenchmark, Missing: true}
	}
	// If the working tree is that very commit, its generated code is the commit's too.
	env := &s.Record.Environment
	if b := c.pkg.function(name); b != nil && b.Borrowed != "" && env.Commit != env.BaseCommit {
		return choice{declined: result.Declined{Reason: builds.NeedsPrepare(b.Borrowed)}}
	}
	return c
}

// failure keeps the start of an error, which may be all of a compiler's output, on one line.
func failure(err error) result.Declined {
	return result.Declined{Reason: fmt.Sprintf("%.400s", strings.Join(strings.Fields(err.Error()), " ")), Failed: true}
}

// A function is a top-level benchmark, in whichever sides have it.
type function struct {
	pkg  *testPackage // today's, if it is still there
	name string
}

func (f function) place() result.Place {
	return result.Place{Package: f.pkg.ImportPath, Benchmark: f.name}
}

// functions returns the benchmark functions that match, today's first, and then those that only the given sides have.
func (s *session) functions(sides ...*side) (all []function) {
	for _, d := range append([]*side{s.today}, sides...) {
		for _, p := range d.packages {
			named := cmp.Or(findPackage(s.today.packages, p.key), p)
			for _, b := range s.matching(p) {
				if !slices.ContainsFunc(all, func(f function) bool { return f.pkg.key == p.key && f.name == b.Name }) {
					all = append(all, function{named, b.Name})
				}
			}
		}
	}
	return all
}

// Examine returns the digest of each benchmark function that a commit can play.
func (s *session) Examine(ctx context.Context, r rounds.Revision) (_ rounds.Digests, err error) {
	d := s.sides[r]
	if d == nil {
		if d, err = s.newSide(ctx, r); err != nil {
			return nil, err
		}
	}
	digests := rounds.Digests{}
	fault := d.listErr
	for _, f := range s.functions(d) {
		c := s.choose(d, f.pkg.key, f.name)
		switch {
		case c.declined.Failed:
			fault = errors.New(c.declined.Reason)
		case c.pkg == nil:
		case c.pkg.binary.Fault != nil && s.compile(ctx, c.pkg) != nil:
			fault = c.pkg.buildErr
		case s.options.All:
			digests[f.place()] = r.Commit
		default:
			digests[f.place()] = c.pkg.function(f.name).Digest
		}
	}
	if len(digests) == 0 && fault != nil {
		return nil, fault
	}
	return digests, ctx.Err()
}
