package builds

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/testutil"
)

func inspect(t *testing.T, dir string) *Checkout {
	t.Helper()
	root, err := filepath.EvalSymlinks(dir)
	require.NoError(t, err)
	c, err := Repository{Root: root}.Inspect(t.Context())
	require.NoError(t, err)
	return c
}

func export(t *testing.T, dir string, e Export) *Tree {
	t.Helper()
	tree, err := inspect(t, dir).Export(t.Context(), e)
	require.NoError(t, err)
	t.Cleanup(tree.Close)
	return tree
}

func textOf(t *testing.T, tree *Tree, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(tree.Root, name))
	require.NoError(t, err)
	return string(text)
}

// stateOf lists every file below a folder with its size and time, to show that none was touched.
func stateOf(t *testing.T, dir string) (state []string) {
	t.Helper()
	require.NoError(t, filepath.Walk(dir, func(path string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			state = append(state, fmt.Sprint(path, info.Size(), info.ModTime()))
		}
		return err
	}))
	return state
}

func TestIgnoredFilesAreCopied(t *testing.T) {
	repo := testutil.NewRepo(t)
	repo.Write(".gitignore", "dist\n*.bin\n*_gen.go\nvendor\nnode_modules\ncorpus\n")
	repo.Write("a.go", "package a\n\nconst inputs = \"corpus\"\n")
	commit := repo.Commit("Start")
	large := strings.Repeat("x", 17<<20)
	for name, text := range map[string]string{
		"dist/index.html": "page", "testdata/big.bin": "data", "a_gen.go": "package a\n", "new.go": "package a\n",
		"vendor/modules.txt": "", "node_modules/large": large, "corpus/large": large,
		"old/.gitignore": "*\n", "old/bench.txt": "samples", "old/run.json": "{}",
	} {
		repo.Write(name, text)
	}

	tree := export(t, repo.Dir, Export{Commit: commit})
	want := []string{".gitignore", "a.go", "a_gen.go", "corpus/large", "dist/index.html", "testdata/big.bin"}
	assert.Equal(t, want, tree.Files)
	for _, name := range tree.Files {
		info, err := os.Lstat(filepath.Join(tree.Root, name))
		require.NoError(t, err)
		assert.True(t, info.Mode().IsRegular(), "go:embed and WalkDir would skip %s", name)
	}
	require.NoError(t, os.WriteFile(filepath.Join(tree.Root, "testdata", "big.bin"), nil, 0o666))
	assert.Equal(t, "data", textOf(t, inspect(t, repo.Dir).Tree(), "testdata/big.bin"))
	assert.Equal(t, "a_gen.go", tree.Borrowed((&Package{Dir: tree.Root}).Paths([]string{"a.go", "a_gen.go"})))

	prepared := export(t, repo.Dir, Export{Commit: commit, Prepare: strings.Fields("git config --file=made a.b c")})
	assert.Contains(t, prepared.Files, "made")
	assert.NotContains(t, prepared.Files, "a_gen.go", "the command is to generate it")
	assert.NoFileExists(t, filepath.Join(repo.Dir, "made"))
}

func TestACopyHasItsCommitsSubmodulesAndAttributes(t *testing.T) {
	library := testutil.NewRepo(t)
	library.Write("version", "old")
	library.Commit("Start")
	repo := testutil.NewRepo(t)
	repo.Git("-c", "protocol.file.allow=always", "submodule", "add", library.Dir, "lib")
	repo.Write(".gitattributes", "*.txt eol=crlf\n")
	repo.Write("lines.txt", "a\n")
	commit := repo.Commit("Start")
	repo.Write(".gitattributes", "*.txt eol=lf\n")
	repo.Write("lib/version", "new")
	repo.Git("-C", "lib", "commit", "--all", "-m", "Bump")
	repo.Commit("Bump")
	before := stateOf(t, repo.Dir)

	tree := export(t, repo.Dir, Export{Commit: commit})
	assert.Equal(t, "old", textOf(t, tree, "lib/version"))
	assert.Equal(t, "a\r\n", textOf(t, tree, "lines.txt"))
	assert.Equal(t, before, stateOf(t, repo.Dir))

	repo.Git("rm", "lib")
	assert.Equal(t, "old", textOf(t, export(t, repo.Dir, Export{Commit: commit}), "lib/version"), "after its removal")
}

func TestPathsThatLeaveTheRepositoryStillLeadThere(t *testing.T) {
	const (
		module   = "module app\n\ngo 1.24\n"
		requires = module + "\nrequire lib v0.0.0\n\nreplace lib => ../lib\n"
	)
	for name, c := range map[string]struct {
		files  map[string]string
		goWork string
	}{
		"replace": {files: map[string]string{"go.mod": requires}},
		"vendor": {files: map[string]string{
			"go.mod": requires, "vendor/lib/lib.go": "package lib\n",
			"vendor/modules.txt": "# lib v0.0.0 => ../lib\n## explicit; go 1.24\nlib\n# lib => ../lib\n",
		}},
		"go.work":         {files: map[string]string{"go.work": "go 1.24\n\nuse .\nuse ../lib\n"}},
		"ignored go.work": {files: map[string]string{"go.work": "go 1.24\nuse .\nuse ../lib", ".gitignore": "go.work"}},
		"go.work above":   {files: map[string]string{"../go.work": "go 1.24\n\nuse ./app\nuse ./lib\n"}},
		"GOWORK outside":  {map[string]string{"../w/my.work": "go 1.24\n\nuse ../app\nuse ../lib\n"}, "../w/my.work"},
		"GOWORK inside":   {map[string]string{"go.work": "go 1.24\n\nuse .\nuse ../lib\n"}, "go.work"},
	} {
		t.Run(name, func(t *testing.T) {
			repo := testutil.NewRepo(t)
			repo.Dir = filepath.Join(repo.Dir, "app")
			repo.Write("../lib/go.mod", "module lib\n\ngo 1.24\n")
			repo.Write("../lib/lib.go", "package lib\n")
			repo.Write("go.mod", module)
			repo.Write("app.go", "package app\n\nimport _ \"lib\"\n")
			for file, text := range c.files {
				repo.Write(file, text)
			}
			if c.goWork != "" {
				t.Setenv("GOWORK", filepath.Join(repo.Dir, c.goWork))
			}
			repo.Git("init")
			tree := export(t, repo.Dir, Export{Commit: repo.Commit("Start")})
			packages, err := (&Target{Dir: tree.Root, Package: "app"}).Dependencies(t.Context())
			require.NoError(t, err)
			require.Len(t, packages, 2)
			assert.Equal(t, "lib", packages[0].ImportPath)
			assert.Equal(t, tree.Root, packages[1].Dir, "not the working tree")
		})
	}
}

func TestASnapshotIsTheWorkingTreeAsItWas(t *testing.T) {
	repo := testutil.NewRepo(t)
	for _, name := range []string{"edited.go", "removed.go", "same.go"} {
		repo.Write(name, "committed")
	}
	repo.Write(".gitignore", "*_gen.go\n")
	commit := repo.Commit("Start")
	require.NoError(t, os.Remove("removed.go"))
	for _, name := range []string{"edited.go", "sub/new.go", "a_gen.go", ".env"} {
		repo.Write(name, "then")
	}
	folder, before := t.TempDir(), stateOf(t, repo.Dir)
	taken, err := inspect(t, repo.Dir).Snapshot()
	require.NoError(t, err)
	require.NoError(t, taken.Save(folder))
	assert.Equal(t, before, stateOf(t, repo.Dir))

	for _, name := range []string{"edited.go", "same.go", "later.go", "a_gen.go"} {
		repo.Write(name, "now")
	}
	repo.Commit("Go on")
	snapshot, err := ReadSnapshot(folder)
	require.NoError(t, err)
	assert.Equal(t, commit+Changes, snapshot.Commit())
	tree := export(t, repo.Dir, Export{Snapshot: snapshot})
	assert.Equal(t, []string{".gitignore", "a_gen.go", "edited.go", "same.go", "sub/new.go"}, tree.Files)
	for name, text := range map[string]string{"edited.go": "then", "a_gen.go": "then", "same.go": "committed"} {
		assert.Equal(t, text, textOf(t, tree, name))
	}

	require.NoError(t, os.WriteFile(filepath.Join(folder, SnapshotFile), []byte("torn"), 0o666))
	_, err = ReadSnapshot(folder)
	assert.ErrorContains(t, err, "is damaged")
}

func TestTheBaseIsWhereTheWorkBegan(t *testing.T) {
	repo := testutil.NewRepo(t)
	repo.Git("switch", "-c", "trunk")
	repo.Commit("Start")
	fork := repo.Commit("Part here... or so")
	repo.Commit("Move on")
	repo.Git("switch", "-c", "feature", fork)
	first := repo.Commit("Work")
	last := repo.Commit("Work more")
	r, ctx := Repository{Root: repo.Dir}, t.Context()

	for _, revision := range []string{"trunk", ":/Part here"} {
		base, err := r.MergeBase(ctx, revision)
		require.NoError(t, err)
		assert.Equal(t, fork, base, revision)
	}
	commits, err := r.Range(ctx, "trunk", "feature")
	require.NoError(t, err)
	require.Len(t, commits, 3)
	assert.Equal(t, []string{fork, first, last}, []string{commits[0].ID, commits[1].ID, commits[2].ID})

	repo.Write("out/bench.txt", "")
	assert.Equal(t, last, CommitOf(ctx, repo.Dir), "a result folder is no change")
	repo.Write("untracked.go", "")
	assert.Equal(t, last+Changes, CommitOf(ctx, repo.Dir))

	// The command that each error gives must be enough.
	clone := Repository{Root: filepath.Join(t.TempDir(), "clone")}
	repo.Git("clone", "--depth=1", "--branch=feature", "file://"+filepath.ToSlash(repo.Dir), clone.Root)
	_, err = clone.MergeBase(ctx, "origin/trunk")
	require.ErrorContains(t, err, "is not a whole clone")
	repo.Git("-C", clone.Root, "fetch", "--depth=1", "origin", "trunk:refs/remotes/origin/trunk")
	_, err = clone.Range(ctx, "trunk", "HEAD")
	require.ErrorContains(t, err, "too shallow")
	_, err = clone.MergeBase(ctx, "trunk")
	require.ErrorContains(t, err, "too shallow")
	_, advice, _ := strings.Cut(strings.ReplaceAll(err.Error(), "'", ""), ": git ")
	repo.Git(append([]string{"-C", clone.Root}, strings.Fields(advice)...)...)
	base, err := clone.MergeBase(ctx, "trunk")
	require.NoError(t, err)
	assert.Equal(t, fork, base)
}

func TestALaterRunClearsWhatAKilledOneLeft(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("elsewhere XDG_CACHE_HOME does not move the cache")
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	live, removeLive, err := NewScratch()
	require.NoError(t, err)
	write := func(name string, size int, age time.Duration) string {
		file := filepath.Join(cacheRoot(), name)
		require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o777))
		require.NoError(t, os.WriteFile(file, make([]byte, size), 0o666))
		require.NoError(t, os.Chtimes(file, time.Now(), time.Now().Add(-age)))
		return file
	}
	write("runs/killed/"+lockFile, 0, 0) // which no process holds
	write("trees/killed/tree/a.go", 1, 0)
	_, remove, err := NewScratch()
	require.NoError(t, err)
	remove()
	assert.DirExists(t, live)
	removeLive()
	assert.Empty(t, filesUnder(cacheRoot(), "."))

	// The limit holds however recent the entries are, and counts the copies of the source.
	write("layouts/older", 40, 2*time.Second)
	write("layouts/newer", 40, time.Second)
	write("source/copy/deep/a.go", 40, 0)
	trimCache(100)
	assert.Equal(t, []string{"layouts/newer", "source/copy/deep/a.go"}, filesUnder(cacheRoot(), "."))
}
