package builds

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/testutil"
)

func TestAPatchRefusesAToolchainThatItDoesNotFit(t *testing.T) {
	if !testutil.CanBuild() {
		t.Skip("it needs go")
	}
	edit := func(string) (string, error) { return "", errors.New("it lacks runN") }
	patch := TestingPatch{OldestGo: "go1.21", Added: fstest.MapFS{}, File: "benchmark.go", Edit: edit}
	assert.ErrorContains(t, new(Target).PatchTesting(t.Context(), t.TempDir(), patch), "knows it: it lacks runN")
	patch.OldestGo = "go1.999"
	assert.ErrorContains(t, new(Target).PatchTesting(t.Context(), t.TempDir(), patch), "needs go1.999 or newer")
}

func TestAToolchainInTheModuleCacheIsReachedByALink(t *testing.T) {
	if !testutil.CanBuild() {
		t.Skip("it needs go")
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	root, _, err := new(Target).overlayRoot(t.Context(), t.TempDir())
	require.NoError(t, err)
	target := &Target{Env: []string{"GOMODCACHE=" + filepath.Dir(root)}}
	link, _, err := target.overlayRoot(t.Context(), t.TempDir())
	require.NoError(t, err)
	pointsTo, err := os.Readlink(link)
	require.NoError(t, err)
	assert.Equal(t, root, pointsTo)
	assert.Contains(t, target.Env, "GOROOT="+link)
}
