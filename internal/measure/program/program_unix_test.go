//go:build unix

package program

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func runShell(t *testing.T, limit time.Duration, script, input string) Run {
	t.Helper()
	p, err := New([]string{"sh", "-c", script}, limit)
	require.NoError(t, err)
	run, err := p.Run(t.Context(), []byte(input))
	require.NoError(t, err)
	return run
}

func TestEndings(t *testing.T) {
	for script, want := range map[string]Run{
		"cat; echo note >&2": {Stdout: []byte("in\n"), Stderr: []byte("note\n")},
		"cat /dev/stdin":     {Stdout: []byte("in\n")},
		"echo 1; exit 3":     {Ending: Crashed, Cause: "exit status 3", Stdout: []byte("1\n")},
		"kill -TERM $$":      {Ending: Crashed, Cause: "signal: terminated"},
	} {
		got := runShell(t, time.Minute, script, "in\n")
		assert.Positive(t, got.Wall)
		want.Wall = got.Wall
		assert.Equal(t, want, got, script)
	}
}

func TestInputNeedNotBeRead(t *testing.T) {
	assert.Equal(t, Finished, runShell(t, time.Minute, "true", strings.Repeat("0 ", 1<<20)).Ending)
}

func TestHangs(t *testing.T) {
	scripts := []string{"sleep 600", "trap '' TERM INT; sleep 600", "exec >&- 2>&-; sleep 600", "kill -STOP $$"}
	for _, script := range scripts {
		assert.Equal(t, TimedOut, runShell(t, 50*time.Millisecond, script, "").Ending, script)
	}
}

func TestFloodsAreBounded(t *testing.T) {
	run := runShell(t, time.Hour, "yes", "")
	assert.Equal(t, Flooded, run.Ending)
	assert.Len(t, run.Stdout, OutputLimit)

	run = runShell(t, time.Minute, "(echo first; yes | head -n 100000; echo last) >&2", "")
	assert.Equal(t, Finished, run.Ending)
	assert.Less(t, len(run.Stderr), 10_000)
	assert.Regexp(t, `^first\n(?s:.*)\n\.\.\.\n(?s:.*)last\n$`, string(run.Stderr))
}

func TestNoProcessIsLeft(t *testing.T) {
	scripts := []string{"sleep 600 & echo $!"}
	if _, err := exec.LookPath("setsid"); err == nil && runtime.GOOS == "linux" {
		// head waits until the stray has left the group and has a child of its own.
		scripts = append(scripts, "(setsid sh -c 'setsid sleep 600 & echo $!; wait' &) | head -n 1")
	}
	for _, script := range scripts {
		run := runShell(t, time.Minute, script, "")
		require.Equal(t, Finished, run.Ending)
		pid, err := strconv.Atoi(strings.TrimSpace(string(run.Stdout)))
		require.NoError(t, err)
		gone := func() bool { return syscall.Kill(pid, 0) != nil }
		assert.Eventually(t, gone, 10*time.Second, time.Millisecond, script)
	}
}

func TestCancellingEndsTheRunAndLeavesNoFile(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	p, err := New([]string{"sleep", "600"}, time.Hour)
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err = p.Run(ctx, nil)
	require.ErrorIs(t, err, context.DeadlineExceeded)
	left, err := os.ReadDir(temporary)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestAdvice(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"mine.py", "mine.cpp", "mine.out"} {
		require.NoError(t, os.WriteFile(name, nil, 0o666))
	}
	for name, want := range map[string]string{
		"./mine.py": "interpreter", "mine.cpp": "compile", "mine.out": "write ./",
		"python3 mine.py": "no shell", "./gone": "no such file",
	} {
		_, err := New([]string{name}, time.Second)
		assert.ErrorContains(t, err, want, name)
	}
}

// script makes a program of a shell script in the current folder.
func script(t *testing.T, text string) *Program {
	t.Helper()
	require.NoError(t, os.WriteFile("a.sh", []byte(text), 0o666))
	p, err := New([]string{"sh", "a.sh"}, time.Minute)
	require.NoError(t, err)
	t.Cleanup(p.Close)
	return p
}

func TestProbe(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("sample.txt", []byte("old\n"), 0o666))
	for text, want := range map[string]Reading{
		"cat >/dev/null; exit 1":          {},
		"cat /dev/stdin >/dev/null":       {},
		"echo -1 # once read input.txt":   {Ignores: true},
		"[ -p /dev/stdin ] || cat":        {},
		"echo $$":                         {Ignores: true},
		"cat dev/stdin":                   {Ignores: true, File: "dev/stdin"},
		"cat ./res/a.in 2>/dev/null":      {Ignores: true, File: "res/a.in"},
		`n=named; cat "$PWD/$n".dat`:      {Ignores: true, File: "named.dat"},
		`n=sample.t; cat "${n}xt" # here`: {Ignores: true, File: "sample.txt"},
	} {
		got, err := script(t, text).Probe(t.Context(), []byte("in\n"))
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
}

func TestUseFileLeavesTheUsersFilesAlone(t *testing.T) {
	temporary := t.TempDir()
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", temporary)
	require.NoError(t, os.Mkdir("data", 0o777))
	for name, text := range map[string]string{"data/in.txt": "mine", "data/table": "b", "beside": "a"} {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o666))
	}
	p := script(t, "cat beside data/table data/in.txt; echo spoilt >data/in.txt")
	require.NoError(t, p.UseFile("./data/in.txt"))
	for _, input := range []string{"1", "2"} {
		run, err := p.Run(t.Context(), []byte(input))
		require.NoError(t, err)
		assert.Equal(t, "ab"+input, string(run.Stdout))
	}
	p.Close()

	mine, err := os.ReadFile("data/in.txt")
	require.NoError(t, err)
	assert.Equal(t, "mine", string(mine))
	assert.FileExists(t, "data/table")
	left, err := os.ReadDir(temporary)
	require.NoError(t, err)
	assert.Empty(t, left)

	for _, name := range []string{"../in.txt", "/dev/stdin", ".", "a/../../b"} {
		assert.ErrorContains(t, p.UseFile(name), "in or below the current folder")
	}
}

func TestRunsAtOnceCannotCollideAndStillFindTheirFiles(t *testing.T) {
	top, meeting := t.TempDir(), t.TempDir()
	for name, text := range map[string]string{
		"up": "a", "here/beside": "b", "here/data/below": "c", "here/.hidden/file": "d",
		"here/large": strings.Repeat("e", 2*largestCopy), "here/left-over": "mine", "here/data/left-over": "mine",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o777))
		require.NoError(t, os.WriteFile(filepath.Join(top, name), []byte(text), 0o666))
	}
	t.Chdir(filepath.Join(top, "here"))
	// Each run writes its files, waits until the other has written too, and reads them back.
	const text = `#!/bin/sh
		read me other; files="new left-over data/left-over $(dirname "$0")/by-script"
		for f in $files; do printf $me >$f; done
		touch "$1/$me"; until [ -e "$1/$other" ]; do sleep 0.01; done
		cat $files ../up beside data/below .hidden/file; head -c 1 large; pwd -P >&2`
	require.NoError(t, os.WriteFile("a.sh", []byte(text), 0o777))
	p, err := New([]string{"./a.sh", meeting}, time.Minute)
	require.NoError(t, err)
	p.TempDir = t.TempDir()
	require.NoError(t, p.Isolate())
	var runs sync.WaitGroup
	for input, want := range map[string]string{"1 2\n": "1111abcde", "2 1\n": "2222abcde"} {
		runs.Go(func() {
			run, err := p.Run(t.Context(), []byte(input))
			assert.NoError(t, err)
			assert.Equal(t, want, string(run.Stdout))
			assert.Equal(t, p.folders.original+"\n", string(run.Stderr), "messages name the user's folder")
		})
	}
	runs.Wait()
	p.Close()

	assert.NoFileExists(t, "new")
	mine, err := os.ReadFile("data/left-over")
	require.NoError(t, err)
	assert.Equal(t, "mine", string(mine))
	left, err := os.ReadDir(p.TempDir)
	require.NoError(t, err)
	assert.Empty(t, left)
}
