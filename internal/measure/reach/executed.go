package reach

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/cover"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/program"
)

// A Function is a function or method in the working tree, outside its tests.
type Function struct {
	Name        string // such as "codec.(*Decoder).Read"
	File        string // from the tree's root
	First, Last int    // its lines

	bareName string
	digest   string
}

func (f *Function) String() string { return fmt.Sprintf("%s (%s:%d)", f.Name, f.File, f.First) }

// ChangedFunctions returns the functions of the tree after that are new, or whose tokens have changed.
// It looks at all the repository's Go files, whether or not a benchmark links them.
func ChangedFunctions(before, after *builds.Tree) (changed []*Function) {
	differs := map[string]bool{}
	for _, name := range slices.Concat(before.Files, after.Files) {
		if path.Ext(name) == ".go" && builds.IsSource(name) && !strings.Contains("/"+name, "/vendor/") {
			one := digestFile(before, filepath.Join(before.Root, name))
			differs[name] = one != digestFile(after, filepath.Join(after.Root, name))
		}
	}
	known := map[string]bool{} // a function may move to another file of its folder
	for _, name := range before.Files {
		if differs[name] {
			for _, f := range functionsIn(before, name) {
				known[path.Dir(name)+f.digest] = true
			}
		}
	}
	for _, name := range after.Files {
		if differs[name] {
			isKnown := func(f *Function) bool { return known[path.Dir(name)+f.digest] }
			changed = append(changed, slices.DeleteFunc(functionsIn(after, name), isKnown)...)
		}
	}
	return changed
}

func functionsIn(tree *builds.Tree, name string) (functions []*Function) {
	text, err := os.ReadFile(filepath.Join(tree.Root, name))
	if err != nil {
		return nil
	}
	fileSet := token.NewFileSet()
	file, err := parser.ParseFile(fileSet, name, text, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	for _, decl := range file.Decls {
		function, ok := decl.(*ast.FuncDecl)
		if !ok || function.Body == nil {
			continue
		}
		qualifier := file.Name.Name
		if function.Recv.NumFields() > 0 {
			qualifier += ".(" + types.ExprString(function.Recv.List[0].Type) + ")"
		}
		start, end := fileSet.PositionFor(function.Pos(), false), fileSet.PositionFor(function.End(), false)
		functions = append(functions, &Function{
			Name: qualifier + "." + function.Name.Name, File: name, First: start.Line, Last: end.Line,
			bareName: function.Name.Name, digest: tokenDigest(text[start.Offset:end.Offset]),
		})
	}
	return functions
}

// unitOf returns the binary's open unit that holds a function, or nil.
func (b *Binary) unitOf(f *Function) *unit {
	dir := filepath.Join(b.listing.tree.Root, path.Dir(f.File))
	for _, u := range b.units {
		if b.folders[u] == dir && slices.ContainsFunc(u.nodes, f.is) {
			return u
		}
	}
	return nil
}

// is cannot tell apart the methods of one name in one file, and takes them all for f.
func (f *Function) is(n *node) bool { return n.name == f.bareName && n.file == path.Base(f.File) }

// Links reports whether the function is compiled into the binary.
func (b *Binary) Links(f *Function) bool { return b.unitOf(f) != nil }

// MayExecute reports whether any path leads from the benchmark, or from start-up, to the function.
func (b *Benchmark) MayExecute(f *Function) bool {
	u := b.binary.unitOf(f)
	return u != nil && slices.ContainsFunc(u.nodes, func(n *node) bool { return f.is(n) && b.reached[n] })
}

// A Counter is a test binary that counts which of some functions it executes.
type Counter struct {
	path      string
	binary    *Binary
	functions []*Function
}

// BuildCounter builds the target, which is the binary's, with counters in the functions' packages.
// The binary must link them all.
func (b *Binary) BuildCounter(ctx context.Context, target *builds.Target, functions []*Function, scratch string,
) (*Counter, error) {
	dir, err := os.MkdirTemp(scratch, "counter-")
	if err != nil {
		return nil, err
	}
	var packages []string
	for _, f := range functions {
		packages = append(packages, b.unitOf(f).path)
	}
	slices.Sort(packages)
	c := &Counter{path: filepath.Join(dir, "counter.exe"), binary: b, functions: functions}
	return c, target.Build(ctx, c.path, "-cover", "-coverpkg="+strings.Join(slices.Compact(packages), ","))
}

// Run runs the binary in dir with the given arguments, and returns the functions that were executed.
func (c *Counter) Run(ctx context.Context, dir string, args ...string) (executed []*Function, err error) {
	counts, err := os.MkdirTemp(filepath.Dir(c.path), "counts-")
	if err != nil {
		return nil, err
	}
	file := filepath.Join(counts, "profile.txt")
	args = append([]string{"-test.run=^$", "-test.coverprofile=" + file, "-test.gocoverdir=" + counts}, args...)
	command := exec.CommandContext(ctx, c.path, args...)
	command.Dir = dir
	release, err := program.Start(command)
	if err != nil {
		return nil, err
	}
	_ = command.Wait() // a benchmark that fails still leaves its counts, and one that crashes leaves no profile
	release()
	profiles, err := cover.ParseProfiles(file)
	if err != nil || len(profiles) == 0 {
		return nil, cmp.Or(ctx.Err(), err, errors.New("the coverage profile is empty"))
	}
	for _, f := range c.functions {
		ran := func(block cover.ProfileBlock) bool {
			return block.Count > 0 && f.First <= block.StartLine && block.EndLine <= f.Last
		}
		names := []string{
			path.Join(c.binary.unitOf(f).path, path.Base(f.File)),
			filepath.Join(c.binary.listing.tree.Root, f.File), // for a package that was given as files
		}
		if slices.ContainsFunc(profiles, func(p *cover.Profile) bool {
			return slices.Contains(names, p.FileName) && slices.ContainsFunc(p.Blocks, ran)
		}) {
			executed = append(executed, f)
		}
	}
	return executed, nil
}
