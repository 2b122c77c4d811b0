// Package reach works out which benchmarks a change can affect, from the source alone.
//
// It gives each benchmark of a revision a digest of everything that the benchmark may execute or read,
// without comments and layout. A benchmark whose digest is the same in two revisions is not reached.
// Counters from a trial run could not show that: they see no constant, type or data file, and no path that
// only later iterations take. So every rule here errs toward including too much, since a benchmark that
// is measured needlessly costs seconds, and one that is skipped wrongly hides a regression.
package reach

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/builds"
)

// An Analyzer examines the revisions of one repository. It reads a package only once for as long as the
// package and its imports stay the same. It is not safe for concurrent use.
type Analyzer struct {
	// Arguments are those that the test binaries will get. They may name files.
	Arguments []string

	fileSet *token.FileSet
	units   map[string]*unit
	nodes   map[types.Object]*node
	boxed   map[*types.TypeName]*node
	opened  map[string]bool   // dependencies that are followed function by function, by import path
	files   map[string]string // the digests of files outside any tree, by path
}

// NewAnalyzer returns an Analyzer that has read nothing yet.
func NewAnalyzer() *Analyzer {
	return &Analyzer{
		fileSet: token.NewFileSet(),
		units:   map[string]*unit{},
		nodes:   map[types.Object]*node{},
		boxed:   map[*types.TypeName]*node{},
		opened:  map[string]bool{},
		files:   map[string]string{},
	}
}

// A Listing is the packages that some patterns name in a tree, with their tests and all that they import.
type Listing struct {
	Named []*builds.Package // those that the patterns name

	tree     *builds.Tree
	target   *builds.Target
	env      map[string]string
	packages map[string]*builds.Package // by import path, which tells the variants for tests apart
	units    map[*builds.Package]*unit
	opened   int               // how many dependencies were open when the units were loaded
	files    map[string]string // the digests of the tree's files, by path
}

// List lists the target, whose Package may be a pattern. A package that does not build is no error.
func List(ctx context.Context, tree *builds.Tree, target *builds.Target) (*Listing, error) {
	flags := []string{"-e", "-deps", fmt.Sprint("-test=", target.Test), "--"}
	packages, err := target.List(ctx, append(flags, target.Args()...)...)
	if err != nil {
		return nil, err
	}
	l := &Listing{
		tree: tree, target: target,
		packages: map[string]*builds.Package{}, units: map[*builds.Package]*unit{}, files: map[string]string{},
	}
	for _, p := range packages {
		l.packages[p.ImportPath] = p
		if !p.DepOnly && p.ForTest == "" && !isTestMain(p) {
			l.Named = append(l.Named, p)
		}
	}
	slices.SortFunc(l.Named, func(a, b *builds.Package) int { return strings.Compare(a.ImportPath, b.ImportPath) })
	l.env, err = target.GoEnv(ctx, "GOVERSION", "GOARCH", "GOFLAGS")
	return l, err
}

// isTestMain reports whether p is the main package that go generates for a test binary.
func isTestMain(p *builds.Package) bool {
	return p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test") && slices.ContainsFunc(p.Imports,
		func(path string) bool { return strings.HasPrefix(path, "testing/internal/testdeps") })
}

// plainPath returns a package's import path without the mark of a variant, as in "p [p.test]".
func plainPath(p *builds.Package) string {
	path, _, _ := strings.Cut(p.ImportPath, " [")
	return path
}

// GoVersion returns the version of the toolchain that builds the listed packages.
func (l *Listing) GoVersion() string { return l.env["GOVERSION"] }

// OpenDifferences has the dependencies that differ between two listings followed function by function.
// Any other dependency counts as a whole for every benchmark that links it, which saves reading its bodies.
// It reports whether it has opened any. If so, what was examined before must be examined again.
func (a *Analyzer) OpenDifferences(one, other *Listing) (opened bool) {
	for path, p := range one.packages {
		q := other.packages[path]
		if q == nil || p.Standard || isLocal(p) && isLocal(q) || a.opened[plainPath(p)] {
			continue
		}
		if isLocal(p) || isLocal(q) || a.contentDigest(one, p) != a.contentDigest(other, q) {
			a.opened[plainPath(p)] = true
			opened = true
		}
	}
	return opened
}

// A Binary is what can be known of a package's test binary without building it.
type Binary struct {
	Benchmarks []*Benchmark // in the order of the source
	// Fault is the first error in the source, if the binary seems not to build.
	Fault error
	// OwnFiles are the files that belong to the benchmarks rather than to the code that they measure,
	// as Tree.Files names them: test files, and the data that those embed or seem to read.
	OwnFiles []string

	listing *Listing
	units   []*unit
	folders map[*unit]string
}

// A Benchmark is a top-level benchmark function. Its sub-benchmarks are reached together, since
// one may well use what another has left behind.
type Benchmark struct {
	Name string
	// Digest stands for all that the benchmark may execute or read.
	Digest string
	// Borrowed names a file that the benchmark depends on, of which only the working tree's copy is to be had.
	Borrowed string

	binary   *Binary
	ownCode  string // the digest of the part of Digest that lies in test files
	mayRead  bool
	reached  map[*node]bool
	assigned map[*node]bool // the variables of test files that it, or start-up, assigns to
	declared []*node        // a package and its external tests may each have a benchmark of this name
}

// Find returns the named benchmark, or nil. A nil Binary has none.
func (b *Binary) Find(name string) *Benchmark {
	if b == nil {
		return nil
	}
	for _, benchmark := range b.Benchmarks {
		if benchmark.Name == name {
			return benchmark
		}
	}
	return nil
}

// Examine analyzes the test binary of a package that the listing names.
func (a *Analyzer) Examine(l *Listing, p *builds.Package) *Binary {
	if l.opened != len(a.opened) {
		l.opened = len(a.opened)
		clear(l.units)
	}
	b := &Binary{listing: l, folders: map[*unit]string{}}
	main := l.packages[p.ImportPath+".test"]
	if main == nil {
		return b
	}
	if main.Error != nil {
		b.Fault = fmt.Errorf("%s", main.Error.Err)
	}
	for _, q := range l.dependencies(main) {
		u := a.load(l, q)
		b.units = append(b.units, u)
		b.folders[u] = q.Dir
		if b.Fault == nil {
			b.Fault = u.fault
		}
	}
	walk := newWalker(b.units)
	startUp := map[*node]bool{}
	walk.from(b.startUpRoots(), startUp)
	everything := maps.Clone(startUp)
	for i, benchmark := range b.findBenchmarks() {
		benchmark.reached = maps.Clone(startUp)
		walk.from(benchmark.declared, benchmark.reached)
		benchmark.inherit(b.Benchmarks[:i])
		maps.Copy(everything, benchmark.reached)
	}
	data := a.findData(b, p, everything)
	common := []string{l.GoVersion(), main.DefaultGODEBUG, data.always}
	if !builds.Within(l.tree.Root, p.Dir) { // another version of a dependency may have other test data
		common = append(common, p.Dir)
	}
	for _, u := range b.units {
		common = append(common, u.common)
	}
	for _, benchmark := range b.Benchmarks {
		benchmark.summarize(common, data.ifRead)
	}
	return b
}

// dependencies returns all that a package imports, directly or not, in the order of their paths.
func (l *Listing) dependencies(p *builds.Package) []*builds.Package {
	found := map[string]*builds.Package{}
	var visit func(p *builds.Package)
	visit = func(p *builds.Package) {
		for _, path := range p.Imports {
			if imported := l.packages[path]; imported != nil && found[path] == nil {
				found[path] = imported
				visit(imported)
			}
		}
	}
	visit(p)
	return slices.SortedFunc(maps.Values(found), func(a, b *builds.Package) int {
		return strings.Compare(a.ImportPath, b.ImportPath)
	})
}

// startUpRoots returns what may run in every benchmark's process, whichever benchmark it is.
func (b *Binary) startUpRoots() (roots []*node) {
	whole := map[*unit]bool{}
	var takeWhole func(u *unit)
	takeWhole = func(u *unit) {
		if !whole[u] {
			whole[u] = true
			roots = append(roots, u.nodes...)
			for _, imported := range u.imports {
				takeWhole(imported)
			}
		}
	}
	for _, u := range b.units {
		roots = append(roots, u.startUp...)
		isLinkedTo := func(other *unit) bool { return other != u && other.linksTo(u) }
		if u.open && (u.opaque || slices.ContainsFunc(b.units, isLinkedTo)) {
			takeWhole(u)
		}
	}
	return roots
}

func (b *Binary) findBenchmarks() []*Benchmark {
	for _, u := range b.units {
		for _, n := range u.nodes {
			if !n.isBenchmark {
				continue
			}
			benchmark := b.Find(n.name)
			if benchmark == nil {
				benchmark = &Benchmark{Name: n.name, binary: b}
				b.Benchmarks = append(b.Benchmarks, benchmark)
			}
			benchmark.declared = append(benchmark.declared, n)
		}
	}
	return b.Benchmarks
}

// inherit adds the code of each earlier benchmark that sets a variable which this one only reads.
// Such a benchmark runs first, and its result is this one's input. A sink is set by all who use it.
func (b *Benchmark) inherit(earlier []*Benchmark) {
	b.assigned = map[*node]bool{}
	for n := range b.reached {
		for _, variable := range n.assigns {
			b.assigned[variable] = true
		}
	}
	for _, other := range earlier {
		for variable := range other.assigned {
			if b.reached[variable] && !b.assigned[variable] {
				maps.Copy(b.reached, other.reached)
				break
			}
		}
	}
}

// summarize fills in what follows from the nodes that the benchmark reaches.
func (b *Benchmark) summarize(common []string, dataDigest string) {
	var digests []string
	files := map[string]bool{}
	for n := range b.reached {
		b.mayRead = b.mayRead || n.readsFiles
		if n.digest != "" {
			digests = append(digests, n.digest)
			files[filepath.Join(b.binary.folders[n.unit], n.file)] = true
		}
	}
	if b.mayRead {
		digests = append(digests, dataDigest)
	}
	slices.Sort(digests)
	b.Digest = digest(slices.Concat(common, digests)...)
	b.ownCode = b.ownCodeDigest()

	// A variable, assembly or C counts for every benchmark, so a file that holds one does too.
	for _, u := range b.binary.units {
		for _, file := range u.commonFiles {
			files[filepath.Join(b.binary.folders[u], file)] = true
		}
	}
	b.Borrowed = b.binary.listing.tree.Borrowed(slices.Sorted(maps.Keys(files)))
}

// ownCodeDigest stands for the declarations in test files that the benchmark uses. It does not
// depend on the code under test, so it can be the same on two sides whose code differs.
func (b *Benchmark) ownCodeDigest() string {
	isFunction := func(n *node) bool { return n.kind == functionKind }
	queue := slices.Clone(b.declared)
	for _, u := range b.binary.units {
		for _, n := range u.startUp {
			// A variable's initializer matters here only if it calls the repository's own code.
			if isFunction(n) || slices.ContainsFunc(n.uses, isFunction) {
				queue = append(queue, n)
			}
		}
	}
	seen := map[*node]bool{}
	var digests []string
	for ; len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; n.inTest() && !seen[n] {
			seen[n] = true
			digests = append(digests, n.portableDigest)
			queue = append(append(queue, n.uses...), n.methods...)
		}
	}
	slices.Sort(digests)
	return digest(digests...)
}

// SameJob reports whether two versions of a benchmark have the same code and data of their own,
// so that a difference in their times is one of the code that they measure.
func (b *Benchmark) SameJob(other *Benchmark) bool {
	if b == nil || other == nil || b.ownCode != other.ownCode {
		return false
	}
	isData := func(name string) bool { return !strings.HasSuffix(name, "_test.go") || builds.InTestdata(name) }
	bothRead := b.mayRead && other.mayRead
	return !bothRead || !slices.ContainsFunc(b.binary.OwnDifferences(other.binary), isData)
}

// OwnDifferences returns the OwnFiles of either binary that differ between their trees.
func (b *Binary) OwnDifferences(other *Binary) []string {
	names := slices.Compact(slices.Sorted(slices.Values(slices.Concat(b.OwnFiles, other.OwnFiles))))
	return slices.DeleteFunc(names, func(name string) bool {
		return b.listing.fileDigest(name) == other.listing.fileDigest(name)
	})
}

// ProgramDigest returns a digest of all the code in a main package's binary, without comments and layout.
func (a *Analyzer) ProgramDigest(ctx context.Context, tree *builds.Tree, target *builds.Target) (string, error) {
	l, err := List(ctx, tree, target)
	if err != nil {
		return "", err
	}
	parts := []string{l.GoVersion()}
	for _, path := range slices.Sorted(maps.Keys(l.packages)) {
		p := l.packages[path]
		if p.Error != nil {
			return "", fmt.Errorf("%s", p.Error.Err)
		}
		parts = append(parts, path, p.DefaultGODEBUG, languageVersion(p))
		if !isLocal(p) {
			parts = append(parts, a.contentDigest(l, p))
			continue
		}
		for _, file := range p.Paths(p.GoFiles) {
			parts = append(parts, tokenDigest(l.read(file)))
		}
		others := p.Paths(p.EmbedFiles, []string{defaultProfile})
		parts = append(parts, a.foreignDigest(l, p), a.filesDigest(l, others))
	}
	return digest(parts...), nil
}

func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(hash, "%d:%s", len(part), part) // a hash takes everything
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
