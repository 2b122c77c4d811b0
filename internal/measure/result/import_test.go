package result

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// imported saves the texts as old.txt and new.txt, imports them, and reads the folder back.
func imported(t *testing.T, texts ...string) *Run {
	t.Helper()
	t.Chdir(t.TempDir())
	names := []string{"old.txt", "new.txt"}[:len(texts)]
	for i, text := range texts {
		require.NoError(t, os.WriteFile(names[i], []byte(text), 0o666))
	}
	dir, err := Import(names, nil, "out")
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
	assert.Contains(t, run.Warnings[0], "differ in cpu")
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
