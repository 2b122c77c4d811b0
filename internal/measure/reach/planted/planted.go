// Package planted holds a small module and changes to it, each of which reaches one of its benchmarks in
// another way. Tests use them to show that none is skipped, and scripts/method to show that they are found.
package planted

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/txtar"
)

//go:embed module.txtar
var module []byte

// Write puts the module in a folder. Its benchmarks are in the package at the top, but for
// BenchmarkC, which is in ./native and needs cgo.
func Write(dir string) error {
	files, err := txtar.FS(txtar.Parse(module))
	if err != nil {
		return err
	}
	return os.CopyFS(dir, files)
}

// A Change makes a benchmark do a tenth more work: 1,100 steps in place of 1,000.
type Change struct {
	Name      string
	Benchmark string
	Edits     []Edit
	// Narrow says that the change leaves BenchmarkUntouched unreached. The others count for a whole package.
	Narrow bool
}

// An Edit replaces the first Old in a file with New.
type Edit struct{ File, Old, New string }

// Apply makes the change in a folder that Write has filled.
func (c Change) Apply(dir string) error {
	for _, edit := range c.Edits {
		file := filepath.Join(dir, edit.File)
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		if !strings.Contains(string(text), edit.Old) {
			return fmt.Errorf("%s: %s has no %q", c.Name, edit.File, edit.Old)
		}
		if err := os.WriteFile(file, []byte(strings.Replace(string(text), edit.Old, edit.New, 1)), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// Changes returns all the changes. Each is to be applied alone.
func Changes() []Change {
	// more raises the 1000 that follows some text.
	more := func(file, before string) []Edit { return []Edit{{file, before + "1000", before + "1100"}} }
	narrow := func(name, benchmark string, edits []Edit) Change { return Change{name, benchmark, edits, true} }
	wide := func(name, benchmark string, edits []Edit) Change { return Change{name, benchmark, edits, false} }
	return []Change{
		narrow("a function", "BenchmarkFunction", more("calls.go", "func Function() { spin(")),
		narrow("another package", "BenchmarkPackage", more("inner/inner.go", "return ")),
		narrow("a dependency", "BenchmarkDependency", more("dependency/dependency.go", "return ")),
		narrow("a method behind an interface", "BenchmarkInterface", more("calls.go", "(boxed) Run() { spin(")),
		narrow("a method of a field", "BenchmarkField", more("calls.go", "(part) String() string { spin(")),
		narrow("a method of a type argument", "BenchmarkGeneric", more("calls.go", "(argument) Run() { spin(")),
		narrow("a function in a table", "BenchmarkTable", more("calls.go", "func listed() { spin(")),
		narrow("a goroutine", "BenchmarkGoroutine", more("calls.go", "func background(done chan bool) { spin(100 * ")),
		narrow("a path that only later iterations take", "BenchmarkLater", more("calls.go", "func later() { spin(")),
		narrow("a new method that an assertion finds", "BenchmarkUpgrade",
			[]Edit{{"calls.go", "// upgraded", "func (plain) Extra() { spin(100) }"}}),
		narrow("a shadowed builtin", "BenchmarkShadow",
			[]Edit{{"values.go", "// shadowed", "func max(a, b int) int { return a + b }"}}),
		narrow("a constant", "BenchmarkConstant", more("values.go", "const steps = ")),
		narrow("a place after iota", "BenchmarkIota", []Edit{{"values.go", "\ttenth\n", "\t_\n\ttenth\n"}}),
		narrow("a type", "BenchmarkType", more("values.go", "type block [")),
		narrow("a field's tag", "BenchmarkTag", more("values.go", "`steps:\"")),
		narrow("a file that the code reads", "BenchmarkReadFile", more("settings/steps.conf", "")),
		narrow("prose that the code reads", "BenchmarkReadProse", more("README.md", "")),
		wide("a variable", "BenchmarkVariable", more("values.go", "var count = ")),
		wide("a function that a variable calls", "BenchmarkInitializer", more("values.go", "compute() int { return ")),
		wide("an init function", "BenchmarkInit", more("values.go", "func init() { late = ")),
		wide("an embedded file", "BenchmarkEmbed", more("steps.txt", "")),
		wide("another import under the same name", "BenchmarkImport",
			[]Edit{{"calls.go", `choice "planted/fewer"`, `choice "planted/more"`}}),
		wide("a target of go:linkname", "BenchmarkLinkname", more("hidden/hidden.go", "return ")),
		wide("assembly", "BenchmarkAssembly",
			append(more("assembly/steps_amd64.s", "$"), more("assembly/steps_arm64.s", "$")...)),
		wide("a C file", "BenchmarkC", more("native/steps.c", "return ")),
		wide("the C in a comment", "BenchmarkC", []Edit{{"native/native.go", "EXTRA 0", "EXTRA 100"}}),
		wide("a build constraint", "BenchmarkConstraint",
			[]Edit{{"usual.go", "build !never", "build never"}, {"unusual.go", "build never", "build !never"}}),
		wide("the language version", "BenchmarkLanguage", []Edit{{"older/go.mod", "go 1.21", "go 1.22"}}),
		wide("a godebug line", "BenchmarkGodebug", []Edit{{"go.mod", "panicnil=0", "panicnil=1"}}),
		// Every side runs today's tests and their data, so these two slow down a path that only those take.
		wide("test data", "BenchmarkTestdata",
			append(more("calls.go", `case "new data": spin(`), Edit{"testdata/input.txt", "old", "new"})),
		narrow("a test file", "BenchmarkTestFile",
			append(more("calls.go", "func Newer() { spin("), Edit{"bench_test.go", "Older()", "Newer()"})),
	}
}
