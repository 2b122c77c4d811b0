package hunt

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/compare"
	"github.com/boardbench/boardbench/internal/measure/blocks"
)

// A countingProgram holds the engines, built with coverage counters.
type countingProgram struct {
	path    string
	folders map[string]string // of the packages that have counters, by import path
}

// A noSource is the error that says why our own engines cannot be built.
type noSource struct{ error }

func workspaceFor(ctx context.Context, packages []string, scratch string) (*compare.Workspace, error) {
	if len(packages) > 0 {
		here, err := os.Getwd()
		if err != nil {
			return nil, err
		}
		return compare.UserWorkspace(ctx, here, packages, scratch)
	}
	source, err := compare.OwnSource(ctx)
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), noSource{err})
	}
	return compare.OwnWorkspace(ctx, source, scratch)
}

// buildCounting builds our engines, and those of the packages, in scratch. Counters go into
// the engines and all that they import, but for the standard library.
//
// The main package needs counters too, so it must be a real file, and that is outside the
// module. Only an overlay inside the module may import the module's internal packages, so
// the list of engines is one.
func buildCounting(ctx context.Context, packages []string, scratch string) (*countingProgram, error) {
	w, err := workspaceFor(ctx, packages, scratch)
	if err != nil {
		return nil, err
	}
	const listFolder = "boardbench_engines"
	target := w.Target
	target.Overlay = map[string]string{filepath.Join(w.Root, listFolder, "engines.go"): listSource(w.Packages)}
	list, _, err := target.Go(ctx, "list", "./"+listFolder)
	if err != nil {
		return nil, w.Explain(err)
	}
	target.Package = filepath.Join(scratch, "main.go")
	main := fmt.Sprintf("package main\nimport (count %q; engines %q)\nfunc main() { count.Main(engines.List...) }\n",
		compare.ModulePath+"/bench/count", strings.TrimSpace(list))
	if err := os.WriteFile(target.Package, []byte(main), 0o600); err != nil {
		return nil, err
	}

	p := &countingProgram{path: filepath.Join(scratch, "count.exe")}
	p.folders, err = enginePackages(ctx, w)
	if err == nil {
		counted := append(slices.Sorted(maps.Keys(p.folders)), "command-line-arguments")
		err = target.Build(ctx, p.path, append(blocks.BuildFlags(counted...), "-ldflags=-s")...)
	}
	if err != nil {
		return nil, w.Explain(err)
	}
	return p, nil
}

func listSource(packages []compare.EnginePackage) string {
	var imports, engines strings.Builder
	for i, p := range packages {
		fmt.Fprintf(&imports, "import package%d %q\n", i, p.ImportPath)
		fmt.Fprintf(&engines, "bench.Package(%q, package%d.Spec),\n", p.Name, i)
	}
	return fmt.Sprintf("package engines\nimport %q\n%svar List = []bench.Outside{\n%s}\n",
		compare.ModulePath+"/bench", &imports, &engines)
}

// enginePackages returns the folder of every package that an engine is made of, by import path.
func enginePackages(ctx context.Context, w *compare.Workspace) (map[string]string, error) {
	const format = "{{if not .Standard}}{{.ImportPath}} {{.Dir}}{{end}}"
	arguments := []string{"-deps", "-f", format, compare.ModulePath + "/engines/catalog"}
	for _, p := range w.Packages {
		arguments = append(arguments, p.ImportPath)
	}
	listed, _, err := w.Target.Go(ctx, "list", arguments...)
	folders := map[string]string{}
	for line := range strings.Lines(listed) {
		importPath, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		folders[importPath] = folder
	}
	return folders, err
}
