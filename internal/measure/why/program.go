package why

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/measure/builds"
)

// A Program is a binary with what can be found of its source. It is not safe for concurrent use.
type Program struct {
	*executable
	target  *builds.Target // nil if there is no toolchain, or no source
	harness string

	built        time.Time // a file that was saved since is not the binary's source
	standardRoot string    // the folder of the standard library, or "" under -trimpath
	packages     []*ownPackage
	messages     map[messageKey][]string
	files        map[string]*sourceFile
	notes        []string
}

// An ownPackage is a package outside the standard library, or one in it that is being measured.
type ownPackage struct {
	*builds.Package
	path         string                  // its import path, without the variant for tests
	folder       string                  // for people, and the same in every checkout
	declarations map[string]*declaration // by their IDs; nil until they are needed
}

// Open reads the plain binary of a program. The names of the functions that call the measured code start with harness.
func Open(build *builds.Program, harness string) (*Program, error) {
	e, err := readExecutable(build.Path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(build.Path)
	if err != nil {
		return nil, err
	}
	p := &Program{executable: e, target: build.Target, harness: harness, built: info.ModTime()}
	p.files = map[string]*sourceFile{}
	for _, main := range p.named["runtime.main"] {
		file, _, _ := e.PCToLine(main.Entry)
		p.standardRoot = strings.TrimSuffix(file, "runtime/proc.go")
	}
	if p.target == nil {
		p.notes = []string{"This run did not build the program, so the compiler's reasons and the blocks are missing."}
	}
	for _, pkg := range build.Packages {
		p.addPackage(pkg)
	}
	return p, nil
}

// addPackage adds a package if it is own code. A package is listed before its variants for tests, which share its
// folder and are left out. Its folder is named from the top of the repository, or by its import path if it lies
// elsewhere. Where there is no repository, the folder in which go runs stands in.
func (p *Program) addPackage(pkg *builds.Package) {
	isVariant := slices.ContainsFunc(p.packages, func(other *ownPackage) bool { return other.Dir == pkg.Dir })
	if isVariant || pkg.Standard && pkg.DepOnly {
		return
	}
	importPath, _, _ := strings.Cut(pkg.ImportPath, " [")
	own := &ownPackage{Package: pkg, path: importPath, folder: importPath}
	relative, err := filepath.Rel(cmp.Or(p.target.Root, p.target.Dir), pkg.Dir)
	if err == nil && filepath.IsLocal(relative) {
		own.folder = filepath.ToSlash(relative)
	}
	p.packages = append(p.packages, own)
}

// folderInText matches the folders of an absolute path, up to the last name.
var folderInText = lazyPattern(`(^|[\s"'=(])([A-Za-z]:)?[/\\]([^\s/\\]+[/\\])+`)

// Note returns a sentence on what is missing from some findings. Reports are meant for posting, so the paths in the
// error lose their folders.
func Note(what string, err error) string {
	oneLine := strings.Join(strings.Fields(err.Error()), " ")
	return fmt.Sprintf("%s: %.200s.", what, folderInText().ReplaceAllString(oneLine, "$1"))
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
						sampled[pkg.path] = true
					}
				}
			}
		}
	}
	if len(sampled) == 0 {
		return
	}
	var err error
	p.messages, err = compilerMessages(ctx, p.target, slices.Sorted(maps.Keys(sampled)))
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
	return p.messages[messageKey{pkg.path, path.Base(at.file), at.line}]
}

// Packages returns the import paths of the program's own packages, if they are known.
func (p *Program) Packages() (paths []string) {
	for _, pkg := range p.packages {
		paths = append(paths, pkg.path)
	}
	return paths
}

func (p *Program) isHarness(function string) bool {
	return p.harness != "" && strings.HasPrefix(function, p.harness)
}

// A messageKey is a line of a package. The compiler's paths are of no use: the go command
// replays them from its cache, where another checkout may have put them.
type messageKey struct {
	pkg, base string
	line      int
}

var (
	packageHeading  = lazyPattern(`^# (\S+?)(?:_test \[.*\]| \[.*\])?$`)
	compilerMessage = lazyPattern(`([^/\\]+\.go):(\d+):\d+: ` +
		`(inlining call to .*|cannot inline .*|moved to heap: .*|\S.* escapes to heap)$`)
)

// compilerMessages returns what the compiler says of inlining and escapes in the given packages.
// Nothing is linked, and the go command keeps the answer in its cache.
func compilerMessages(ctx context.Context, target *builds.Target, packages []string) (map[messageKey][]string, error) {
	flags := []string{"-export", "-buildvcs=false", fmt.Sprint("-test=", target.Test)}
	for _, pkg := range packages {
		flags = append(flags, "-gcflags="+pkg+"=-m=2")
	}
	_, output, err := target.Go(ctx, "list", append(flags, target.Args()...)...)
	if err != nil {
		return nil, err
	}
	messages, pkg := map[messageKey][]string{}, ""
	for text := range strings.SplitSeq(output, "\n") {
		heading := packageHeading().FindStringSubmatch(text)
		if heading != nil {
			pkg = heading[1]
		}
		if strings.Contains(text, ": can inline ") || strings.Contains(text, ":   ") {
			continue // whole bodies and the flow of each escape: most of the output, and slow to match
		}
		found := compilerMessage().FindStringSubmatch(text)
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

// lazyPattern compiles a regular expression when it is first used, so that commands without profiles start fast.
func lazyPattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
