// Package builds makes the programs that are measured, from the working tree and from git revisions.
package builds

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Repository is a git checkout. Nothing here changes it.
type Repository struct{ Root string }

// FindRepository returns the checkout that holds the current folder.
func FindRepository(ctx context.Context) (Repository, error) {
	root, err := Tool(ctx, "", nil, "git", "rev-parse", "--show-toplevel")
	return Repository{root}, err
}

// Commit returns the commit that a revision names.
func (r Repository) Commit(ctx context.Context, revision string) (string, error) {
	commit, err := Tool(ctx, r.Root, nil, "git", "rev-parse", "--verify", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("%q names no commit: %w", revision, err)
	}
	return commit, nil
}

// Head returns the current commit, with "+changes" if the working tree differs from it.
func (r Repository) Head(ctx context.Context) (string, error) {
	head, err := r.Commit(ctx, "HEAD")
	if err != nil {
		return "", err
	}
	changes, err := Tool(ctx, r.Root, nil, "git", "--no-optional-locks", "status", "--porcelain", "-uno")
	if changes != "" {
		head += "+changes"
	}
	return head, err
}

// Export copies the files of a commit to a new folder.
func (r Repository) Export(ctx context.Context, commit, dir string) error {
	// With an index of its own, git leaves the checkout and its index alone.
	ownIndex := []string{"GIT_INDEX_FILE=" + dir + ".index"}
	_, err := Tool(ctx, r.Root, ownIndex, "git", "read-tree", "--no-sparse-checkout", commit)
	if err == nil {
		_, err = Tool(ctx, r.Root, ownIndex, "git", "checkout-index", "--all", "--prefix="+filepath.ToSlash(dir)+"/")
	}
	return err
}

// Tool runs a command in dir and returns its output.
func Tool(ctx context.Context, dir string, env []string, name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, name, args...)
	command.Dir, command.Stderr = dir, &stderr
	command.Env = append(command.Environ(), env...)
	output, err := command.Output()
	if err != nil && stderr.Len() > 0 {
		err = fmt.Errorf("%s: %s", name, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSpace(string(output)), err
}
