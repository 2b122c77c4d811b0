package compare

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// buildBoth builds the base revision and the working tree with the same flags.
// The running program might be older than either.
func (s *session) buildBoth(ctx context.Context) error {
	// With an index of its own, git leaves the checkout and its index alone.
	ownIndex := []string{"GIT_INDEX_FILE=" + filepath.Join(s.scratch, "index")}
	root, err := tool(ctx, "", nil, "git", "rev-parse", "--show-toplevel")
	if err != nil {
		return fmt.Errorf("--base works in a git checkout of boardbench: %w", err)
	}
	commit, err := tool(ctx, root, nil, "git", "rev-parse", "--verify", "--end-of-options", s.Base+"^{commit}")
	if err != nil {
		return fmt.Errorf("--base: %q names no commit: %w", s.Base, err)
	}
	tree := filepath.Join(s.scratch, "base")
	if _, err = tool(ctx, root, ownIndex, "git", "read-tree", "--no-sparse-checkout", commit); err == nil {
		_, err = tool(ctx, root, ownIndex, "git", "checkout-index", "--all", "--prefix="+filepath.ToSlash(tree)+"/")
	}
	if err != nil {
		return fmt.Errorf("cannot copy out %s: %w", s.Base, err)
	}

	s.program, s.baseProgram = filepath.Join(s.scratch, "work.exe"), filepath.Join(s.scratch, "base.exe")
	for _, build := range []struct{ name, dir, program string }{{"the working tree", root, s.program}, {s.Base, tree, s.baseProgram}} {
		s.bar.Describe("building " + build.name)
		_, err := tool(ctx, build.dir, []string{"GOWORK=off"}, "go", "build", "-buildvcs=false", "-o", build.program, "./cmd/boardbench")
		if err != nil {
			return fmt.Errorf("cannot build %s: %w", build.name, err)
		}
	}

	head, err := tool(ctx, root, nil, "git", "rev-parse", "HEAD")
	if err != nil {
		return err
	}
	changes, err := tool(ctx, root, nil, "git", "--no-optional-locks", "status", "--porcelain", "--untracked-files=no")
	if changes != "" {
		head += "+changes"
	}
	s.record.Environment.Commit, s.record.Environment.BaseCommit = head, commit
	return err
}

// tool runs a command in dir and returns its output.
func tool(ctx context.Context, dir string, env []string, name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, name, args...)
	command.Dir, command.Env, command.Stderr = dir, append(os.Environ(), env...), &stderr
	output, err := command.Output()
	if err != nil && stderr.Len() > 0 {
		err = fmt.Errorf("%s: %s", name, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSpace(string(output)), err
}
