package why

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/measure/builds"
)

// A Build is a binary that was profiled.
type Build struct {
	Binary  string
	Harness string         // starts the names of the functions that call the measured code
	Target  *builds.Target // nil if there is no toolchain, or no source
}

// A Program is a binary with what can be found of its source. It is not safe for concurrent use.
type Program struct {
	Build
	*executable
	built        time.Time // a file that was saved since is not the binary's source
	standardRoot string    // the folder of the standard library, or "" under -trimpath
	packages     []*goPackage
	messages     map[messageKey][]string
	files        map[string]*sourceFile
	notes        []string
}

// Open reads a binary and finds its source. Without the source, the findings have a note instead.
func Open(ctx context.Context, build Build) (*Program, error) {
	e, err := readExecutable(build.Binary)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(build.Binary)
	if err != nil {
		return nil, err
	}
	p := &Program{Build: build, executable: e, built: info.ModTime(), files: map[string]*sourceFile{}}
	for _, main := range p.named["runtime.main"] {
		file, _, _ := e.PCToLine(main.Entry)
		p.standardRoot = strings.TrimSuffix(file, "runtime/proc.go")
	}
	if p.Target == nil {
		p.notes = []string{"This run did not build the program, so the compiler's reasons and the blocks are missing."}
		return p, nil
	}
	p.packages, err = listPackages(ctx, p.Target)
	if err != nil {
		p.notes = []string{Note("The source and the compiler's reasons are missing", err)}
	}
	for _, pkg := range p.packages {
		pkg.name = p.folderName(pkg)
	}
	return p, ctx.Err()
}

// folderName returns a package's path in the repository, or its import path if it lies elsewhere. The main
// module stands in where there is no repository.
func (p *Program) folderName(pkg *goPackage) string {
	root := p.Target.Root
	if root == "" && pkg.Module != nil && pkg.Module.Main {
		root = pkg.Module.Dir
	}
	relative, err := filepath.Rel(root, pkg.Dir)
	if root == "" || err != nil || !filepath.IsLocal(relative) {
		return pkg.ImportPath
	}
	return filepath.ToSlash(relative)
}

// folderInText matches the folders of an absolute path, up to the last name.
var folderInText = regexp.MustCompile(`(^|[\s"'=(])([A-Za-z]:)?[/\\]([^\s/\\]+[/\\])+`)

// Note returns a sentence on what is missing from some findings. Reports are meant for posting, so the paths in the
// error lose their folders.
func Note(what string, err error) string {
	oneLine := strings.Join(strings.Fields(err.Error()), " ")
	return fmt.Sprintf("%s: %.200s.", what, folderInText.ReplaceAllString(oneLine, "$1"))
}

// AskCompiler learns the compiler's reasons for its decisions in the packages that the profiles sampled. That
// compiles those packages again, unless the go command has the answer in its cache.
func (p *Program) AskCompiler(ctx context.Context, profiles ...*profile.Profile) {
	sampled := map[string]bool{}
	for _, recorded := range profiles {
		for _, sample := range recorded.Sample {
			for _, location := range sample.Location {
				for _, line := range location.Line {
					if pkg := p.file(line.Function.Filename).pkg; pkg != nil {
						sampled[pkg.ImportPath] = true
					}
				}
			}
		}
	}
	if len(sampled) == 0 {
		return
	}
	var err error
	p.messages, err = compilerMessages(ctx, p.Target, slices.Sorted(maps.Keys(sampled)))
	if err != nil {
		p.notes = append(p.notes, Note("The compiler's reasons are missing", err))
	}
}

// said returns the compiler's messages about a line.
func (p *Program) said(at position) []string {
	pkg := p.file(at.file).pkg
	if pkg == nil {
		return nil
	}
	return p.messages[messageKey{pkg.ImportPath, path.Base(at.file), at.line}]
}

// Packages returns the import paths of the program's own packages, if they are known.
func (p *Program) Packages() (paths []string) {
	for _, pkg := range p.packages {
		paths = append(paths, pkg.ImportPath)
	}
	return paths
}

func (p *Program) isHarness(function string) bool {
	return p.Harness != "" && strings.HasPrefix(function, p.Harness)
}

// list runs "go list" on the target, with its tests if it is those.
func list(ctx context.Context, target *builds.Target, flags ...string) (stdout, stderr string, err error) {
	flags = append(flags, "-buildvcs=false", fmt.Sprint("-test=", target.Test))
	return target.Go(ctx, "list", append(flags, target.Args()...)...)
}

// A goPackage is what "go list" says of a package.
type goPackage struct {
	ImportPath, Dir   string
	Standard, DepOnly bool
	Module            *struct {
		Dir  string
		Main bool
	}
	GoFiles, CgoFiles, SFiles, TestGoFiles, XTestGoFiles []string

	name         string                  // of its folder, for people; the same in every checkout
	declarations map[string]*declaration // by their IDs; nil until they are needed
}

// listPackages returns the target's own packages: all but the standard library, unless it is the standard library
// that is measured. Each package comes after those that it imports.
func listPackages(ctx context.Context, target *builds.Target) (packages []*goPackage, err error) {
	const fields = "ImportPath,Dir,Standard,DepOnly,Module,GoFiles,CgoFiles,SFiles,TestGoFiles,XTestGoFiles"
	output, _, err := list(ctx, target, "-deps", "-json="+fields)
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(strings.NewReader(output)); decoder.More(); {
		pkg := new(goPackage)
		if err := decoder.Decode(pkg); err != nil {
			return nil, err
		}
		// A package comes before its variants for tests, which share its folder.
		pkg.ImportPath, _, _ = strings.Cut(pkg.ImportPath, " [")
		seen := slices.ContainsFunc(packages, func(other *goPackage) bool { return other.Dir == pkg.Dir })
		if !seen && (!pkg.Standard || !pkg.DepOnly) {
			packages = append(packages, pkg)
		}
	}
	return packages, nil
}

// A messageKey is a line of a package. The compiler's paths are of no use: the go command
// replays them from its cache, where another checkout may have put them.
type messageKey struct {
	pkg, base string
	line      int
}

var (
	packageHeading  = regexp.MustCompile(`^# (\S+?)(?:_test \[.*\]| \[.*\])?$`)
	compilerMessage = regexp.MustCompile(`([^/\\]+\.go):(\d+):\d+: ` +
		`(inlining call to .*|cannot inline .*|moved to heap: .*|\S.* escapes to heap)$`)
)

// compilerMessages returns what the compiler says of inlining and escapes in the given packages.
// Nothing is linked, and the go command keeps the answer in its cache.
func compilerMessages(ctx context.Context, target *builds.Target, packages []string) (map[messageKey][]string, error) {
	flags := []string{"-export"}
	for _, pkg := range packages {
		flags = append(flags, "-gcflags="+pkg+"=-m=2")
	}
	_, output, err := list(ctx, target, flags...)
	if err != nil {
		return nil, err
	}
	messages, pkg := map[messageKey][]string{}, ""
	for text := range strings.SplitSeq(output, "\n") {
		heading := packageHeading.FindStringSubmatch(text)
		if heading != nil {
			pkg = heading[1]
		}
		if strings.Contains(text, ": can inline ") || strings.Contains(text, ":   ") {
			continue // whole bodies and the flow of each escape: most of the output, and slow to match
		}
		found := compilerMessage.FindStringSubmatch(text)
		if found == nil {
			continue
		}
		line, _ := strconv.Atoi(found[2]) // it is all digits
		key := messageKey{pkg, found[1], line}
		if !slices.Contains(messages[key], found[3]) {
			messages[key] = append(messages[key], found[3])
		}
	}
	return messages, nil
}
