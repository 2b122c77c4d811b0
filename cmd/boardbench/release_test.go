package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// releasedFile names a file that the release fc071ae wrote. Those files never change.
func releasedFile(name string) string { return filepath.Join("testdata", "fc071ae", name) }

func TestReleasedFolderOpensWhole(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "run")
	require.NoError(t, os.CopyFS(dir, os.DirFS(releasedFile("folder"))))
	require.NoError(t, os.Remove(filepath.Join(dir, "summary.json")))

	output, err := exec.CommandContext(t.Context(), "boardbench", "report", dir).CombinedOutput()
	require.NoError(t, err, "%s", output)

	want, err := os.ReadFile(releasedFile("folder/summary.json"))
	require.NoError(t, err)
	got, err := os.ReadFile(filepath.Join(dir, "summary.json"))
	require.NoError(t, err)
	assertHolds(t, "summary", got, want)
	assert.FileExists(t, filepath.Join(dir, "profiles", "king-random-table.html"))
	page, err := os.ReadFile(filepath.Join(dir, "report.html"))
	require.NoError(t, err)
	assert.Contains(t, string(page), "table.go:", "the profile's hot lines")
}

// assertHolds asserts that the JSON value got has all that want has. Its objects may have more fields.
func assertHolds(t *testing.T, path string, got, want json.RawMessage) {
	t.Helper()
	switch strings.TrimSpace(string(want))[0] {
	case '{':
		var gotFields, wantFields map[string]json.RawMessage
		require.NoError(t, json.Unmarshal(want, &wantFields))
		require.NoError(t, json.Unmarshal(got, &gotFields), path)
		for name, value := range wantFields {
			assertHolds(t, path+"."+name, gotFields[name], value)
		}
	case '[':
		var gotItems, wantItems []json.RawMessage
		require.NoError(t, json.Unmarshal(want, &wantItems))
		require.NoError(t, json.Unmarshal(got, &gotItems), path)
		require.Len(t, gotItems, len(wantItems), path)
		for i := range wantItems {
			assertHolds(t, path+"[]", gotItems[i], wantItems[i])
		}
	default:
		if string(got) != string(want) {
			// Other processors round the last digits of a ratio differently.
			var gotNumber, wantNumber float64
			require.NoError(t, json.Unmarshal(want, &wantNumber), "%s is %s, not %s", path, got, want)
			require.NoError(t, json.Unmarshal(got, &gotNumber), path)
			assert.InEpsilon(t, wantNumber, gotNumber, 1e-9, path)
		}
	}
}
