package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/worker"
)

// UserWorkspace returns the workspace for the values of --package, as seen from the folder dir:
// the module of the first, with a worker that imports them all. None of the module's files changes.
func UserWorkspace(ctx context.Context, dir string, patterns []string, scratch string) (*Workspace, error) {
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
	w := &Workspace{Root: filepath.Dir(goMod), Target: likeThisProgram(filepath.Dir(goMod))}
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
			if !slices.Contains(w.Packages, EnginePackage{path, name}) {
				w.Packages = append(w.Packages, EnginePackage{path, name})
			}
		}
	}
	const folder = "boardbench_worker" // inside the module, so that it may import the module's internal packages
	w.Target.Package = "./" + folder
	w.Target.Overlay = map[string]string{filepath.Join(w.Root, folder, "main.go"): w.workerSource()}
	return w, nil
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
		text, _ := os.ReadFile(filepath.Join(w.Root, name)) // there may be no go.sum
		err = cmp.Or(err, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	w.Target.Flags = append(w.Target.Flags, "-mod=mod", "-modfile="+filepath.Join(dir, "go.mod"))
	return err
}

func (w *Workspace) workerSource() string {
	var imports, engines strings.Builder
	for i, p := range w.Packages {
		fmt.Fprintf(&imports, "import package%d %q\n", i, p.ImportPath)
		fmt.Fprintf(&engines, "\tbench.Package(%q, package%d.Spec),\n", p.Name, i)
	}
	return fmt.Sprintf("package main\nimport %q\n%sfunc main() { bench.Main(\n%s) }\n",
		ModulePath+"/bench", &imports, &engines)
}

// Explain puts the compiler's complaints about a generated program in the user's terms.
func (w *Workspace) Explain(buildErr error) error {
	const want = "func Spec() engines.Spec[king.Case, king.Result], " +
		"or func Spec(stack.Rule) engines.Spec[stack.Case, stack.Result]"
	text := buildErr.Error()
	for i, p := range w.Packages {
		switch {
		case p.Name == "main":
			return fmt.Errorf("%s is a program; an engine needs a package that can be imported", p.ImportPath)
		case strings.Contains(text, fmt.Sprintf("undefined: package%d.Spec", i)):
			return fmt.Errorf("%s exports no Spec: expected %s", p.ImportPath, want)
		}
	}
	switch {
	case strings.Contains(text, "undefined: bench."):
		return errors.New("the module's boardbench is older than --package: go get " + ModulePath + "@latest")
	case strings.Contains(text, "boardbench_worker"):
		return fmt.Errorf("a package's Spec has the wrong type: expected %s\n%w", want, buildErr)
	}
	return fmt.Errorf("cannot build the engines:\n%w", buildErr)
}

// learnOutsideEngines asks a worker what the packages have added to each game.
func (s *session) learnOutsideEngines(ctx context.Context, program *builds.Program) error {
	o := &s.options
	for _, subject := range o.Subjects {
		p, err := worker.Start(ctx, program.Path, subject.name, nil, 0)
		if err != nil {
			return err
		}
		p.Close()
		subject.outside = p.Outside
	}
	playsNone := func(subject *Subject) bool { return len(subject.usableOutside()) == 0 }
	unplayed := slices.IndexFunc(o.Subjects, playsNone)
	played := slices.DeleteFunc(slices.Clone(o.Subjects), playsNone)
	if len(played) == 0 || unplayed >= 0 && !o.AnyGame {
		subject, reason := o.Subjects[unplayed], ""
		for _, engine := range subject.outside {
			reason += ": " + engine.Unavailable
		}
		return fmt.Errorf("no engine of --package plays %s%s", subject.name, reason)
	}
	o.Subjects = played
	return o.checkEngines()
}
