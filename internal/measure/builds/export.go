package builds

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// Export copies the files of a commit to a new folder, which the caller removes.
func (r Repository) Export(ctx context.Context, commit, scratch string) (tree string, err error) {
	tree = CachePath(scratch, "trees", r.Root, commit)
	if os.Mkdir(tree, 0o777) != nil { // another run has it, or was killed
		if tree, err = os.MkdirTemp(scratch, "tree-"); err != nil {
			return "", err
		}
	}
	// With an index of its own, git leaves the checkout and its index alone.
	ownIndex := []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, commit+".index")}
	for _, args := range [][]string{
		{"-c", "core.splitIndex=false", "read-tree", "--no-sparse-checkout", commit},
		{"checkout-index", "--all", "--prefix=" + filepath.ToSlash(tree) + "/"},
	} {
		if _, err := Tool(ctx, r.Root, ownIndex, "git", args...); err != nil {
			return tree, err
		}
	}
	return tree, cmp.Or(r.shareUnversioned(ctx, tree), r.anchorReplacements(ctx, commit, tree))
}

// shareUnversioned links in what no commit holds but a build or a benchmark may need: ignored
// files, such as generated code and large test data, and submodules.
func (r Repository) shareUnversioned(ctx context.Context, tree string) error {
	ignored, err := r.git(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return err
	}
	paths := strings.Split(ignored, "\x00")
	submodules, _ := r.git(ctx, "config", "-z", "--file=.gitmodules", "--get-regexp", `\.path$`) // fails if none
	for entry := range strings.SplitSeq(submodules, "\x00") {
		if _, path, found := strings.Cut(entry, "\n"); found && filepath.IsLocal(path) {
			_ = os.Remove(filepath.Join(tree, path)) // git leaves an empty folder
			paths = append(paths, path)
		}
	}
	for _, path := range paths {
		// It fails where the commit has that name itself, or lacks its folder.
		_ = os.Symlink(filepath.Join(r.Root, path), filepath.Join(tree, path))
	}
	return nil
}

// anchorReplacements makes "replace x => ../x" mean in the copy what it means in the checkout.
func (r Repository) anchorReplacements(ctx context.Context, commit, tree string) error {
	files, err := r.git(ctx, "ls-tree", "-r", "-z", "--name-only", commit)
	if err != nil {
		return err
	}
	for file := range strings.SplitSeq(files, "\x00") {
		if path.Base(file) != "go.mod" {
			continue
		}
		copied := filepath.Join(tree, file)
		text, _ := os.ReadFile(copied)
		module, err := modfile.Parse(file, text, nil)
		if err != nil {
			continue // go says what is wrong with it, if it is needed
		}
		for _, replace := range slices.Clone(module.Replace) {
			target := filepath.Join(path.Dir(file), replace.New.Path)
			if strings.HasPrefix(replace.New.Path, "..") && !filepath.IsLocal(target) {
				_ = module.AddReplace(replace.Old.Path, replace.Old.Version, filepath.Join(r.Root, target), "")
				if err := os.WriteFile(copied, modfile.Format(module.Syntax), 0o666); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
