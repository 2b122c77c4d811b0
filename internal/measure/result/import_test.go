package result

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

// imported saves the texts as old.txt and new.txt, imports them, and reads the folder back.
func imported(t *testing.T, texts ...string) *Run {
	t.Helper()
	return importedIgnoring(t, nil, texts...)
}

func importedIgnoring(t *testing.T, ignored []string, texts ...string) *Run {
	t.Helper()
	scratch := t.TempDir()
	var arguments []string
	for i, text := range texts {
		name := []string{"old.txt", "new.txt"}[i]
		require.NoError(t, os.WriteFile(filepath.Join(scratch, name), []byte(text), 0o666))
		arguments = append(arguments, name+"="+filepath.Join(scratch, name))
	}
	dir, err := Import(arguments, nil, filepath.Join(scratch, "out"), ignored...)
	require.NoError(t, err)
	run, err := Read(dir, Undescribed)
	require.NoError(t, err)
	return run
}

// outline has a line for each measurement, with how many samples each series has and who is absent.
func outline(run *Run) (lines []string) {
	for _, m := range run.Measurements {
		line := m.Group + " " + strings.TrimPrefix(m.Name, "Benchmark") + ":"
		for _, s := range m.Series {
			line += fmt.Sprintf(" %s×%d", s.Label, len(s.Samples))
		}
		for _, d := range m.Declined {
			if d.Failed {
				line += " " + d.Label + " failed (" + d.Reason + ")"
			} else {
				line += " no " + d.Label
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func results(names string) (text string) {
	for name := range strings.FieldsSeq(names) {
		text += "Benchmark" + name + " 100 20 ns/op 2 ns/move\n"
	}
	return text
}

func TestImportComparesFiles(t *testing.T) {
	run := imported(t,
		"pkg: a\ncommit: 1\nBenchmarkSum-8 100 20.5 ns/op 3 MB/s 16 B/op\r\n"+results("Sum-8 Gone-8"),
		"pkg: a\ncommit: 2\n"+results("Sum-8 New-8"))
	want := []string{"a Sum: old.txt×2 new.txt×1", "a Gone: old.txt×1 no new.txt", "a New: new.txt×1 no old.txt"}
	assert.Equal(t, want, outline(run))
	sum := run.Measurements[0]
	assert.Equal(t, []string{"a", "BenchmarkSum"}, []string{sum.Package, sum.Benchmark})
	assert.Equal(t, "old.txt", sum.Series[1].Baseline)
	custom := []Metric{{Unit: "MB/s", Value: 3}, {Unit: "B/op", Value: 16}}
	assert.Equal(t, Sample{Ops: 100, NsPerOp: 20.5, NsPerUnit: 20.5, Custom: custom}, sum.Series[0].Samples[0])
	assert.False(t, run.Paired)
	assert.Empty(t, run.Warnings)
}

func TestImportNeverPools(t *testing.T) {
	sum, play := results("Sum"), results("Play/game=g/workload=w/engine=e")
	for text, want := range map[string][]string{
		"pkg: a\n" + sum + "pkg: b\n" + sum:           {"a Sum: go test×1", "b Sum: go test×1"},
		"pkg: a\ncpu: x\n" + sum + "cpu: y\n" + sum:   {"a (cpu: x) Sum: go test×1", "a (cpu: y) Sum: go test×1"},
		"pkg: a\nnote: x\n" + sum + "note: y\n" + sum: {"a (note: x) Sum: go test×1", "a (note: y) Sum: go test×1"},
		"cpu: x\n" + play + "cpu: y\n" + play:         {"g (cpu: x) w: e×1", "g (cpu: y) w: e×1"},
		"pkg: a\n" + play + "pkg: b\n" + play + play:  {"g w: e×1", "g (pkg: b) w: e×2"},
	} {
		assert.Equal(t, want, outline(imported(t, text)), text)
	}

	run := imported(t, "pkg: a\ncpu: x\n"+sum, "pkg: a\ncpu: y\n"+sum)
	want := []string{"a (cpu: x) Sum: old.txt×1 no new.txt", "a (cpu: y) Sum: new.txt×1 no old.txt"}
	assert.Equal(t, want, outline(run))
	assert.Contains(t, run.Warnings[0], `differ in cpu ("x" and "y") are kept apart`)
	assert.Contains(t, run.Warnings[0], "--ignore cpu")
}

func TestImportTellsProcessorsFromNames(t *testing.T) {
	for names, want := range map[string]string{
		"Sum/swar-32-8 Sum/loop-8": "Sum/swar-32 Sum/loop",
		"Sum/swar-32 Sum/loop":     "Sum/swar-32 Sum/loop",
		"Sum/swar-32":              "Sum/swar-32",
		"Sum/swar-32 Sum/swar-64":  "Sum/swar-32 Sum/swar-64",
		"Sum/swar-32 Sum/swar":     "Sum/swar-32 Sum/swar",
		"Sum-32":                   "Sum",
		"Sum Sum-2":                "Sum Sum-2",
	} {
		var got []string
		for _, m := range imported(t, results(names)).Measurements {
			got = append(got, strings.TrimPrefix(m.Benchmark, "Benchmark"))
		}
		assert.Equal(t, want, strings.Join(got, " "))
	}

	for engines, want := range map[string][]string{
		"grid swar-32":                  {"g w: grid×1 swar-32×1"},
		"swar-32 swar-64":               {"g w: swar-32×1 swar-64×1"},
		"grid-8 swar-32-8":              {"g w: grid×1 swar-32×1"},
		"grid-8":                        {"g w: grid×1"},
		"grid grid-2 swar-32 swar-32-2": {"g w: grid×1 swar-32×1", "g w-2: grid×1 swar-32×1"},
	} {
		names := strings.ReplaceAll(" "+engines, " ", " Play/game=g/workload=w/engine=")
		assert.Equal(t, want, outline(imported(t, results(names))), engines)
	}
}

func TestImportMarksAuto(t *testing.T) {
	run := imported(t, results("Play/game=g/workload=w/engine=grid-2 Play/game=g/workload=w/engine=auto-2"))
	series := run.Measurements[0].Series
	assert.Equal(t, []bool{false, true}, []bool{series[0].Delegates, series[1].Delegates})
}

func TestImportSkipsTornLines(t *testing.T) {
	torn := "BenchmarkSum  a log line\n" + results("Sum") + "BenchmarkSum 100 20 ns/\nBenchmarkSum 100 2"
	run := imported(t, results("Sum"), torn)
	assert.Equal(t, []string{"benchmarks Sum: old.txt×1 new.txt×1"}, outline(run))
	require.Len(t, run.Warnings, 3)
	for i, place := range []string{"new.txt:1: skipped", "new.txt:3: skipped", "new.txt:4: skipped"} {
		assert.Contains(t, run.Warnings[i], place)
	}
}

func TestImportNamesFailures(t *testing.T) {
	run := imported(t, `--- FAIL: BenchmarkFirst
    a_test.go:9: no data
pkg: a
BenchmarkSum-2   100   20 ns/op
BenchmarkLate-2   	--- FAIL: BenchmarkLate-2
BenchmarkSub/big
    a_test.go:20: too big
--- FAIL: BenchmarkSub/big
--- FAIL: BenchmarkSub
FAIL
FAIL	a	0.1s
panic: oops

goroutine 7 [running]:
b.BenchmarkCrash(0xc000)
exit status 2
FAIL	b	0.1s
FAIL	c [build failed]
`)
	assert.Equal(t, []string{
		"a Sum: go test×1",
		"a First: go test failed (a_test.go:9: no data)",
		"a Late: go test failed (go test gave no reason)",
		"a Sub/big: go test failed (a_test.go:20: too big)",
		"b Crash: go test failed (panic: oops)",
	}, outline(run))
	require.Len(t, run.Warnings, 1)
	assert.Contains(t, run.Warnings[0], ":18: FAIL c [build failed]")
}

func TestImportTakesLabelsAndStandardInput(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("n=1.txt", []byte(results("Sum")), 0o666))
	arguments := []string{"n=1.txt", "n=1.txt", "before=n=1.txt", "piped=-"}
	dir, err := Import(arguments, strings.NewReader(results("Sum")), "out")
	require.NoError(t, err)
	run, err := Read(dir, Undescribed)
	require.NoError(t, err)
	assert.Equal(t, []string{"benchmarks Sum: n=1.txt×1 n=1.txt#2×1 before×1 piped×1"}, outline(run))

	_, err = Import([]string{"n=1.txt", "-"}, strings.NewReader("PASS\n"), "none")
	require.ErrorContains(t, err, "- has no result")
	assert.NoDirExists(t, "none")
}

func sampleOutput(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "bench-output", name))
	require.NoError(t, err)
	return string(text)
}

func TestImportReadsOutputAsPeopleHaveIt(t *testing.T) {
	old := sampleOutput(t, "old.txt")
	want := imported(t, old, sampleOutput(t, "new-clean.txt")).Measurements[0].Series[1].Times()
	require.Len(t, want, 8)

	withMargin := func(format string) func(string) string {
		return func(text string) (wrapped string) {
			for i, line := range strings.SplitAfter(text, "\n") {
				wrapped += fmt.Sprintf(format, 7*i) + line
			}
			return wrapped
		}
	}
	asWindows := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
	wrappers := map[string]func(string) string{
		"as it is": func(text string) string { return text },
		"gh":       withMargin("Go Benchmarks\tRun go test\t2026-03-02T10:15:%02dZ "),
		"docker":   withMargin("\x1b[36mbench-1 |\x1b[0m [%4d] "),
		"spaces":   func(text string) string { return strings.ReplaceAll(text, "\t", "    ") },
		"long":     func(text string) string { return strings.Repeat("x", 100_000) + "\n" + text },
		"notepad":  asWindows,
		"UTF-16": func(text string) string {
			wide, err := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(asWindows(text))
			require.NoError(t, err)
			return wide
		},
	}
	for form := range strings.FieldsSeq("clean ci-log indented json no-cpu no-header padded-cpu printing") {
		for name, wrap := range wrappers {
			run := imported(t, old, wrap(sampleOutput(t, "new-"+form+".txt")))
			require.Equal(t, []string{"example.com/codec Decode: old.txt×8 new.txt×8"}, outline(run), form+", "+name)
			m := run.Measurements[0]
			assert.Equal(t, want, m.Series[1].Times(), form+", "+name)
			assert.Empty(t, run.Warnings, form+", "+name)
			assert.Equal(t, "Example CPU @ 2.00GHz", run.Environment.CPU)
			assert.Equal(t, strings.HasPrefix(form, "no-"), len(m.Warnings) == 1, "%s, %s: %v", form, name, m.Warnings)
		}
	}
}

func TestImportTakesNothingPrintedForAResult(t *testing.T) {
	run := imported(t, `pkg: a
BenchmarkSum-2   	loaded in 12 3 steps
seed: 1
BenchmarkSum: ready
     100	  20 ns/op	 8 B/op
BenchmarkSum-2   	seed: 2, with no newline     100	  22 ns/op	 8 B/op
--- BENCH: BenchmarkSum-2
    a_test.go:9: BenchmarkOther 5 1 ns/op
     100	  24 ns/op
`)
	require.Equal(t, []string{"a Sum: go test×2"}, outline(run))
	assert.Equal(t, []float64{20, 22}, run.Measurements[0].Series[0].Times())
	assert.Equal(t, []float64{8, 8}, run.Measurements[0].Series[0].Figures(BytesUnit))
	require.Len(t, run.Warnings, 1)
	assert.Contains(t, run.Warnings[0], ":9: skipped figures that follow no benchmark's name")
}

func TestImportComparesAcrossMachinesIfAsked(t *testing.T) {
	old, other := "pkg: a\ncpu: x\n"+results("Sum-8"), "pkg: a\ncpu: y\n"+results("Sum-4")
	run := importedIgnoring(t, []string{"cpu"}, old, other)
	require.Equal(t, []string{"a Sum: old.txt×1 new.txt×1"}, outline(run))
	assert.Contains(t, run.Measurements[0].Warnings[0], `differ in cpu ("x" and "y")`)

	run = imported(t, results("Sum-8"), results("Sum-4"))
	assert.Len(t, run.Measurements, 2)
	assert.Contains(t, run.Warnings[0], "count of processors (8 and 4); to compare them all the same, add --ignore cpu")
}

func TestImportDoesNotGuessAmongPackages(t *testing.T) {
	sum := results("Sum")
	run := imported(t, "pkg: a\n"+sum+"pkg: b\n"+sum, sum)
	assert.Len(t, run.Measurements, 3)
	require.Len(t, run.Warnings, 1)
	assert.Equal(t, "BenchmarkSum is in a and b, so a result of it without a pkg line is kept apart", run.Warnings[0])
}

func TestImportReadsUnits(t *testing.T) {
	run := imported(t, "Unit hits/op better=higher\nBenchmarkSize 1 1200 hits/op\n")
	assert.Equal(t, []string{"hits/op"}, run.HigherIsBetter)
	assert.True(t, run.Measurements[0].NoTime)
}

func TestImportNamesWhyAFileHasNoResult(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "it is empty",
		"\x1f\x8b\x08\x00":           "compressed",
		"PASS\nok  \ta\t0.1s\n":      "go test ran no benchmark",
		"  │ sec/op │\nSum 20n\n":    "benchstat",
		"FAIL\ta [build failed]\n":   "-:1: FAIL a [build failed]",
		"go: no such module\nmore\n": `it begins with "go: no such module"`,
	} {
		_, err := Import([]string{"-"}, strings.NewReader(text), t.TempDir())
		assert.ErrorContains(t, err, want)
	}
}

func TestImportRefusesTooMuch(t *testing.T) {
	endless := rand.NewChaCha8([32]byte{})
	_, err := Import([]string{"-"}, endless, t.TempDir())
	require.ErrorContains(t, err, "the standard input is larger than the limit of 32 MB")

	huge := filepath.Join(t.TempDir(), "huge.txt")
	require.NoError(t, os.WriteFile(huge, nil, 0o666))
	require.NoError(t, os.Truncate(huge, MaxImport+1))
	_, err = Import([]string{huge}, nil, t.TempDir())
	assert.ErrorContains(t, err, "huge.txt is larger than the limit of 32 MB")
}
