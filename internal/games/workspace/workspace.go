// Package workspace builds workers: boardbench's engines, and those of a user's packages, in one
// program. The worker's main package is generated and exists only in an overlay, so no file of the
// module changes. The package also finds boardbench's own source on this machine, and writes
// the first package of a user who has none.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/boardbench/boardbench/internal/measure/blocks"
	"github.com/boardbench/boardbench/internal/measure/builds"
)

// ModulePath is boardbench's own.
const ModulePath = "github.com/boardbench/boardbench"

// OwnSource returns the folder that holds the source of the running program: the checkout in which it
// was built, the one that it is run in, or the module cache's copy of its version.
func OwnSource(ctx context.Context) (string, error) {
	if _, err := builds.Tool(ctx, os.TempDir(), nil, "go", "version"); err != nil {
		return "", errors.New("there is no Go toolchain")
	}
	_, file, _, _ := runtime.Caller(0)
	if _, err := os.Stat(file); err == nil && filepath.IsAbs(file) {
		return filepath.Join(filepath.Dir(file), "..", "..", ".."), nil
	}
	offline := []string{"GOPROXY=off"}
	dir, _ := builds.Tool(ctx, "", offline, "go", "list", "-m", "-f", "{{if .Main}}{{.Dir}}{{end}}", ModulePath)
	if version := InstalledVersion(); dir == "" && version != "" {
		dir, _ = builds.Tool(ctx, os.TempDir(), offline, "go", "list", "-m", "-f", "{{.Dir}}", ModulePath+"@"+version)
	}
	if dir == "" {
		return "", errors.New("boardbench's source is not on this machine")
	}
	return dir, nil
}

// InstalledVersion returns the version that "go install" fetched, or "" for a program built in a checkout.
func InstalledVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Sum == "" {
		return ""
	}
	return info.Main.Version
}

// A Workspace is a module in which a worker can be built.
type Workspace struct {
	Target builds.Target // of the worker

	root     string // of the module
	packages []enginePackage
}

// An enginePackage is a value of --package.
type enginePackage struct{ importPath, name string }

// Own returns the workspace of boardbench's source in dir.
func Own(ctx context.Context, dir, scratch string) (*Workspace, error) {
	moduleCache, _ := builds.Tool(ctx, dir, nil, "go", "env", "GOMODCACHE")
	if moduleCache != "" && strings.HasPrefix(dir, moduleCache) { // where go allows no overlay
		copied := filepath.Join(scratch, "source")
		if err := os.CopyFS(copied, os.DirFS(dir)); err != nil {
			return nil, err
		}
		dir = builds.CachePath(scratch, "source", dir)
		if os.Rename(copied, dir) != nil {
			if _, err := os.Stat(dir); err != nil { // not an earlier run's copy, but another disk
				dir = copied
			}
		}
	}
	w := &Workspace{root: dir, Target: likeThisProgram(dir)}
	w.Target.Env = append(w.Target.Env, "GOWORK=off")
	return w, w.generateWorker()
}

// likeThisProgram returns a target with the running program's build tags and instruction set.
func likeThisProgram(dir string) builds.Target {
	target := builds.Target{Dir: dir}
	info, _ := debug.ReadBuildInfo()
	for _, setting := range cmp.Or(info, new(debug.BuildInfo)).Settings {
		switch setting.Key {
		case "-tags":
			target.Flags = append(target.Flags, "-tags="+setting.Value)
		case "GOOS", "GOARCH", "GOAMD64", "GOARM64":
			target.Env = append(target.Env, setting.Key+"="+setting.Value)
		}
	}
	return target
}

// OfPackages returns the workspace for the values of --package, as seen from the folder dir:
// the module of the first, with a worker that imports them all. None of the module's files changes.
func OfPackages(ctx context.Context, dir string, patterns []string, scratch string) (*Workspace, error) {
	patterns = slices.Clone(patterns)
	for i, pattern := range patterns {
		if folder, isFolder := folderOf(dir, pattern); isFolder {
			patterns[i] = folder
		} else if strings.HasPrefix(pattern, ".") || filepath.IsAbs(pattern) {
			return nil, fmt.Errorf("--package: no such package: %s", pattern)
		}
	}
	if filepath.IsAbs(patterns[0]) {
		dir = patterns[0]
	}
	paths, err := builds.Tool(ctx, dir, nil, "go", "env", "GOMOD", "GOWORK")
	if err != nil {
		return nil, fmt.Errorf("--package needs the Go toolchain: %w", err)
	}
	goMod, goWork, _ := strings.Cut(paths, "\n")
	if filepath.Base(goMod) != "go.mod" {
		return nil, errors.New("--package works inside a Go module; boardbench new writes one")
	}
	w := &Workspace{root: filepath.Dir(goMod), Target: likeThisProgram(filepath.Dir(goMod))}
	if goWork == "" || goWork == "off" {
		if err := w.useCopyOfGoMod(scratch); err != nil {
			return nil, err
		}
	}
	for _, pattern := range patterns {
		listed, _, err := w.Target.Go(ctx, "list", "-f", "{{.ImportPath}} {{.Name}}", "--", pattern)
		if err != nil {
			return nil, fmt.Errorf("--package: %w", err)
		}
		for line := range strings.Lines(listed) {
			path, name, _ := strings.Cut(strings.TrimSpace(line), " ")
			if !slices.Contains(w.packages, enginePackage{path, name}) {
				w.packages = append(w.packages, enginePackage{path, name})
			}
		}
	}
	return w, w.generateWorker()
}

// folderOf returns the folder under dir that stands for the one that a pattern names from the current folder.
func folderOf(dir, pattern string) (string, bool) {
	if filepath.IsAbs(pattern) {
		here, _ := os.Getwd()
		pattern, _ = filepath.Rel(here, pattern)
	}
	folder := filepath.Join(dir, pattern)
	info, err := os.Stat(folder)
	return folder, err == nil && info.IsDir()
}

// useCopyOfGoMod lets go add what the worker needs and the user's own code does not.
func (w *Workspace) useCopyOfGoMod(scratch string) error {
	dir, err := os.MkdirTemp(scratch, "module-")
	for _, name := range []string{"go.mod", "go.sum"} {
		text, _ := os.ReadFile(filepath.Join(w.root, name)) // there may be no go.sum
		err = cmp.Or(err, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	w.Target.Flags = append(w.Target.Flags, "-mod=mod", "-modfile="+filepath.Join(dir, "go.mod"))
	return err
}

// The generated worker is two packages inside the module: a list of the user's engines, which may
// thus import the module's internal packages, and a main package that imports only that list and
// package bench. A build with coverage counters must have its main package in a real file, outside
// the module, and can use the same text there.
const (
	workerFolder = "boardbench_worker"
	listFolder   = workerFolder + "/list"

	mainSource = `package main

import (
	"` + ModulePath + `/bench"
	list %q
)

func main() { bench.Main(list.Engines...) }
`
	listSource = `package list

import "` + ModulePath + `/bench"
%s
var Engines = []bench.Outside{
%s}
`
)

// generateWorker makes the generated worker the workspace's target.
func (w *Workspace) generateWorker() error {
	goMod, err := os.ReadFile(filepath.Join(w.root, "go.mod"))
	if err != nil {
		return err
	}
	var imports, engines strings.Builder
	for i, p := range w.packages {
		fmt.Fprintf(&imports, "import package%d %q\n", i, p.importPath)
		fmt.Fprintf(&engines, "\tbench.Package(%q, package%d.Spec),\n", p.name, i)
	}
	listPath := modfile.ModulePath(goMod) + "/" + listFolder
	w.Target.Package = "./" + workerFolder
	w.Target.Overlay = map[string]string{
		filepath.Join(w.root, workerFolder, "main.go"): fmt.Sprintf(mainSource, listPath),
		filepath.Join(w.root, listFolder, "list.go"):   fmt.Sprintf(listSource, &imports, &engines),
	}
	return nil
}

// Compile builds the worker in the folder scratch, which must outlast the program's use.
func (w *Workspace) Compile(ctx context.Context, scratch string) (*builds.Program, error) {
	program, err := builds.Compile(ctx, &w.Target, scratch)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), w.explain(err))
	}
	return program, nil
}

// explain puts the compiler's complaints about the generated worker in the user's terms.
func (w *Workspace) explain(buildErr error) error {
	const want = "func Spec() engines.Spec[king.Case, king.Result], " +
		"or func Spec(stack.Rule) engines.Spec[stack.Case, stack.Result]"
	text := buildErr.Error()
	for i, p := range w.packages {
		switch {
		case p.name == "main":
			return fmt.Errorf("%s is a program; an engine needs a package that can be imported", p.importPath)
		case strings.Contains(text, fmt.Sprintf("undefined: package%d.Spec", i)):
			return fmt.Errorf("%s exports no Spec: expected %s", p.importPath, want)
		}
	}
	switch {
	case strings.Contains(text, "undefined: bench.") && len(w.packages) == 0:
		return errors.New("this revision of boardbench is too old to be compared with: name a later one")
	case strings.Contains(text, "undefined: bench."):
		return errors.New("the module's boardbench is older than --package: go get " + ModulePath + "@latest")
	case strings.Contains(text, workerFolder):
		return fmt.Errorf("a package's Spec has the wrong type: expected %s\n%w", want, buildErr)
	}
	return fmt.Errorf("cannot build the engines:\n%w", buildErr)
}

// BuildCounting builds the worker of a workspace's target to the absolute path out, with coverage
// counters in the engines and in all that they import, but for the standard library. It returns
// the folder of each package that has counters, by import path.
func BuildCounting(ctx context.Context, target builds.Target, out string) (folders map[string]string, err error) {
	folders, err = enginePackages(ctx, &target)
	if err != nil {
		return nil, err
	}
	// No counter can be read unless the main package has some, and go puts none in a file of an overlay.
	target.Package = filepath.Join(filepath.Dir(out), "main.go")
	main := target.Overlay[filepath.Join(target.Dir, workerFolder, "main.go")]
	if err := os.WriteFile(target.Package, []byte(main), 0o600); err != nil {
		return nil, err
	}
	counted := append(slices.Sorted(maps.Keys(folders)), "command-line-arguments")
	return folders, target.Build(ctx, out, append(blocks.BuildFlags(counted...), "-ldflags=-s")...)
}

// enginePackages returns the folder of every package that an engine is made of, by import path.
func enginePackages(ctx context.Context, target *builds.Target) (map[string]string, error) {
	imports, _, err := target.Go(ctx, "list", "-f", `{{join .Imports " "}}`, "./"+listFolder)
	if err != nil {
		return nil, err
	}
	roots := strings.Fields(imports)
	roots[slices.Index(roots, ModulePath+"/bench")] = ModulePath + "/engines/catalog"
	const format = "{{if not .Standard}}{{.ImportPath}} {{.Dir}}{{end}}"
	listed, _, err := target.Go(ctx, "list", append([]string{"-deps", "-f", format}, roots...)...)
	folders := map[string]string{}
	for line := range strings.Lines(listed) {
		importPath, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		folders[importPath] = folder
	}
	return folders, err
}
