package sampler

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/builds"
)

//go:embed hook
var hookFiles embed.FS

// oldestGo is the oldest toolchain whose package testing the hook fits.
const oldestGo = "go1.21"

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
//
// The patch is made from the user's own toolchain, in a build overlay, so nothing on disk changes.
func Instrument(ctx context.Context, target *builds.Target, scratch string) error {
	root, goVersion, err := OverlayRoot(ctx, target, scratch)
	if err != nil {
		return err
	}
	if version.IsValid(goVersion) && version.Compare(goVersion, oldestGo) < 0 {
		return fmt.Errorf("the toolchain is %s, and bench needs %s or newer", goVersion, oldestGo)
	}
	dir := filepath.Join(root, "src", "testing")
	source, err := os.ReadFile(filepath.Join(dir, "benchmark.go"))
	if err != nil {
		return err
	}
	overlay := map[string]string{}
	maps.Copy(overlay, target.Overlay)
	files, _ := hookFiles.ReadDir("hook") // they are embedded
	for _, file := range files {
		text, _ := hookFiles.ReadFile("hook/" + file.Name())
		name := strings.TrimSuffix(file.Name(), ".txt")
		if name == "boardbench_testdeps.go" {
			name = filepath.Join("internal", "testdeps", name)
		}
		overlay[filepath.Join(dir, name)] = string(text)
	}
	calls := maps.Clone(hookCalls)
	if strings.Contains(string(source), "b.loop.i") {
		calls["loopSlowPath"] = "boardbench.loopEnds(b)"
	} else { // there is no b.Loop, or its first form: such a benchmark is called anew for each slice
		delete(overlay, filepath.Join(dir, "boardbench_loop.go"))
	}
	if overlay[filepath.Join(dir, "benchmark.go")], err = patch(string(source), calls); err != nil {
		return fmt.Errorf("package testing of %s is not as this boardbench knows it: %w; "+
			"install a newer boardbench, or choose another toolchain with GOTOOLCHAIN", goVersion, err)
	}
	target.Overlay = overlay
	return nil
}

// OverlayRoot returns the GOROOT under which the target's overlay can replace files of the
// standard library, and the version of that toolchain.
//
// A downloaded toolchain lies in the module cache, where go refuses overlays. The target is then
// changed to reach the same toolchain through a symbolic link.
func OverlayRoot(ctx context.Context, target *builds.Target, scratch string) (root, goVersion string, err error) {
	text, err := builds.Tool(ctx, target.Dir, target.Env, "go", "env", "GOROOT", "GOVERSION", "GOMODCACHE")
	if err != nil {
		return "", "", err
	}
	lines := append(strings.Split(text, "\n"), "", "")
	root, goVersion = lines[0], lines[1]
	inCache, err := filepath.Rel(lines[2], root)
	if err != nil || !filepath.IsLocal(inCache) {
		return root, goVersion, nil
	}
	link := builds.CachePath(scratch, "toolchains", root)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(link), 0o777), os.Symlink(root, link)); err != nil && !os.IsExist(err) {
		return "", "", fmt.Errorf("cannot link to the toolchain: %w", err)
	}
	target.Command = filepath.Join(link, "bin", "go")
	target.Env = append(slices.Clip(target.Env), "GOROOT="+link, "GOTOOLCHAIN=local")
	return link, goVersion, nil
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
