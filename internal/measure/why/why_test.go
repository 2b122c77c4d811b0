package why

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/flame"
	"github.com/boardbench/boardbench/internal/testutil"
)

const mainFile = `package main

import (
	"os"
	"runtime/pprof"
	"syscall"

	"planted/sum"
)

func main() {
	data := make([]byte, 4096)
	pprof.StartCPUProfile(os.Stdout)
	for used := (syscall.Rusage{}); used.Utime.Nano() < 3e8; syscall.Getrusage(0, &used) {
		for range 100 {
			sum.Sum(data)
		}
	}
	pprof.StopCPUProfile()
}
`

const before = `package sum

import "encoding/binary"

var (
	table [256]int
	kept  *[4]int
)

func mix(a, b int) int { return a*31 + b }

func look(b byte) int {
	return table[b]
}

//go:noinline
func Sum(data []byte) (total int) {
	var last [4]int
	for i, b := range data {
		total = mix(total, look(b))
		last[i&3] = total + int(data[total&1023])
	}
	return last[0] + int(binary.LittleEndian.Uint16(data[total&7:]))
}
`

// edited replaces each old text by the new one that follows it.
func edited(t *testing.T, pairs ...string) string {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		require.Contains(t, before, pairs[i])
	}
	return strings.NewReplacer(pairs...).Replace(before)
}

// profiled builds and profiles a program around the given package.
func profiled(t *testing.T, source string) (Build, *profile.Profile) {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "sum"), 0o777))
	files := map[string]string{"go.mod": "module planted\ngo 1.26\n", "main.go": mainFile, "sum/sum.go": source}
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	build := Build{filepath.Join(dir, "program"), "main.", &builds.Target{Dir: dir, Package: "."}}
	require.NoError(t, build.Target.Build(t.Context(), build.Binary, "-ldflags=-w"))
	data, err := exec.CommandContext(t.Context(), build.Binary).Output()
	require.NoError(t, err)
	recorded, err := flame.Parse(data)
	require.NoError(t, err)
	return build, flame.Measured(recorded, build.Harness)
}

func open(t *testing.T, build Build, recorded *profile.Profile) *Program {
	t.Helper()
	program, err := Open(t.Context(), build, recorded)
	require.NoError(t, err)
	return program
}

func explain(program *Program, recorded *profile.Profile) *Findings {
	findings := new(Findings)
	program.Explain(recorded, findings)
	return findings
}

func outline(changes []Change) (lines []string) {
	for _, c := range changes {
		sign := map[bool]string{false: "+", true: "-"}[c.Gone]
		words := strings.Fields(fmt.Sprintln(sign+string(c.Kind), c.Place, c.Function, c.Callee, c.Detail))
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

func TestPrograms(t *testing.T) {
	if !testutil.CanBuild() || runtime.GOOS == "windows" {
		t.Skip("it builds programs for Unix, which the race detector does not see into")
	}
	baseBuild, baseProfile := profiled(t, before)
	base := open(t, baseBuild, baseProfile)

	t.Run("listing", func(t *testing.T) {
		findings := explain(base, baseProfile)
		require.Empty(t, findings.Notes)
		require.Len(t, findings.Functions, 1)
		assert.Equal(t, "sum.Sum", findings.Functions[0].Name)
		decisions, onLines, onCode := map[int][]Decision{}, 0, 0
		for _, line := range findings.Functions[0].Lines {
			assert.Equal(t, "sum/sum.go", line.File)
			assert.Equal(t, strings.Split(before, "\n")[line.Line-1], line.Source)
			decisions[line.Line] = line.Decisions
			onLines += line.Samples
			for _, in := range line.Code {
				onCode += in.Samples
			}
		}
		assert.Greater(t, onLines, findings.Samples/2)
		assert.Equal(t, []int{onLines, onLines}, []int{onCode, findings.Functions[0].Samples})
		assert.Equal(t, []Decision{{Kind: BoundsCheck}}, decisions[21])
		assert.Contains(t, decisions[23], Decision{Kind: Inlined, Callee: "binary.littleEndian.Uint16"})

		path := filepath.Join(t.TempDir(), "a.pprof")
		require.NoError(t, findings.Write(path))
		stored, err := Read(path)
		require.NoError(t, err)
		assert.Equal(t, *findings, stored)
	})

	t.Run("planted", func(t *testing.T) {
		build, recorded := profiled(t, edited(t,
			"func mix", "//go:noinline\nfunc mix",
			"table [256]int", "table = make([]int, 256)",
			"	return last[0]", "	kept = &last\n	return last[0]"))
		work := open(t, build, recorded)
		assert.ElementsMatch(t, []string{
			"+bounds check sum/sum.go:14 look",
			"+allocation sum/sum.go:19 Sum moved to heap: last",
			"+not inlined sum/sum.go:21 Sum sum.mix marked go:noinline",
		}, outline(Changes(base, baseProfile, work, recorded)))
		assert.ElementsMatch(t, []string{
			"-bounds check sum/sum.go:14 look",
			"-allocation sum/sum.go:19 Sum moved to heap: last",
			"-not inlined sum/sum.go:21 Sum sum.mix marked go:noinline",
		}, outline(Changes(work, recorded, base, baseProfile)))
	})

	t.Run("moved and renamed", func(t *testing.T) {
		build, recorded := profiled(t, edited(t, "//go:noinline", "\n\n// Sum moves down.\n//\n//go:noinline",
			"last", "recent", "	for i,", "\n	for i,"))
		for _, location := range recorded.Location {
			location.Address += 0x55_0000_3000 // as where a program is loaded at random
		}
		work := open(t, build, recorded)
		assert.Empty(t, outline(Changes(base, baseProfile, work, recorded)))
		assert.Equal(t, "sum.Sum", explain(work, recorded).Functions[0].Name, "wherever it was loaded")
	})

	t.Run("no toolchain", func(t *testing.T) {
		gone := &builds.Target{Dir: filepath.Join(t.TempDir(), "gone")}
		for note, target := range map[string]*builds.Target{"did not build": nil, "reasons are missing: ": gone} {
			build := Build{Binary: baseBuild.Binary, Harness: baseBuild.Harness, Target: target}
			findings := explain(open(t, build, baseProfile), baseProfile)
			assert.Contains(t, strings.Join(findings.Notes, " "), note)
			assert.True(t, slices.ContainsFunc(findings.Functions[0].Lines, func(line Line) bool {
				return line.Line == 21 && slices.Contains(line.Decisions, Decision{Kind: BoundsCheck})
			}))
		}
	})
}

func TestWhatIsNoProgramIsRefused(t *testing.T) {
	for _, text := range []string{"", "#!/bin/sh\n", "\x7fELF", "MZ"} {
		path := filepath.Join(t.TempDir(), "program")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
		_, err := Open(t.Context(), Build{Binary: path})
		assert.ErrorContains(t, err, "cannot read the program")
	}
}

func TestDecoders(t *testing.T) {
	for _, c := range []struct {
		decode     decoder
		code, text string
		jump       int
	}{
		{decodeAMD64, "\x73\x10", "JAE 0x32", 18},
		{decodeAMD64, "\xc5\xfd\xfc\xc1", "VPADDB Y1, Y0, Y0", 0},
		{decodeAMD64, "\x0f", "BYTE $0xf", 0},
		{decodeARM64, "\x04\x00\x00\x94", "CALL 4(PC)", 16},
		{decodeARM64, "\x20\x00\x02\x8b", "ADD R2, R1, R0", 0},
	} {
		in := c.decode([]byte(c.code), 0x20)
		assert.Equal(t, instruction{Instruction: Instruction{Text: c.text}, size: len(c.code), jump: c.jump}, in)
	}
}

// written makes up one side from lines of the form "function: source", with a "!" for each bounds check.
func written(lines ...string) *side {
	var function []*compiledLine
	for i, text := range lines {
		name, source, _ := strings.Cut(strings.TrimRight(text, "!"), ": ")
		line := &compiledLine{Line: Line{Place: Place{File: "a.go", Line: i + 1, Function: name, Source: source}}}
		for range strings.Count(text, "!") {
			line.sites = append(line.sites, site{Decision: Decision{Kind: BoundsCheck}})
		}
		function = append(function, line)
	}
	return newSide([][]*compiledLine{function}, tally{})
}

func TestLinesAreMatchedByWhatTheySay(t *testing.T) {
	base := []string{"f: x = a[i]!", "f: y = b[i]", "f: return x"}
	for name, c := range map[string]struct{ work, want []string }{
		"reordered":        {work: []string{"f: y = b[i]", "f:   x  = a[i]!", "f: return x"}},
		"edited":           {work: []string{"f: z = a[i]!", "f: y = b[i]", "f: return z"}},
		"another function": {work: []string{"g: x = a[i]!", "f: y = b[i]", "f: return x"}},
		"a second on a line": {
			[]string{"f: x = a[i]!!", "f: y = b[i]"}, []string{"+bounds check a.go:1 f"},
		},
		"one for another": {
			[]string{"f: x = a[i]", "f: y = b[i]!"}, []string{"-bounds check a.go:1 f", "+bounds check a.go:2 f"},
		},
		"a new line above": {
			[]string{"f: w = c[i]!", "f: x = a[i]!"}, []string{"+bounds check a.go:1 f"},
		},
	} {
		assert.ElementsMatch(t, c.want, outline(difference(written(base...), written(c.work...))), name)
	}
}

func TestFilesAreFoundUnderTrimpath(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "sum.go"), []byte(before), 0o666))
	pkg := goPackage{ImportPath: "example.com/m/sum", Dir: dir, Module: &struct{ Path string }{"example.com/m"}}
	p := &Program{packages: []goPackage{pkg}, files: map[string]*sourceFile{}}
	for _, file := range []string{"example.com/m/sum/sum.go", "example.com/m@v1.2.3/sum/sum.go"} {
		assert.Equal(t, Place{"sum/sum.go", 13, "look", "\treturn table[b]"}, p.place(position{file, 13}))
	}
	assert.False(t, p.file("encoding/binary/binary.go").own)
}
