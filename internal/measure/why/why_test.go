package why

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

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

// built builds a program around the given package.
func built(t *testing.T, source string) *builds.Program {
	t.Helper()
	if !testutil.CanBuild() || runtime.GOOS == "windows" {
		t.Skip("it builds programs for Unix, which the race detector does not see into")
	}
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "sum"), 0o777))
	files := map[string]string{"go.mod": "module planted\ngo 1.26\n", "main.go": mainFile, "sum/sum.go": source}
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	target := &builds.Target{Dir: dir, Package: ".", Flags: []string{"-ldflags=-w"}}
	build, err := builds.Compile(t.Context(), target, t.TempDir())
	require.NoError(t, err)
	return build
}

// profiled builds and profiles a program around the given package.
func profiled(t *testing.T, source string) (*builds.Program, *profile.Profile) {
	t.Helper()
	build := built(t, source)
	data, err := exec.CommandContext(t.Context(), build.Path).Output()
	require.NoError(t, err)
	recorded, err := flame.Parse(data)
	require.NoError(t, err)
	return build, flame.Measured(recorded, "main.")
}

func open(t *testing.T, build *builds.Program, recorded *profile.Profile) *Program {
	t.Helper()
	program, err := Open(build, "main.")
	require.NoError(t, err)
	program.AskCompiler(t.Context(), recorded)
	return program
}

func explain(program *Program, recorded *profile.Profile) *Findings {
	findings := new(Findings)
	program.Explain(recorded, findings)
	return findings
}

func TestPrograms(t *testing.T) {
	t.Parallel()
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

	t.Run("loaded anywhere", func(t *testing.T) {
		moved := baseProfile.Copy()
		for _, location := range moved.Location {
			location.Address += 0x55_0000_3000
		}
		assert.Equal(t, explain(base, baseProfile), explain(base, moved))
	})

	t.Run("saved since", func(t *testing.T) {
		program := open(t, baseBuild, new(profile.Profile))
		program.built = program.built.Add(-time.Hour)
		findings := explain(program, baseProfile)
		assert.Contains(t, findings.Notes[0], "sum/sum.go was saved after the program was built")
		assert.Empty(t, findings.Hot.Lines[0].Source)
	})

	t.Run("no toolchain", func(t *testing.T) {
		gone := &builds.Target{Dir: filepath.Join(t.TempDir(), "gone")}
		for note, target := range map[string]*builds.Target{"did not build": nil, "reasons are missing: ": gone} {
			build := &builds.Program{Path: baseBuild.Path, Target: target}
			if target != nil {
				build.Packages = baseBuild.Packages
			}
			findings := explain(open(t, build, baseProfile), baseProfile)
			assert.Contains(t, strings.Join(findings.Notes, " "), note)
			assert.NotContains(t, strings.Join(findings.Notes, " "), filepath.Dir(gone.Dir))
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
		_, err := Open(builds.Prebuilt(path), "")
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

func TestFilesAreFoundUnderTrimpath(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "sum.go"), []byte(before), 0o666))
	p := &Program{target: &builds.Target{Root: filepath.Dir(dir)}, files: map[string]*sourceFile{}, built: time.Now()}
	p.addPackage(&builds.Package{ImportPath: "example.com/m/sum", Dir: dir})
	want := Place{filepath.Base(dir) + "/sum.go", 13, "look", "\treturn table[b]"}
	for _, file := range []string{"example.com/m/sum/sum.go", "example.com/m@v1.2.3/sum/sum.go"} {
		assert.Equal(t, want, p.place(position{file, 13}))
	}
	assert.False(t, p.file("encoding/binary/binary.go").own)
}
