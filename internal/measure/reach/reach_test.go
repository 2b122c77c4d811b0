package reach

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/reach/planted"
	"github.com/boardbench/boardbench/internal/testutil"
)

// examine returns the benchmarks of every package in a folder, by name. It needs no C compiler for cgo.
func examine(t *testing.T, a *Analyzer, dir string) map[string]*Benchmark {
	t.Helper()
	if !testutil.CanBuild() {
		t.Skip("it needs go, and gains nothing from -race or -tags")
	}
	tree := &builds.Tree{Root: dir}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			tree.Files = append(tree.Files, name)
		}
		return err
	}))
	target := &builds.Target{Dir: dir, Package: "./...", Test: true, Env: []string{"CGO_ENABLED=1"}}
	listing, err := List(t.Context(), tree, target)
	require.NoError(t, err)
	found := map[string]*Benchmark{}
	for _, p := range listing.Named {
		binary := a.Examine(listing, p)
		require.NoError(t, binary.Fault)
		for _, b := range binary.Benchmarks {
			found[b.Name] = b
		}
	}
	return found
}

func examinePlanted(t *testing.T, a *Analyzer, change planted.Change) map[string]*Benchmark {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, planted.Write(dir))
	require.NoError(t, change.Apply(dir))
	return examine(t, a, dir)
}

// examineTest examines a module that is one test file.
func examineTest(t *testing.T, a *Analyzer, source string) map[string]*Benchmark {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module p\ngo 1.24\n"), 0o666))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "p_test.go"), []byte(source), 0o666))
	return examine(t, a, dir)
}

func reached(before, after map[string]*Benchmark) (names []string) {
	for name, b := range after {
		if b.Digest != before[name].Digest {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func TestNoPlantedChangeIsSkipped(t *testing.T) {
	t.Parallel()
	a := NewAnalyzer()
	before := examinePlanted(t, a, planted.Change{})
	// A test's own files must count even if nothing else changes.
	changes := planted.Changes()
	for _, change := range changes[len(changes)-2:] {
		change.Name += " alone"
		change.Edits = change.Edits[1:]
		changes = append(changes, change)
	}
	changes = append(changes, planted.Change{
		Name: "a directive", Benchmark: "BenchmarkFunction", Narrow: true,
		Edits: []planted.Edit{{File: "calls.go", Old: "func Function", New: "//go:noinline\n\nfunc Function"}},
	})
	for _, change := range changes {
		after := examinePlanted(t, a, change)
		names := reached(before, after)
		assert.Contains(t, names, change.Benchmark, change.Name)
		if change.Narrow {
			assert.NotContains(t, names, "BenchmarkUntouched", change.Name)
		}
		isOwn := strings.Contains(change.Name, "test ")
		assert.Equal(t, !isOwn, before[change.Benchmark].SameJob(after[change.Benchmark]), change.Name)
	}
}

func TestHarmlessChangesReachNothing(t *testing.T) {
	t.Parallel()
	a := NewAnalyzer()
	before := examinePlanted(t, a, planted.Change{})
	const moved = "func Untouched() { spin(1000) }\n"
	after := examinePlanted(t, a, planted.Change{Edits: []planted.Edit{
		{File: "calls.go", Old: "// spin takes", New: "// A longer\n// comment.\n\n/* And */ // spin takes"},
		{File: "calls.go", Old: "x = x*x + 3", New: "x = x * x+3 // spaced otherwise"},
		{File: "calls.go", Old: moved, New: "func unused() {}\nvar _ runner = boxed{}\n"},
		{File: "values.go", Old: "// shadowed", New: moved},
		{File: "bench_test.go", Old: "a test is no benchmark", New: "nor is this one"},
		{File: "CHANGELOG.md", Old: "Nothing", New: "No one"},
		{File: "more/more.go", Old: "1100", New: "1200"},
		{File: "go.mod", Old: "module planted", New: "// A comment.\nmodule planted"},
	}})
	assert.Empty(t, reached(before, after))
}

// Each statement lets a T into an interface in another way, after which any code could call its method.
func TestEveryConversionToAnInterfaceReachesTheMethods(t *testing.T) {
	t.Parallel()
	converting := []string{
		"var i I; i = T{}; use(i)", "var i I = T{}; use(i)", "use(T{})", "use(I(T{}))", "use(&T{})",
		"many(1, T{})", "two(pair())", "use(func() I { return T{} }())",
		"func() (int, I) { return pair() }()", "var i I; _, i = pair(); use(i)",
		"_ = []I{T{}}", "_ = [1]I{0: T{}}", "_ = map[I]int{T{}: 1}", "_ = map[int]I{1: T{}}",
		"_ = holder{T{}}", "_ = holder{i: T{}}", "_ = []*holder{{T{}}}",
		"c := make(chan I, 1); c <- T{}", "m := map[I]int{}; m[T{}]++", "_ = append([]I{}, T{})",
		"var i I; for _, i = range []T{{}} {}; use(i)", "var i I; i, _ = map[int]T{}[0]; use(i)",
		"defer use(T{})", "panic(T{})", "generic(T{})", "_ = box[T]{}", "use(struct{ T }{})",
		"type local struct{ T }; use(local{})", "anything([]map[int]*T{})", "anything(func() T { return T{} })",
		"use(alias{})", "_ = T.Run", "_ = T{}.Run",
	}
	notConverting := []string{"_ = T{}", "_, t := pair(); _ = []T{t}", "many(T{}.n)", "b.Fatal(T{})"}
	source := `package p
import "testing"
type I interface{ Run() }
type T struct{ n int }
type alias = T
type holder struct{ i I }
type box[V any] struct{}
func use(I) {}
func anything(any) {}
func many(int, ...I) {}
func two(int, I) {}
func pair() (int, T) { return 0, T{} }
func generic[V I](V) {}
`
	for i, statement := range slices.Concat(converting, notConverting) {
		source += fmt.Sprintf("func Benchmark%d(b *testing.B) { %s }\n", i, statement)
	}
	a := NewAnalyzer()
	version := func(body string) map[string]*Benchmark {
		return examineTest(t, a, source+"func (T) Run() "+body)
	}
	names := reached(version("{}"), version("{ println() }"))
	for i, statement := range slices.Concat(converting, notConverting) {
		assert.Equal(t, i < len(converting), slices.Contains(names, fmt.Sprint("Benchmark", i)), statement)
	}
}

func TestReflectionReachesEveryExportedMethod(t *testing.T) {
	t.Parallel()
	a := NewAnalyzer()
	version := func(call, body string) map[string]*Benchmark {
		source := "package p\nimport (\"reflect\"; \"testing\")\ntype T struct{}\nfunc (T) Unheard() " + body +
			"\nfunc BenchmarkCall(*testing.B) { reflect.ValueOf(T{})" + call + " }"
		return examineTest(t, a, source)
	}
	for call, count := range map[string]int{`.MethodByName("Unheard").Call(nil)`: 1, ".Method(0).Call(nil)": 1, "": 0} {
		assert.Len(t, reached(version(call, "{}"), version(call, "{ println() }")), count, call)
	}
}

func TestABenchmarkIsReachedThroughWhatAnEarlierOneLeaves(t *testing.T) {
	t.Parallel()
	a := NewAnalyzer()
	version := func(size string) map[string]*Benchmark {
		source := `package p
import "testing"
var encoded []byte
var sink int
func BenchmarkEncode(*testing.B) { encoded = make([]byte, ` + size + `); sink = 1 }
func BenchmarkDecode(*testing.B) { sink = int(encoded[0]) }
func BenchmarkOther(*testing.B) { sink += 2 }`
		return examineTest(t, a, source)
	}
	assert.Equal(t, []string{"BenchmarkDecode", "BenchmarkEncode"}, reached(version("1"), version("2")))
}

func TestWhichFilesAStringNames(t *testing.T) {
	t.Parallel()
	var n names
	n.add("../docs/guide.md", "page-%03d.rst", "*.adoc", ".markdown", "%d", "%s: %v", "corpus")
	for _, name := range []string{"docs/guide.md", "a/page-001.rst", "b.adoc", "c/d.markdown"} {
		assert.True(t, n.match(name, false), name)
	}
	assert.False(t, n.match("README.md", true))
	assert.False(t, n.match("corpus/a.md", false))
	assert.True(t, n.match("corpus/a.md", true), "its folder is listed")
	assert.False(t, n.hasBareFolder)
	n.add("../..")
	assert.True(t, n.hasBareFolder)
}

func TestAProgramsDigestIgnoresComments(t *testing.T) {
	t.Parallel()
	if !testutil.CanBuild() {
		t.Skip("it needs go, and gains nothing from -race or -tags")
	}
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module p\ngo 1.24\n"), 0o666))
	digestOf := func(source string) string {
		overlay := map[string]string{filepath.Join(dir, "generated", "main.go"): "package main\n" + source}
		target := &builds.Target{Dir: dir, Package: "./generated", Overlay: overlay}
		digest, err := NewAnalyzer().ProgramDigest(t.Context(), &builds.Tree{Root: dir}, target)
		require.NoError(t, err)
		return digest
	}
	first := digestOf("func main() { println(1) }")
	assert.Equal(t, first, digestOf("// Words.\nfunc main() { println(1) }"))
	assert.NotEqual(t, first, digestOf("func main() { println(2) }"))
}
