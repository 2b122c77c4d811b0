package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The release e715e79 wrote these folders. They never change, and every later release must open them whole.
func TestStoredFoldersOpenWhole(t *testing.T) {
	t.Parallel()
	for name, shown := range map[string][]string{
		"bench":   {"10.8× slower", "0 → 1 allocs/op", "items/op", "no rate", "shop.go:6", `class="box"`},
		"compare": {"28.5× faster than grid", "mildest is auto", "against the number of moves in a case"},
	} {
		stored, dir := filepath.Join("testdata", "e715e79", name), t.TempDir()
		require.NoError(t, os.CopyFS(dir, os.DirFS(stored)))
		require.NoError(t, os.Remove(filepath.Join(dir, "summary.json")))
		output, err := exec.CommandContext(t.Context(), "boardbench", "report", dir).CombinedOutput()
		require.NoError(t, err, "%s", output)

		assertHolds(t, name, figuresOf(t, dir), figuresOf(t, stored))
		page, err := os.ReadFile(filepath.Join(dir, "report.html"))
		require.NoError(t, err)
		for _, text := range shown {
			assert.Contains(t, string(page), text)
		}
	}
}

// figuresOf returns a folder's summary.json without the sentences, which a release may word anew.
func figuresOf(t *testing.T, dir string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, "summary.json"))
	require.NoError(t, err)
	var fields map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(text, &fields))
	delete(fields, "headline")
	delete(fields, "cautions")
	text, err = json.Marshal(fields)
	require.NoError(t, err)
	return text
}
