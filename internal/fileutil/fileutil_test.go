package fileutil

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReplacesAndLeavesNothingElse(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "best.in")
	require.NoError(t, Write(path, []byte("a longer first version")))
	require.NoError(t, Write(path, []byte("second")))

	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "second", string(text))
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestFailureNamesTheFileMeant(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "best.in")
	err := Write(path, nil)
	require.ErrorIs(t, err, os.ErrNotExist)
	assert.ErrorContains(t, err, "cannot write "+path)
	assert.NotContains(t, err.Error(), "partial")
}

func TestReplacementKeepsPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such permissions")
	}
	for _, permissions := range []os.FileMode{0o600, 0o777} {
		path := filepath.Join(t.TempDir(), "best.in")
		require.NoError(t, Write(path, nil))
		require.NoError(t, os.Chmod(path, permissions))
		require.NoError(t, Write(path, []byte("second")))
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Equal(t, permissions, info.Mode().Perm())
	}
}

func TestAddFilesKeepsPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such permissions")
	}
	path := filepath.Join(t.TempDir(), "a")
	require.NoError(t, os.WriteFile(path, nil, 0o600))
	files := []File{{"a", []byte("new")}}
	require.NoError(t, AddFiles(t.Context(), filepath.Dir(path), files, func() error { return nil }))
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
	assert.EqualValues(t, len("new"), info.Size())
}
