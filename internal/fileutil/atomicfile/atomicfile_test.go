package atomicfile

import (
	"os"
	"path/filepath"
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
