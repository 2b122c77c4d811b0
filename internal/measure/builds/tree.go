package builds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Tree is one state of a repository, as files: the working tree, or a copy that is ours to change.
type Tree struct {
	Root  string
	Files []string // sorted, relative to Root, and written with slashes

	checkout *Checkout
	export   Export
	borrowed map[string]string // the names of ignored source files that were copied in, by their paths here
	release  func()
}

// An Export says what a copy of the repository is to hold.
type Export struct {
	Commit   string
	Snapshot *Snapshot // in place of Commit
	// Prepare is a command that is run in the copy, in its counterpart of the current folder. It is
	// to generate the source files that git ignores, so those are not copied.
	Prepare []string

	purpose string // sets apart the paths of copies of one commit that are in use together
	ofWork  bool   // in place of Commit: the working tree
}

// Export makes a copy of the repository as a checkout of a commit would have it: with that commit's
// submodules and attributes, and with copies of the files that git ignores. The caller must close the tree.
func (c *Checkout) Export(ctx context.Context, e Export) (_ *Tree, err error) {
	heads := map[string]string{".": e.Commit}
	if e.Snapshot != nil {
		heads = e.Snapshot.Heads
	} else if e.ofWork {
		heads = c.heads
	}
	// The same commit gets the same path in every run, so that go's cache knows its packages.
	dir, release, err := claim(treesKind, digest(c.Root, heads["."], e.purpose))
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			release()
		}
	}()
	t := &Tree{Root: filepath.Join(dir, "tree"), checkout: c, export: e, release: release}
	t.borrowed = map[string]string{}
	gitDir, err := c.git(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil, err
	}
	if err := t.checkOut(ctx, gitDir, ".", heads["."], heads); err != nil {
		return nil, err
	}
	// An os.Root follows no link out of the copy, so nothing is written in the user's tree through one.
	root, err := os.OpenRoot(t.Root)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	if e.Snapshot != nil {
		err = e.Snapshot.apply(root, len(e.Prepare) == 0)
	} else if e.ofWork {
		err = t.Adopt(c.Tree(), slices.Concat(c.changed, c.added))
	}
	if err != nil {
		return nil, err
	}
	if err := t.copyIgnored(root, len(e.Prepare) == 0 && e.Snapshot == nil); err != nil {
		return nil, err
	}
	t.Files = filesUnder(t.Root, ".")
	if err := t.anchor(ctx, root); err != nil {
		return nil, err
	}
	if len(e.Prepare) > 0 {
		if err := t.prepare(ctx, e.Prepare); err != nil {
			return nil, err
		}
	}
	slices.Sort(t.Files)
	return t, nil
}

// Duplicate exports a copy's state once more, as it was before any change. The new tree is closed with t.
func (t *Tree) Duplicate(ctx context.Context) (*Tree, error) {
	e := t.export
	e.purpose += ", again"
	duplicate, err := t.checkout.Export(ctx, e)
	if err != nil {
		return nil, err
	}
	release := t.release
	t.release = func() {
		duplicate.Close()
		release()
	}
	return duplicate, nil
}

// Close removes the tree, if it is a copy.
func (t *Tree) Close() { t.release() }

// Dir returns the tree's counterpart of the current folder.
func (t *Tree) Dir() string { return filepath.Join(t.Root, t.checkout.Prefix) }

// checkOut writes a commit of the repository in gitDir to a folder of the tree, and then its submodules.
// A submodule is at the commit that its parent records, unless heads names another.
func (t *Tree) checkOut(ctx context.Context, gitDir, folder, commit string, heads map[string]string) error {
	dir := filepath.Join(t.Root, folder)
	if err := os.MkdirAll(dir, 0o777); err != nil || commit == "" {
		return err
	}
	// With an index and a working tree of its own, git leaves the user's alone, and takes the
	// attributes from the commit.
	index := filepath.Join(filepath.Dir(t.Root), digest(folder)+".index")
	env := []string{"GIT_DIR=" + gitDir, "GIT_WORK_TREE=" + dir, "GIT_INDEX_FILE=" + index}
	git := func(args ...string) (string, error) { return Tool(ctx, dir, env, "git", args...) }
	if _, err := git("cat-file", "-e", commit); err != nil {
		return fmt.Errorf("commit %.10s is not in this clone; to get it: git -C %s fetch origin %[1]s", commit, folder)
	}
	_, err := git("-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c", "core.sparseCheckout=false",
		"-c", "core.hooksPath="+os.DevNull, "read-tree", "--reset", "-u", "--no-recurse-submodules", commit)
	if err != nil {
		return err
	}
	names, _ := git("config", "-z", "--file=.gitmodules", "--get-regexp", `^submodule\..*\.path$`) // fails if none
	entries, err := git("ls-files", "-z", "--stage")
	for entry := range strings.SplitSeq(entries, "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		if !strings.HasPrefix(about, submoduleMode) {
			continue
		}
		inner := path.Join(folder, name)
		innerGitDir := t.submoduleGitDir(ctx, gitDir, inner, submoduleName(names, name))
		if innerGitDir == "" {
			continue // it was never cloned, so it is empty in the working tree too
		}
		recorded := strings.Fields(about)[1]
		if err := t.checkOut(ctx, innerGitDir, inner, cmp.Or(heads[inner], recorded), heads); err != nil {
			return fmt.Errorf("submodule %s: %w", inner, err)
		}
	}
	return err
}

// submoduleName returns the name of the submodule in a folder, given the path settings of .gitmodules.
func submoduleName(settings, folder string) string {
	for setting := range strings.SplitSeq(settings, "\x00") {
		if key, found := strings.CutSuffix(setting, ".path\n"+folder); found {
			return strings.TrimPrefix(key, "submodule.")
		}
	}
	return folder
}

// submoduleGitDir returns where a submodule's commits are kept, or "". Git keeps them under
// the submodule's name even after its folder is moved or removed.
func (t *Tree) submoduleGitDir(ctx context.Context, parentGitDir, folder, name string) string {
	if dir := filepath.Join(t.checkout.Root, folder); exists(filepath.Join(dir, ".git")) {
		gitDir, _ := Repository{Root: dir}.git(ctx, "rev-parse", "--absolute-git-dir")
		return gitDir
	}
	kept := filepath.Join(parentGitDir, "modules", name)
	if filepath.IsLocal(name) && exists(kept) {
		return kept
	}
	return ""
}

// copyIgnored copies in what no commit holds but a build or a benchmark may need, such as large test
// data. Links would not do: go:embed and filepath.WalkDir skip them, and a benchmark could write through them.
func (t *Tree) copyIgnored(root *os.Root, withSource bool) error {
	for _, name := range t.checkout.ignored {
		_, err := root.Lstat(name)
		if !errors.Is(err, fs.ErrNotExist) || IsSource(name) && !withSource {
			continue // the commit has that name itself, or has no folder in the place of one above it
		}
		err = copyFile(root, t.checkout.Root, name)
		if err != nil && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if IsSource(name) {
			t.borrowed[filepath.Join(t.Root, name)] = name
		}
	}
	return nil
}

// copyFile copies a file or link from the folder from to the same place in root, with its mode and its time.
func copyFile(root *os.Root, from, name string) error {
	source := filepath.Join(from, name)
	info, err := os.Lstat(source)
	if err != nil {
		return err
	}
	content, err := openEntry(source, info)
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	return writeEntry(root, name, info, content)
}

// openEntry returns a file's content, or a link's target.
func openEntry(file string, info fs.FileInfo) (io.ReadCloser, error) {
	if info.Mode().Type() != fs.ModeSymlink {
		return os.Open(file)
	}
	target, err := os.Readlink(file)
	return io.NopCloser(strings.NewReader(target)), err
}

// writeEntry makes or replaces a file or link, given what openEntry returns for it.
func writeEntry(root *os.Root, name string, info fs.FileInfo, content io.Reader) error {
	if err := cmp.Or(root.RemoveAll(name), root.MkdirAll(path.Dir(name), 0o777)); err != nil {
		return err
	}
	if info.Mode().Type() == fs.ModeSymlink {
		target, err := io.ReadAll(content)
		return cmp.Or(err, root.Symlink(string(target), name))
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return cmp.Or(err, file.Close(), root.Chtimes(name, info.ModTime(), info.ModTime()))
}

func (t *Tree) prepare(ctx context.Context, command []string) error {
	stdout, _, err := run(ctx, t.Dir(), nil, command[0], command[1:]...)
	if err != nil {
		const mostShown = 2000
		return fmt.Errorf("--prepare failed: %s%w", stdout[max(0, len(stdout)-mostShown):], err)
	}
	t.Files = filesUnder(t.Root, ".")
	return nil
}

// Borrowed returns the first of the given source files that is the working tree's although the tree
// is a copy of another state, or "". It is named from the repository's root.
func (t *Tree) Borrowed(sources []string) string {
	if t.checkout == nil || t.Root == t.checkout.Root {
		return ""
	}
	for _, file := range sources {
		if name := t.borrowed[file]; name != "" {
			return name
		}
		// A module outside the repository may lead back into the working tree.
		name, err := filepath.Rel(t.checkout.Root, file)
		name = filepath.ToSlash(name)
		if err == nil && filepath.IsLocal(name) && slices.Contains(t.checkout.tracked, name) {
			return name
		}
	}
	return ""
}

// NeedsPrepare words why a file that Borrowed has named allows no verdict.
func NeedsPrepare(file string) string {
	return "it depends on " + file + ", of which only the working tree's copy is to be had; " +
		"if that is generated, name the command with --prepare"
}

// Adopt makes the named files of a copy what they are in another tree, or removes those that the other lacks.
func (t *Tree) Adopt(other *Tree, names []string) error {
	root, err := os.OpenRoot(t.Root)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, name := range names {
		_ = root.Remove(name) // a file may give way to a folder, so all go first
	}
	for _, name := range names {
		if info, err := os.Lstat(filepath.Join(other.Root, name)); err != nil || info.IsDir() {
			continue
		}
		if err := cmp.Or(copyFile(root, other.Root, name), t.anchorLink(root, name)); err != nil {
			return err
		}
	}
	t.Files = filesUnder(t.Root, ".")
	slices.Sort(t.Files)
	return nil
}

// Copy exports the working tree as it is now, and runs a command in the copy as Export does.
func (c *Checkout) Copy(ctx context.Context, prepare []string) (*Tree, error) {
	return c.Export(ctx, Export{Prepare: prepare, purpose: "work", ofWork: true})
}
