package gobench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/reach"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/measure/sampler"
)

// A testPackage is a package with benchmarks, in one revision or variant.
type testPackage struct {
	*builds.Package
	key     string // the same in every revision, even if the module was renamed
	target  *builds.Target
	variant Variant
	listing *reach.Listing
	binary  *reach.Binary // nil unless revisions are compared

	program  *builds.Program // nil until it is needed
	buildErr error
}

// A benchmark is one of a package that has been built.
type benchmark struct {
	*sampler.Benchmark
	pkg *testPackage
}

func (s *session) target(dir string, v Variant) *builds.Target {
	target := &builds.Target{Dir: dir, Package: ".", Test: true, Env: v.buildEnv()}
	if s.options.Tags != "" {
		target.Flags = []string{"-tags=" + s.options.Tags}
	}
	target.Flags = append(target.Flags, v.Flags...)
	return target
}

// patternTargets returns a target for each of the user's patterns, or one for all of the Go files that they are.
func (s *session) patternTargets(r rounds.Revision, v Variant) (targets []*builds.Target, err error) {
	isFile := func(pattern string) bool {
		info, err := os.Stat(pattern)
		return strings.HasSuffix(pattern, ".go") && (err != nil || !info.IsDir())
	}
	patterns := s.options.Packages
	for _, pattern := range patterns {
		isElsewhere := isFile(pattern) && filepath.Dir(pattern) != filepath.Dir(patterns[0])
		if isElsewhere || isFile(pattern) != isFile(patterns[0]) {
			return nil, errors.New("name either packages, or Go files of one folder")
		}
	}
	if isFile(patterns[0]) {
		folder, _ := filepath.Abs(filepath.Dir(patterns[0]))
		dir, _ := splitPattern(r, folder)
		target := s.target(dir, v)
		for _, file := range patterns {
			// An older revision may do without one of the files.
			if _, err := os.Stat(filepath.Join(dir, filepath.Base(file))); err == nil || s.isToday(r) {
				target.Files = append(target.Files, filepath.Base(file))
			}
		}
		if len(target.Files) == 0 {
			return nil, nil
		}
		return []*builds.Target{target}, nil
	}
	for _, pattern := range patterns {
		dir, rest := splitPattern(r, pattern)
		target := s.target(dir, v)
		target.Package = rest
		if _, err := os.Stat(dir); err == nil {
			targets = append(targets, target)
		} else if s.isToday(r) {
			return nil, fmt.Errorf("no such package: %s", pattern)
		}
	}
	return targets, nil
}

// isToday reports whether a revision is the newest. The user's patterns must fit it,
// while an older one may lack a package.
func (s *session) isToday(r rounds.Revision) bool { return s.today == nil || s.today.Revision == r }

// splitPattern returns the folder of a revision in which to list a pattern, and the rest of the pattern.
// It takes in the folders that a path starts with, so that a module in a subfolder is found.
func splitPattern(r rounds.Revision, pattern string) (dir, rest string) {
	here, _ := os.Getwd()
	if filepath.IsAbs(pattern) {
		relative, _ := filepath.Rel(here, pattern)
		pattern = "./" + relative
	}
	if !strings.HasPrefix(pattern, ".") {
		return r.Dir, pattern
	}
	parts := strings.Split(filepath.ToSlash(pattern), "/")
	folders := ""
	for len(parts) > 0 && !strings.Contains(parts[0], "...") {
		folders = filepath.Join(folders, parts[0])
		parts = parts[1:]
	}
	if dir = filepath.Join(r.Dir, folders); !builds.Within(r.Root, dir) { // all revisions share what lies outside
		dir = filepath.Join(here, folders)
	}
	return dir, strings.Join(append([]string{"."}, parts...), "/")
}

// listPackages returns the packages with benchmarks that the patterns name in a revision.
func (s *session) listPackages(ctx context.Context, r rounds.Revision, v Variant) (packages []*testPackage, err error) {
	targets, err := s.patternTargets(r, v)
	if err != nil {
		return nil, err
	}
	for _, listed := range targets {
		pattern := strings.Join(listed.Args(), " ")
		listing, err := reach.List(ctx, r.Tree, listed)
		if err != nil {
			return nil, fmt.Errorf("cannot list %s: %w", pattern, err)
		}
		for _, named := range listing.Named {
			p := &testPackage{Package: named, key: named.ImportPath, variant: v, listing: listing}
			// Go runs where the pattern was listed: a dependency's own folder has no say in the versions.
			p.target = s.target(listed.Dir, v)
			p.target.Root = r.Root
			p.target.Package = named.ImportPath
			p.target.Files = listed.Files
			if inside, err := filepath.Rel(r.Root, p.Dir); err == nil && filepath.IsLocal(inside) {
				p.key = inside
			}
			switch {
			case findPackage(packages, p.key) != nil:
			case p.mentionsBenchmarks(): // building it names its faults
				packages = append(packages, p)
			case p.Error != nil && s.isToday(r):
				return nil, fmt.Errorf("no such package: %s: %s", named.ImportPath, p.Error.Err)
			case p.Error != nil && len(p.GoFiles) == 0 && hasGoFiles(listed.Dir) && strings.HasPrefix(pattern, "."):
				return nil, fmt.Errorf("cannot list %s: %s", pattern, p.Error.Err)
			}
		}
	}
	return packages, nil
}

func hasGoFiles(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return filepath.Ext(entry.Name()) == ".go" })
}

func findPackage(packages []*testPackage, key string) *testPackage {
	for _, p := range packages {
		if p.key == key {
			return p
		}
	}
	return nil
}

// mentionsBenchmarks saves building the tests of the packages that have none.
func (p *testPackage) mentionsBenchmarks() bool {
	return slices.ContainsFunc(p.Paths(p.TestGoFiles, p.XTestGoFiles), func(file string) bool {
		source, _ := os.ReadFile(file)
		return bytes.Contains(source, []byte("func Benchmark"))
	})
}

// compile builds a package's test binary, unless that has been done or tried.
func (s *session) compile(ctx context.Context, p *testPackage) error {
	if p.program != nil || p.buildErr != nil {
		return p.buildErr
	}
	s.Describe("building " + p.ImportPath)
	target := *p.target
	err := sampler.Instrument(ctx, &target, s.Scratch)
	if err == nil {
		p.program, err = builds.Compile(ctx, &target, s.Scratch)
	}
	if err != nil {
		p.buildErr = fmt.Errorf("cannot build the benchmarks of %s:\n%w", p.ImportPath, err)
	} else if s.Layouts > 1 && !p.program.Balanced() {
		s.Caution("The layouts of " + p.ImportPath + " have no twins, so its intervals are wider.")
	}
	return p.buildErr
}

// discover builds a package and runs its benchmarks once, to learn the names of their parts.
// If functions is not nil, it runs only those.
func (s *session) discover(ctx context.Context, p *testPackage, functions []string,
) (benchmarks []benchmark, err error) {
	if err := s.compile(ctx, p); err != nil {
		return nil, err
	}
	s.Describe("finding the benchmarks of " + p.ImportPath)
	o := &s.options
	found, err := sampler.Discover(ctx, &sampler.Binary{
		Program: p.program, Dir: p.Dir, Env: p.variant.Env, Args: o.Args,
		Pattern: o.Bench, Only: functions, Limit: o.Limit,
	})
	if err != nil {
		return nil, fmt.Errorf("cannot run the benchmarks of %s: %w", p.ImportPath, err)
	}
	if found.Warning != "" {
		s.Caution(p.ImportPath + ": " + found.Warning + ".")
	}
	for _, unit := range found.HigherIsBetter {
		if !slices.Contains(s.Record.HigherIsBetter, unit) {
			s.Record.HigherIsBetter = append(s.Record.HigherIsBetter, unit)
		}
	}
	for _, b := range found.Benchmarks {
		benchmarks = append(benchmarks, benchmark{b, p})
	}
	return benchmarks, nil
}

// matchesFunction reports whether a value of --bench lets a top-level benchmark run. Package testing
// splits the value into alternatives at "|", and each of those at "/", but neither within brackets.
func matchesFunction(pattern, name string) bool {
	start, classes, groups := 0, 0, 0
	isFirstPart := true
	for i := 0; i <= len(pattern); i++ {
		c := byte('|')
		if i < len(pattern) {
			c = pattern[i]
		}
		switch {
		case c == '\\' && i+1 < len(pattern):
			i++
		case c == '[':
			classes++
		case c == ']':
			classes = max(0, classes-1)
		case c == '(' && classes == 0:
			groups++
		case c == ')' && classes == 0:
			groups--
		case (c == '/' || c == '|') && (classes == 0 && groups == 0 || i == len(pattern)):
			if matches, err := regexp.MatchString(pattern[start:i], name); isFirstPart && (matches || err != nil) {
				return true
			}
			start = i + 1
			isFirstPart = c == '|'
		}
	}
	return false
}
