package gobench

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/testutil"
)

// work is a package whose one function takes a time in proportion to a constant.
func work(steps int) string {
	const source = "package p\n\nvar sink int\n\nfunc Work() {\n\tfor i := range %d {\n\t\tsink = sink*3 + i\n\t}\n}\n"
	return fmt.Sprintf(source, steps)
}

const plainBenchmark = "package p\n\nimport \"testing\"\n\n" +
	"func BenchmarkWork(b *testing.B) { for b.Loop() { Work() } }\n"

func options(t *testing.T, base string, packages ...string) Options {
	t.Helper()
	core := rounds.Options{
		Out: filepath.Join(t.TempDir(), "run"), Quick: true, NoProfile: true, Time: time.Millisecond,
		Progress: io.Discard, Warn: func(string) {},
	}
	return Options{Options: core, Packages: packages, Bench: ".", Base: base, Limit: time.Minute}
}

func measure(t *testing.T, o Options) (*result.Run, map[string]*result.Measurement) {
	t.Helper()
	dir, err := Run(t.Context(), o)
	require.NoError(t, err)
	run, err := result.Read(dir, result.Undescribed)
	require.NoError(t, err)
	byName := map[string]*result.Measurement{}
	for _, m := range run.Measurements {
		byName[m.Name] = m
	}
	return run, byName
}

func TestWhatRealRepositoriesHave(t *testing.T) {
	source, err := os.ReadFile(filepath.Join("testdata", "odd_test.go.txt"))
	require.NoError(t, err)
	repo := testutil.NewRepo(t)
	repo.Write("lib/go.mod", "module example.com/lib\n\ngo 1.24\n")
	repo.Write("lib/p/work.go", work(1000))
	repo.Write("lib/p/odd_test.go", string(source))
	repo.Write("lib/p/testdata/words.txt", "one two")
	repo.Write("lib/none/none.go", "package none\n")
	repo.Commit("Start")
	// A worktree, with a change and an untracked file.
	main := repo.Dir
	repo.Git("worktree", "add", filepath.Join(main, "linked"))
	repo.Dir = filepath.Join(main, "linked")
	t.Chdir(repo.Dir)
	repo.Write("lib/p/work.go", work(20000))
	repo.Write("lib/p/new_test.go", plainBenchmark)
	before := repo.Git("status", "--porcelain=v2", "--ignored")

	o := options(t, "HEAD", "./lib/...")
	o.Tags, o.Limit = "odd", 2*time.Second
	o.All = true
	run, got := measure(t, o)
	assert.Equal(t, before, repo.Git("status", "--porcelain=v2", "--ignored"))
	assert.True(t, run.Complete)

	slowed := got["BenchmarkParts/a_(b)|c"]
	require.NotNil(t, slowed)
	assert.Equal(t, "example.com/lib/p", slowed.Package)
	assert.Greater(t, ratio(t, slowed, rounds.Work), 4.0)
	assert.Equal(t, []result.Metric{{Unit: "words/op", Value: 2}}, slowed.Series[0].Samples[0].Custom)
	require.Len(t, got["BenchmarkParts/last-2"].Series, 3, "after a crash and a hang")
	parallel := got["BenchmarkParts/last-2"].Series[0].Samples[0]
	assert.EqualValues(t, runtime.NumCPU(), parallel.Custom[0].Value, "it must not be kept on one core")
	if runtime.GOMAXPROCS(0) > 1 {
		assert.Equal(t, result.Metric{Unit: "runs", Value: 3}, parallel.Custom[1], "RunParallel needs a run before")
	}
	for name, reason := range map[string]string{
		"BenchmarkParts/fails":   "no luck",
		"BenchmarkParts/crashes": "panic: out of luck",
		"BenchmarkParts/hangs":   "it hung",
		"BenchmarkSkips":         "not today",
	} {
		require.Contains(t, got, name)
		assert.Empty(t, got[name].Series, name)
		assert.Contains(t, got[name].Declined[0].Reason, reason)
		assert.Equal(t, strings.Contains(name, "Parts"), got[name].Declined[0].Failed, name)
	}
	assert.Contains(t, got["BenchmarkWork"].Warnings[0], "is new")
	assert.Len(t, got, 7)
}

func TestByKeyInLayouts(t *testing.T) {
	repo := testutil.NewRepo(t)
	repo.Write("go.mod", "module p\n\ngo 1.24\n")
	repo.Write("work.go", work(1000))
	repo.Write("work_test.go", `package p
import "testing"
func BenchmarkWork(b *testing.B) {
	b.Run("impl=once/n=1", func(b *testing.B) { for b.Loop() { Work() } })
	b.Run("impl=often/n=1", func(b *testing.B) { for b.Loop() { for range 20 { Work() } } })
}`)
	o := options(t, "", ".")
	o.By, o.Layouts = "impl", 6
	run, got := measure(t, o)
	m := got["BenchmarkWork/n=1"]
	assert.Equal(t, 6, run.Layouts)
	assert.Equal(t, "once", m.Find("often").Baseline)
	assert.Greater(t, ratio(t, m, "often"), 4.0)

	o = options(t, "", ".")
	o.By = "kind"
	_, err := Run(t.Context(), o)
	assert.ErrorContains(t, err, `differ only in a part "kind=VALUE"`)
}

func TestBadInputNamesItsCause(t *testing.T) {
	repo := testutil.NewRepo(t)
	repo.Write("go.mod", "module p\n\ngo 1.24\n")
	repo.Write("bad/bad_test.go", plainBenchmark)
	repo.Write("none/none.go", "package none\n")
	repo.Commit("Start")
	for cause, o := range map[string]Options{
		`"nowhere" names no commit`:  options(t, "nowhere", "./none"),
		"no such package: ./missing": options(t, "HEAD", "./missing"),
		"no such package: p/missing": options(t, "HEAD", "p/missing"),
		"undefined: Work":            options(t, "HEAD", "./bad"),
		"no benchmark in ./none":     options(t, "HEAD", "./none"),
		"holds no commit":            options(t, "HEAD..HEAD", "./none"),
	} {
		_, err := Run(t.Context(), o)
		assert.ErrorContains(t, err, cause)
		assert.NoDirExists(t, o.Out)
	}
}
