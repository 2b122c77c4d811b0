package builds

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// Changes follows a commit's name to say that a working tree differed from the commit.
const Changes = "+changes"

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

// readOnly keeps git from refreshing the index as a side effect.
const readOnly = "GIT_OPTIONAL_LOCKS=0"

func (r Repository) git(ctx context.Context, args ...string) (string, error) {
	return Tool(ctx, r.Root, []string{readOnly}, "git", args...)
}

// records runs a git command that was given -z, and returns the records of its output.
func (r Repository) records(ctx context.Context, args ...string) ([]string, error) {
	output, _, err := run(ctx, r.Root, []string{readOnly}, "git", args...)
	return strings.FieldsFunc(output, func(c rune) bool { return c == 0 }), err
}

// lookUp returns the commit that a revision names, or "". It takes two steps, because a suffix
// would become part of the text that ":/text" searches for.
func (r Repository) lookUp(ctx context.Context, revision string) string {
	object, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision)
	if err != nil || strings.HasPrefix(object, "^") {
		return ""
	}
	commit, _ := r.git(ctx, "rev-parse", "--verify", "--quiet", object+"^{commit}")
	return commit
}

// Commit returns the commit that a revision names. As with "git switch", a branch that
// was never checked out may be named without its remote.
func (r Repository) Commit(ctx context.Context, revision string) (string, error) {
	if commit := r.lookUp(ctx, revision); commit != "" {
		return commit, nil
	}
	remote, branch := r.splitRemote(ctx, revision)
	if commit := r.lookUp(ctx, remote+"/"+branch); commit != "" {
		return commit, nil
	}
	err := fmt.Errorf("%q names no commit in %s", revision, r.Root)
	fetched, _ := r.git(ctx, "config", "--get-all", "remote."+remote+".fetch")
	isShallow := len(r.shallowEnds(ctx)) > 0
	if isShallow || fetched != "" && !strings.Contains(fetched, "*") {
		err = fmt.Errorf("%w, which is not a whole clone; to get it: %s", err, r.fetchCommand(ctx, revision))
	}
	return "", cmp.Or(ctx.Err(), err)
}

// splitRemote returns the remote that a revision begins with, or else the usual remote, and the rest of the revision.
func (r Repository) splitRemote(ctx context.Context, revision string) (remote, rest string) {
	list, _ := r.git(ctx, "remote")
	remotes := strings.Fields(list)
	if remote, rest, found := strings.Cut(revision, "/"); found && slices.Contains(remotes, remote) {
		return remote, rest
	}
	if len(remotes) == 1 {
		return remotes[0], revision
	}
	return "origin", revision
}

// fetchCommand returns the command that gives a shallow or single-branch clone all that leads to a revision.
func (r Repository) fetchCommand(ctx context.Context, revision string) string {
	remote, _ := r.splitRemote(ctx, revision)
	command := "git fetch --tags"
	if len(r.shallowEnds(ctx)) > 0 {
		command += " --unshallow"
	}
	// A revision may be a branch, a tag or a commit of any branch, so this fetches them all.
	return fmt.Sprintf("%s %s '+refs/heads/*:refs/remotes/%[2]s/*'", command, remote)
}

// shallowEnds returns the commits whose parents a shallow clone lacks.
func (r Repository) shallowEnds(ctx context.Context) []string {
	file, _ := r.git(ctx, "rev-parse", "--path-format=absolute", "--git-path", "shallow")
	list, _ := os.ReadFile(file) // a whole clone has no such file
	return strings.Fields(string(list))
}

// MergeBase returns the commit at which the work in the checkout parted from a revision.
func (r Repository) MergeBase(ctx context.Context, revision string) (string, error) {
	tip, tipErr := r.Commit(ctx, revision)
	head, headErr := r.Commit(ctx, "HEAD")
	if err := cmp.Or(tipErr, headErr); err != nil {
		return "", err
	}
	// In the midst of a merge, the working tree already holds the other side's commits.
	ends := []string{tip, head}
	if merging := r.lookUp(ctx, "MERGE_HEAD"); merging != "" {
		ends = append(ends, merging)
	}
	base, _ := r.git(ctx, append([]string{"merge-base"}, ends...)...) // it fails if there is none
	if base == tip || base == head {
		return base, nil
	}
	// Where a shallow clone cuts either line short, a later merge base may lie beyond the cut.
	shallow := r.shallowEnds(ctx)
	if len(shallow) > 0 {
		apart, err := r.git(ctx, "rev-list", tip+"..."+head)
		if err != nil || slices.ContainsFunc(shallow, func(end string) bool { return strings.Contains(apart, end) }) {
			return "", fmt.Errorf("this clone is too shallow to show where the work parted from %s; to deepen it: %s",
				revision, r.fetchCommand(ctx, revision))
		}
	}
	if base == "" {
		return "", fmt.Errorf("%s and HEAD share no history; --exact-base compares with it all the same", revision)
	}
	return base, nil
}

// Range returns the first-parent line of commits that "from..to" names, oldest first, after the
// parent of the oldest. That parent is not from itself if from has moved on since the line began.
func (r Repository) Range(ctx context.Context, from, to string) (commits []result.Commit, err error) {
	first, firstErr := r.Commit(ctx, from)
	last, lastErr := r.Commit(ctx, to)
	if err := cmp.Or(firstErr, lastErr); err != nil {
		return nil, err
	}
	if commits, err = r.Log(ctx, "--first-parent", "--reverse", first+".."+last); err != nil {
		return nil, err
	}
	if len(commits) == 0 {
		return nil, fmt.Errorf("the range %s..%s holds no commit; the older revision comes first", from, to)
	}
	parent := r.lookUp(ctx, commits[0].ID+"^")
	switch {
	case parent == "" && slices.Contains(r.shallowEnds(ctx), commits[0].ID):
		return nil, fmt.Errorf("this clone is too shallow to hold all of %s..%s; to deepen it: %s",
			from, to, r.fetchCommand(ctx, from))
	case parent == "":
		return nil, fmt.Errorf("the first parents of %s never meet the history of %s", to, from)
	}
	start, err := r.Log(ctx, "--max-count=1", parent)
	return append(start, commits...), err
}

// Log returns the commits that "git rev-list" lists for the arguments.
func (r Repository) Log(ctx context.Context, args ...string) (commits []result.Commit, err error) {
	log, err := r.git(ctx, slices.Concat([]string{"rev-list", "--no-commit-header", "--format=%H %s"}, args)...)
	for line := range strings.Lines(log) {
		id, subject, _ := strings.Cut(strings.TrimSpace(line), " ")
		commits = append(commits, result.Commit{ID: id, Subject: strings.ToValidUTF8(subject, "\uFFFD")})
	}
	return commits, err
}

// Head returns the current commit, followed by Changes if the working tree differs from it, if only by a new file.
func (r Repository) Head(ctx context.Context) (string, error) {
	head, err := r.Commit(ctx, "HEAD")
	if err != nil {
		return "", err
	}
	changes, err := r.records(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal")
	isChange := func(record string) bool {
		return !strings.HasPrefix(record, "?? ") || !isResultFolder(filepath.Join(r.Root, record[len("?? "):]))
	}
	if slices.ContainsFunc(changes, isChange) {
		head += Changes
	}
	return head, err
}

// CommitOf returns what Head does for the checkout that holds dir, or "unknown".
func CommitOf(ctx context.Context, dir string) string {
	root, err := Repository{Root: dir}.git(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return "unknown"
	}
	head, _ := Repository{Root: root}.Head(ctx)
	return cmp.Or(head, "unknown")
}
