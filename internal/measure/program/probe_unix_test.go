//go:build unix

package program

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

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
