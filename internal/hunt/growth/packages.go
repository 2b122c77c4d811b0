package growth

import (
	"context"
	"embed"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/builds"
)

// A testPackage is a package with fuzz targets.
type testPackage struct {
	*builds.Package
	targets   []*target
	positions *token.FileSet // of the targets' source
	testWords [][]text       // the literals of the files that hold the targets

	// The rest is set by build.
	scratch         string
	plain, counting string                     // test binaries; the second has block counters
	counted         map[string]*builds.Package // the packages with counters, by folder
	imported        map[string]*builds.Package // all that the tests import, by path
	declarations    []declaration              // of the counted packages
}

// A target is a function FuzzXxx.
type target struct {
	pkg      *testPackage
	name     string
	file     *ast.File
	function *ast.FuncDecl
	limit    time.Duration // past which a run is a hang
}

// buildTarget returns how to build the tests of a package.
func (o *Options) buildTarget(pkg string) *builds.Target {
	target := &builds.Target{Package: pkg, Test: true}
	if o.Tags != "" {
		target.Flags = []string{"-tags=" + o.Tags}
	}
	return target
}

// findPackages returns the packages that have a target which the options select.
func findPackages(ctx context.Context, o *Options) (packages []*testPackage, err error) {
	listed, err := o.buildTarget("").List(ctx, append([]string{"-e", "--"}, o.Packages...)...)
	if err != nil {
		return nil, fmt.Errorf("cannot list %s: %w", strings.Join(o.Packages, " "), err)
	}
	for _, l := range listed {
		if l.Error != nil && l.Name == "" {
			return nil, fmt.Errorf("no such package: %s: %s", l.ImportPath, l.Error.Err)
		}
		p := &testPackage{Package: l, positions: token.NewFileSet()}
		for _, name := range slices.Concat(l.TestGoFiles, l.XTestGoFiles) {
			if err := p.addTargets(filepath.Join(l.Dir, name), o); err != nil {
				return nil, err
			}
		}
		if len(p.targets) > 0 {
			packages = append(packages, p)
		}
	}
	if len(packages) == 0 {
		return nil, fmt.Errorf("no fuzz target in %s matches %q: growth needs a func FuzzXxx(f *testing.F)",
			strings.Join(o.Packages, " "), o.Fuzz)
	}
	return packages, nil
}

func (p *testPackage) addTargets(path string, o *Options) error {
	file, err := parser.ParseFile(p.positions, path, nil, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	isFuzz, before := regexp.MustCompile(`^Fuzz(\P{Ll}|$)`), len(p.targets)
	for _, node := range file.Decls {
		f, ok := node.(*ast.FuncDecl)
		if ok && f.Recv == nil && f.Body != nil && isFuzz.MatchString(f.Name.Name) && o.Fuzz.MatchString(f.Name.Name) {
			p.targets = append(p.targets, &target{pkg: p, name: f.Name.Name, file: file, function: f, limit: o.Limit})
		}
	}
	for _, node := range file.Decls {
		if words := wordsOf(node); len(words) > 0 && len(p.targets) > before {
			p.testWords = append(p.testWords, words)
		}
	}
	return nil
}

// build makes the package's two test binaries.
func (p *testPackage) build(ctx context.Context, o *Options, scratch string) (err error) {
	if p.scratch, err = os.MkdirTemp(scratch, "growth-"); err != nil {
		return err
	}
	build := o.buildTarget(p.ImportPath)
	build.Flags = append(build.Flags, "-trimpath=false") // lines are blamed by their folders
	if err := addDriver(ctx, build, scratch); err != nil {
		return err
	}
	paths, err := p.chooseCounted(ctx, build)
	if err != nil {
		return err
	}
	p.plain, p.counting = filepath.Join(p.scratch, "plain.exe"), filepath.Join(p.scratch, "counting.exe")
	if err := build.Build(ctx, p.plain); err != nil {
		return err
	}
	// The driver reads the counters itself, so they need not be atomic, which would be several times slower.
	return build.Build(ctx, p.counting, "-covermode=count", "-coverpkg="+strings.Join(paths, ","))
}

// chooseCounted returns the import paths of the packages that get counters, and reads their literals. They are
// all that the tests import, but for those that package testing needs too, such as strings and bufio: with
// counters in those, everything would be rebuilt.
func (p *testPackage) chooseCounted(ctx context.Context, build *builds.Target) (paths []string, err error) {
	variants, err := build.List(ctx, "-e", "-test", "--", p.ImportPath)
	if err != nil {
		return nil, err
	}
	roots := []string{"-e", "-deps", "--", "testing", p.ImportPath}
	for _, variant := range variants {
		if variant.ForTest != "" { // the test's main package would add much that only it uses
			for _, imported := range variant.Imports {
				roots = append(roots, strings.Fields(imported)[0])
			}
		}
	}
	listed, err := build.List(ctx, roots...)
	p.counted, p.imported = map[string]*builds.Package{}, map[string]*builds.Package{}
	for _, l := range listed {
		isPastTesting := p.imported["testing"] != nil // whose own imports are listed before it
		p.imported[l.ImportPath] = l
		if l.ImportPath == p.ImportPath || !l.Standard && l.Dir != "" || isPastTesting && mayParse(l.ImportPath) {
			p.counted[l.Dir], paths = l, append(paths, l.ImportPath)
			p.declarations = append(p.declarations, declarationsOf(l)...)
		}
	}
	return paths, err
}

// mayParse reports whether a package of the standard library may be what parses an input.
func mayParse(path string) bool {
	top, _, _ := strings.Cut(path, "/")
	isPlumbing := slices.Contains([]string{"testing", "runtime", "os", "vendor", "hash", "C"}, top) || path == "net" ||
		top == "crypto" && !strings.HasPrefix(path, "crypto/x509") && path != "crypto/tls"
	return !isPlumbing && !strings.Contains(path, "internal")
}

//go:embed driver
var driver embed.FS

// addDriver makes the target build test binaries that run a fuzz target on request.
func addDriver(ctx context.Context, build *builds.Target, scratch string) error {
	added, _ := fs.Sub(driver, "driver") // the folder is embedded
	patch := builds.TestingPatch{OldestGo: "go1.24", Added: added, File: "fuzz.go", Edit: callDriver}
	return build.PatchTesting(ctx, scratch, patch)
}

// callDriver returns the toolchain's fuzz.go with the two calls into the driver.
func callDriver(source string) (string, error) {
	for old, replacement := range map[string]string{
		"fn.Call(args)":            "growthCall(t, fn, args)",
		"\tswitch f.fstate.mode {": "\tf.growthServe(types, run); switch f.fstate.mode {",
	} {
		if strings.Count(source, old) != 1 {
			return "", fmt.Errorf("it does not have %q exactly once", old)
		}
		source = strings.Replace(source, old, replacement, 1)
	}
	return source, nil
}
