// Package testutil holds what the tests of several packages share: git repositories to build
// Go code in, memory that cannot be overrun unnoticed, and sample cases in testdata.
package testutil

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A Repo is a new git repository.
type Repo struct {
	Dir string
	t   *testing.T
}

// CanBuild reports whether tests should build programs. That is slow, and shows
// nothing new under the race detector or with build tags, so it is left to the plain run.
func CanBuild() bool {
	_, noGit := exec.LookPath("git")
	_, noGo := exec.LookPath("go")
	info, _ := debug.ReadBuildInfo()
	isVariant := func(s debug.BuildSetting) bool { return s.Key == "-race" || s.Key == "-tags" }
	return cmp.Or(noGit, noGo) == nil && !slices.ContainsFunc(info.Settings, isVariant)
}

// NewRepo makes a repository the current folder, and gives the test a cache of layouts of its own.
func NewRepo(t *testing.T) *Repo {
	t.Helper()
	if !CanBuild() {
		t.Skip("it needs git and go, and gains nothing from -race or -tags")
	}
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	require.NoError(t, err)
	t.Setenv("GOCACHE", strings.TrimSpace(string(goCache)))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	r := &Repo{t.TempDir(), t}
	t.Chdir(r.Dir)
	r.Git("init")
	return r
}

// Git runs git and returns its output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	args = append([]string{"-C", r.Dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)
	output, err := exec.Command("git", args...).CombinedOutput()
	require.NoError(r.t, err, "%s", output)
	return strings.TrimSpace(string(output))
}

// Write makes or replaces a file.
func (r *Repo) Write(name, text string) {
	r.t.Helper()
	path := filepath.Join(r.Dir, name)
	require.NoError(r.t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(r.t, os.WriteFile(path, []byte(text), 0o666))
}

// Commit commits every file, and returns the commit.
func (r *Repo) Commit(subject string) string {
	r.t.Helper()
	r.Git("add", ".")
	r.Git("commit", "--allow-empty", "-m", subject)
	return r.Git("rev-parse", "HEAD")
}
