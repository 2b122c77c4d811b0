package sampler

import (
	"context"
	"embed"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/builds"
)

//go:embed hook
var hookFiles embed.FS

// hookCalls holds the statements that go at the top of functions of the toolchain's benchmark.go.
var hookCalls = map[string]string{
	"runBenchmarks": `boardbench.say("begin", "")`,
	"run1":          "if boardbench.takesOver(b) { return false }",
	"StartTimer":    "boardbench.timerChanges(b); defer boardbench.timerStarted(b, b.timerOn)",
	"StopTimer":     "boardbench.timerStops(b)",
	"ResetTimer":    "boardbench.timerChanges(b); defer boardbench.timerWasReset(b)",
	"RunParallel":   "boardbench.ranParallel = b == boardbench.served",
}

// Instrument makes the target build test binaries that this package can play. They still work as plain ones.
func Instrument(ctx context.Context, target *builds.Target, scratch string) error {
	hasLoop := false
	edit := func(source string) (string, error) {
		calls := maps.Clone(hookCalls)
		if hasLoop = strings.Contains(source, "b.loop.i"); hasLoop {
			calls["loopSlowPath"] = "boardbench.loopEnds(b)"
		}
		return patch(source, calls)
	}
	added, _ := fs.Sub(hookFiles, "hook") // the folder is embedded
	hook := builds.TestingPatch{OldestGo: "go1.21", Added: added, File: "benchmark.go", Edit: edit}
	if err := target.PatchTesting(ctx, scratch, hook); err != nil {
		return err
	}
	if !hasLoop { // there is no b.Loop, or its first form: such a benchmark is called anew for each slice
		maps.DeleteFunc(target.Overlay, func(path, _ string) bool { return filepath.Base(path) == "boardbench_loop.go" })
	}
	return nil
}

// patch returns benchmark.go with the calls at the top of their functions, and with the hook in
// place of runN's collection. Every line keeps its number.
func patch(source string, calls map[string]string) (string, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "benchmark.go", source, parser.SkipObjectResolution)
	if err != nil {
		return "", err
	}
	const collection = "runtime.GC()"
	missing := maps.Clone(calls)
	missing["runN"] = collection
	for _, declaration := range slices.Backward(file.Decls) { // so that an edit moves nothing that is still to come
		function, isFunction := declaration.(*ast.FuncDecl)
		if !isFunction || missing[function.Name.Name] == "" {
			continue
		}
		name := function.Name.Name
		start, end := files.Position(function.Body.Lbrace).Offset+1, files.Position(function.Body.Rbrace).Offset
		body := source[start:end]
		switch {
		case name != "runN":
			body = " " + calls[name] + ";" + body
		case strings.Contains(body, collection):
			body = strings.ReplaceAll(body, collection, "boardbench.collect(b)")
		default:
			continue
		}
		source = source[:start] + body + source[end:]
		delete(missing, name)
	}
	if len(missing) > 0 {
		return "", fmt.Errorf("it lacks %s", strings.Join(slices.Sorted(maps.Keys(missing)), ", "))
	}
	return source, nil
}
