package gobench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/testutil"
)

// newModule returns a repository that holds work and its benchmark, not yet committed.
func newModule(t *testing.T) *testutil.Repo {
	t.Helper()
	repo := testutil.NewRepo(t)
	repo.Write("go.mod", "module p\n\ngo 1.24\n")
	repo.Write("work.go", work(1000))
	repo.Write("work_test.go", plainBenchmark)
	return repo
}

func ratio(t *testing.T, m *result.Measurement, label string) float64 {
	t.Helper()
	require.NotNil(t, m)
	require.NotNil(t, m.Find(label), "%+v", m.Declined)
	of := m.Find(label)
	return m.Typical(of, result.TimeUnit) / m.Typical(m.Find(of.Baseline), result.TimeUnit)
}

func TestABranchIsComparedWithWhereItBegan(t *testing.T) {
	repo := newModule(t)
	repo.Git("switch", "-c", "trunk")
	fork := repo.Commit("Start")
	repo.Write("work.go", work(10))
	tip := repo.Commit("Get faster")
	repo.Git("switch", "-c", "feature", fork)
	repo.Write("README.md", "Words.")
	repo.Write("work.go", "// A comment.\n"+work(1000)+"\nfunc unused() {}\n")

	var notes []string
	o := options(t, "trunk...", ".")
	o.Warn = func(text string) { notes = append(notes, text) }
	run, got := measure(t, o)
	assert.Empty(t, got)
	assert.Equal(t, fork, run.Environment.BaseCommit)
	assert.Contains(t, notes[0], fork[:12])
	assert.Equal(t, []result.Place{{Package: "p", Benchmark: "BenchmarkWork"}}, run.NotReached)
	assert.Equal(t, []string{"p.unused (work.go:12)"}, run.Unexecuted)

	// The first run's folder stands for the working tree as it was then. A file does as the argument.
	repo.Write("README.md", "Other words.")
	run, _ = measure(t, options(t, o.Out, "work_test.go", "work.go"))
	assert.Equal(t, fork+"+changes", run.Environment.BaseCommit)
	assert.Len(t, run.NotReached, 1)
	assert.Empty(t, run.Unexecuted)

	o = options(t, "trunk", "work_test.go", "work.go")
	o.ExactBase = true
	run, got = measure(t, o)
	assert.Equal(t, tip, run.Environment.BaseCommit)
	assert.Greater(t, ratio(t, got["BenchmarkWork"], rounds.Work), 4.0)
	assert.Len(t, run.Unexecuted, 1, "Work is executed")
}

func TestTodaysBenchmarksRunOnYesterdaysCode(t *testing.T) {
	const header = "package p\n\nimport \"testing\"\n\n"
	benchmark := func(name, body string) string {
		return fmt.Sprintf("func Benchmark%s(b *testing.B) { %s }\n", name, body)
	}
	repo := newModule(t)
	repo.Write("work_test.go", header+
		benchmark("Grown", "for b.Loop() { Work() }")+
		benchmark("Rewritten", "for b.Loop() { Work() }")+
		benchmark("Dropped", "for b.Loop() {}")+
		benchmark("Skipped", "for b.Loop() {}")+
		benchmark("Parts", `b.Run("old", func(b *testing.B) { for b.Loop() {} })`)+
		benchmark("Apart", "for b.Loop() {}"))
	repo.Write("broken/broken.go", "package broken\n\nvar n int = \"\"\n")
	repo.Write("broken/broken_test.go", "package broken\nimport \"testing\"\n"+benchmark("Mended", "for b.Loop() {}"))
	repo.Commit("Start")
	repo.Write("broken/broken.go", "package broken\n")
	repo.Write("fresh/fresh.go", "package fresh\n\nfunc Use() {}\n")
	repo.Write("work.go", work(50)+"\nfunc Added(b bool) {\n\tif b {\n\t\trare()\n\t}\n}\n\nfunc rare() {}\n")
	repo.Write("work_test.go", "package p\n\nimport \"p/fresh\"\nimport (\n\t\"strings\"\n\t\"testing\"\n)\n\n"+
		benchmark("Grown", "for b.Loop() { for range 200 { Work() } }")+
		benchmark("Rewritten", "for b.Loop() { helper() }")+
		benchmark("NewAPI", "for b.Loop() { fresh.Use() }")+
		benchmark("Skipped", "b.Skip()")+
		benchmark("Parts", `b.Run("new", func(b *testing.B) { b.Skip() })`)+
		benchmark("Apart", "for b.Loop() {}")+
		"func helper() { Added(strings.Contains(\"a\", \"b\")) }\n")

	run, got := measure(t, options(t, "HEAD", "./..."))
	assert.Less(t, ratio(t, got["BenchmarkGrown"], rounds.Work), 0.5, "the code is faster, though the input is larger")
	assert.Contains(t, got["BenchmarkGrown"].Warnings[0], "own code or data changed")
	assert.Equal(t, []string{"p.rare (work.go:17)"}, run.Unexecuted)
	for name, want := range map[string]result.Declined{
		"BenchmarkRewritten": {Label: rounds.Base, Reason: "different jobs"},
		"BenchmarkNewAPI":    {Label: rounds.Base, Missing: true},
		"BenchmarkDropped":   {Label: rounds.Work, Missing: true},
		"BenchmarkParts/old": {Label: rounds.Work, Missing: true},
		"BenchmarkSkipped":   {Label: rounds.Work, Skipped: true},
		"BenchmarkMended":    {Label: rounds.Base, Reason: "cannot build", Failed: true},
	} {
		require.Contains(t, got, name)
		require.Len(t, got[name].Declined, 1, name)
		declined := got[name].Declined[0]
		assert.Contains(t, declined.Reason, want.Reason, name)
		declined.Reason = want.Reason
		assert.Equal(t, want, declined, name)
		assert.Empty(t, got[name].Series, name)
	}
}

func TestGeneratedCodeIsNotComparedWithItself(t *testing.T) {
	repo := newModule(t)
	repo.Write(".gitignore", "work.go\n")
	repo.Write("work.txt", work(1000))
	repo.Commit("Start")
	repo.Write("work.txt", work(20000))

	_, got := measure(t, options(t, "HEAD", "."))
	assert.Empty(t, got["BenchmarkWork"].Series)
	assert.Contains(t, got["BenchmarkWork"].Declined[0].Reason, "work.go")

	if _, err := exec.LookPath("cp"); err != nil {
		t.Skip(err)
	}
	o := options(t, "HEAD", ".")
	o.PrepareCommand = []string{"cp", "work.txt", "work.go"}
	_, got = measure(t, o)
	assert.Greater(t, ratio(t, got["BenchmarkWork"], rounds.Work), 4.0)
	stale, err := os.ReadFile("work.go")
	require.NoError(t, err)
	assert.Equal(t, work(1000), string(stale), "the command runs in copies")
}

func TestADependencysPackageIsMeasuredInEachSidesVersion(t *testing.T) {
	repo := testutil.NewRepo(t)
	outside := t.TempDir()
	for version, steps := range map[string]int{"old": 1000, "new": 20000} {
		dir, _ := filepath.Rel(repo.Dir, filepath.Join(outside, version))
		repo.Write(dir+"/go.mod", "module example.com/p\n\ngo 1.24\n")
		repo.Write(dir+"/work.go", work(steps))
		repo.Write(dir+"/work_test.go", plainBenchmark)
	}
	goMod := "module app\n\ngo 1.24\n\nrequire example.com/p v0.0.0\n\nreplace example.com/p => " + outside
	repo.Write("go.mod", goMod+"/old\n")
	repo.Commit("Start")
	repo.Write("go.mod", goMod+"/new\n")
	_, got := measure(t, options(t, "HEAD", "example.com/p"))
	assert.Greater(t, ratio(t, got["BenchmarkWork"], rounds.Work), 4.0)
}

func TestAHistoryMeasuresEachVersionOnce(t *testing.T) {
	repo := newModule(t)
	repo.Write("other_test.go", "package p\nimport \"testing\"\nfunc BenchmarkOther(b *testing.B) { for b.Loop() {} }")
	commits := []string{repo.Commit("Start")}
	for i, edit := range [][2]string{
		{"notes.txt", "Words."},
		{"work.go", "broken"},
		{"work.go", "// A comment.\n" + work(1000)},
		{"work.go", work(20000)}, // commit 4
		{"work.go", work(1000)},  // undoes it
		{"data.csv", "1,2"},
		{"table_test.go", "package p\n\nvar table = []int{1}\n"},
		{"testdata/words.txt", "one two"},
	} {
		repo.Write(edit[0], edit[1])
		commits = append(commits, repo.Commit(fmt.Sprint("Step ", i)))
	}
	run, got := measure(t, options(t, commits[0]+"..", "."))
	assert.Len(t, run.History, 9)
	assert.Equal(t, []string{"Commit " + commits[2][:10] + " does not build, and was passed over."}, run.Warnings)
	assert.Equal(t, []result.Place{{Package: "p", Benchmark: "BenchmarkOther"}}, run.NotReached)
	require.Len(t, got, 1)
	m := got["BenchmarkWork"]
	assert.Len(t, m.Series, 4, "three versions and the control")
	assert.Greater(t, ratio(t, m, commits[4][:10]), 4.0)
	assert.Less(t, ratio(t, m, commits[5][:10]), 0.25)
	assert.Equal(t, commits[2:6], m.Reaching)
}

func TestAHistoryCrossesARenameOfTheModule(t *testing.T) {
	repo := newModule(t)
	const external = "package p_test\n\nimport (\n\t\"testing\"\n\n\tp %q\n)\n\n" +
		"func BenchmarkWork(b *testing.B) { for b.Loop() { p.Work() } }\n"
	repo.Write("work_test.go", fmt.Sprintf(external, "p"))
	first := repo.Commit("Start")
	repo.Write("go.mod", "module p/v2\n\ngo 1.24\n")
	repo.Write("work_test.go", fmt.Sprintf(external, "p/v2"))
	repo.Write("work.go", work(20000))
	last := repo.Commit("Rename")
	_, got := measure(t, options(t, first+"..", "."))
	assert.Equal(t, "p/v2", got["BenchmarkWork"].Package)
	assert.Greater(t, ratio(t, got["BenchmarkWork"], last[:10]), 4.0)
}

func TestVariantsDifferInFlagsAndEnvironment(t *testing.T) {
	repo := newModule(t)
	t.Setenv("GOGC", "150")
	repo.Write("work_test.go", `package p
import ("os"; "testing")
var linked string
func BenchmarkWork(b *testing.B) {
	times := 1 + 10*len(linked+os.Getenv("EXTRA"))
	for b.Loop() { for range times { Work() } }
}`)
	o := options(t, "", ".")
	var err error
	o.Variants, err = ParseVariants([]string{"usual=", `both=EXTRA=x '-ldflags=-X p.linked=x'`})
	require.NoError(t, err)
	run, got := measure(t, o)
	assert.InDelta(t, 21, ratio(t, got["BenchmarkWork"], "both"), 7)
	assert.Contains(t, run.Settings, "GOGC=150")

	for values, cause := range map[string]string{
		"a=":                  "at least two",
		"a=;a=":               "given twice",
		"a=;GOGC=400":         "expected a name",
		"a=;b=GOGC=lots":      "no value of GOGC",
		"a=;b=fast":           "expected settings like",
		"a=;b=-pgo=none.prof": "no file",
	} {
		_, err := ParseVariants(strings.Split(values, ";"))
		assert.ErrorContains(t, err, cause)
	}
}

func TestBenchChoosesFunctionsAsGoTestDoes(t *testing.T) {
	for pattern, want := range map[string]bool{
		"": true, "Sort": true, "Sort/n=10": true, "Hash/Sort": false, "Hash/x|Sort/y": true, "(Hash|Sort)$/z": true,
		"Hash/(x|Sort)": false, "[/S]ort": true, `Hash\|Sort`: false, "/n=10": true,
	} {
		assert.Equal(t, want, matchesFunction(pattern, "BenchmarkSort"), pattern)
	}
}
