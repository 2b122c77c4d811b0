package growth

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/version"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/sampler"
)

// A listedPackage is what "go list" says of a package.
type listedPackage struct {
	Dir, ImportPath, Name              string
	Standard                           bool
	GoFiles, TestGoFiles, XTestGoFiles []string
	TestImports, XTestImports, Deps    []string
	Error                              *struct{ Err string }
}

// A testPackage is a package with fuzz targets.
type testPackage struct {
	*listedPackage
	targets   []*target
	positions *token.FileSet // of the targets' source
	testWords [][]text       // the literals of the files that hold the targets

	// The rest is set by build.
	scratch         string
	plain, counting string                    // test binaries; the second has block counters
	counted         map[string]*listedPackage // the packages with counters, by folder
	imported        map[string]*listedPackage // all that the tests import, by path
	declarations    []declaration             // of the counted packages
}

// A target is a function FuzzXxx.
type target struct {
	pkg      *testPackage
	name     string
	file     *ast.File
	function *ast.FuncDecl
	limit    time.Duration // past which a run is a hang
}

func listPackages(ctx context.Context, build *builds.Target, args ...string) (list []*listedPackage, err error) {
	const fields = "-json=Dir,ImportPath,Name,Standard,GoFiles,TestGoFiles,XTestGoFiles,TestImports,XTestImports,Deps,Error"
	text, _, err := build.Go(ctx, "list", append([]string{"-e", fields}, args...)...)
	for decoder := json.NewDecoder(strings.NewReader(text)); err == nil && decoder.More(); {
		list = append(list, new(listedPackage))
		err = decoder.Decode(list[len(list)-1])
	}
	return list, err
}

// buildTarget returns how to build the tests of the package in dir. Lines are blamed by their folders,
// so no path may be trimmed.
func (o *Options) buildTarget(dir, pkg string) *builds.Target {
	target := &builds.Target{Dir: dir, Package: pkg, Test: true, Flags: []string{"-trimpath=false"}}
	if o.Tags != "" {
		target.Flags = append(target.Flags, "-tags="+o.Tags)
	}
	return target
}

// findPackages returns the packages that have a target which the options select.
func findPackages(ctx context.Context, o *Options) (packages []*testPackage, err error) {
	listed, err := listPackages(ctx, o.buildTarget("", ""), append([]string{"--"}, o.Packages...)...)
	if err != nil {
		return nil, fmt.Errorf("cannot list %s: %w", strings.Join(o.Packages, " "), err)
	}
	for _, l := range listed {
		if l.Error != nil && l.Name == "" {
			return nil, fmt.Errorf("no such package: %s: %s", l.ImportPath, l.Error.Err)
		}
		p := &testPackage{listedPackage: l, positions: token.NewFileSet()}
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
	build := o.buildTarget("", p.ImportPath)
	if err := addDriver(ctx, build, scratch); err != nil {
		return err
	}
	roots := slices.Concat([]string{"-deps", "--", "testing", p.ImportPath}, p.TestImports, p.XTestImports)
	listed, err := listPackages(ctx, build, roots...)
	if err != nil {
		return err
	}
	p.counted, p.imported = map[string]*listedPackage{}, map[string]*listedPackage{}
	for _, l := range listed {
		p.imported[l.ImportPath] = l
	}
	var paths []string
	for _, l := range listed {
		if l.ImportPath == p.ImportPath || !l.Standard || p.isWorthCounting(l.ImportPath) {
			p.counted[l.Dir], paths = l, append(paths, l.ImportPath)
			p.declarations = append(p.declarations, declarationsOf(l, l.GoFiles)...)
		}
	}
	p.plain, p.counting = filepath.Join(p.scratch, "plain.exe"), filepath.Join(p.scratch, "counting.exe")
	if err := build.Build(ctx, p.plain); err != nil {
		return err
	}
	// The driver reads the counters itself, so they need not be atomic, which would be several times slower.
	return build.Build(ctx, p.counting, "-covermode=count", "-coverpkg="+strings.Join(paths, ","))
}

// isWorthCounting reports whether a package of the standard library may be what parses an input. Those that
// package testing needs are left out, such as strings and bufio: with counters in them, everything would be rebuilt.
func (p *testPackage) isWorthCounting(path string) bool {
	top, _, _ := strings.Cut(path, "/")
	isPlumbing := slices.Contains([]string{"testing", "runtime", "os", "vendor", "hash"}, top) || path == "net" ||
		top == "crypto" && !strings.HasPrefix(path, "crypto/x509") && path != "crypto/tls"
	return !isPlumbing && !strings.Contains(path, "internal") && !slices.Contains(p.imported["testing"].Deps, path)
}

//go:embed driver
var driver embed.FS

// oldestGo is the first toolchain whose package testing has the names that the driver uses.
const oldestGo = "go1.24"

// addDriver lays the driver over the toolchain's package testing, since only that package can call a fuzz target.
// The patch is made from the user's own toolchain, and nothing on disk changes.
func addDriver(ctx context.Context, build *builds.Target, scratch string) error {
	root, goVersion, err := sampler.OverlayRoot(ctx, build, scratch)
	if err != nil {
		return err
	}
	if version.IsValid(goVersion) && version.Compare(goVersion, oldestGo) < 0 {
		return fmt.Errorf("the toolchain is %s, and growth needs %s or newer", goVersion, oldestGo)
	}
	dir := filepath.Join(root, "src", "testing")
	original, err := os.ReadFile(filepath.Join(dir, "fuzz.go"))
	if err != nil {
		return err
	}
	patched := string(original)
	for old, replacement := range map[string]string{
		"fn.Call(args)":            "growthCall(t, fn, args)",
		"\tswitch f.fstate.mode {": "\tf.growthServe(types, run); switch f.fstate.mode {",
	} {
		if strings.Count(patched, old) != 1 {
			return fmt.Errorf("package testing of %s is not as this boardbench knows it: "+
				"install a newer boardbench, or choose another toolchain with GOTOOLCHAIN", goVersion)
		}
		patched = strings.Replace(patched, old, replacement, 1)
	}
	system := "unix"
	if runtime.GOOS == "windows" {
		system = "windows"
	}
	serve, _ := driver.ReadFile("driver/serve.go.txt") // both are embedded
	clock, _ := driver.ReadFile("driver/" + system + ".go.txt")
	build.Overlay = map[string]string{
		filepath.Join(dir, "fuzz.go"):          patched,
		filepath.Join(dir, "growth_serve.go"):  string(serve),
		filepath.Join(dir, "growth_system.go"): string(clock),
	}
	return nil
}
