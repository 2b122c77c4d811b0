package builds

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// A Repository is a git checkout. Nothing here changes it.
type Repository struct {
	Root   string
	Prefix string // the current folder, from Root
}

// FindRepository returns the checkout that holds the current folder.
func FindRepository(ctx context.Context) (Repository, error) {
	paths, err := Tool(ctx, "", nil, "git", "rev-parse", "--show-toplevel", "--show-prefix")
	root, prefix, _ := strings.Cut(paths, "\n")
	return Repository{filepath.Clean(root), prefix}, err
}

func (r Repository) git(ctx context.Context, args ...string) (string, error) {
	return Tool(ctx, r.Root, []string{"GIT_OPTIONAL_LOCKS=0"}, "git", args...)
}

// Commit returns the commit that a revision names.
func (r Repository) Commit(ctx context.Context, revision string) (string, error) {
	commit, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("%q names no commit in %s", revision, r.Root)
	}
	return commit, nil
}

// Head returns the current commit, with "+changes" if the working tree differs from it.
func (r Repository) Head(ctx context.Context) (string, error) {
	head, err := r.Commit(ctx, "HEAD")
	if err != nil {
		return "", err
	}
	changes, err := r.git(ctx, "status", "--porcelain", "--untracked-files=no")
	if changes != "" {
		head += "+changes"
	}
	return head, err
}

// Range returns the commit from, and then the first-parent line of commits that leads to the commit to.
func (r Repository) Range(ctx context.Context, from, to string) (commits []result.Commit, err error) {
	for _, which := range [][]string{{"--max-count=1", from}, {"--first-parent", "--reverse", from + ".." + to}} {
		log, err := r.git(ctx, slices.Concat([]string{"rev-list", "--no-commit-header", "--format=%H %s"}, which)...)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(log) {
			id, subject, _ := strings.Cut(strings.TrimSpace(line), " ")
			commits = append(commits, result.Commit{ID: id, Subject: strings.ToValidUTF8(subject, "\uFFFD")})
		}
	}
	return commits, nil
}

// CommitOf returns what Head does for the checkout that holds dir, or "unknown".
func CommitOf(ctx context.Context, dir string) string {
	head, err := Repository{Root: dir}.Head(ctx)
	if err != nil {
		return "unknown"
	}
	return head
}
