package compare

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/boardbench/boardbench/internal/measure/builds"
)

// buildBoth builds the base revision and the working tree with the same flags.
// The running program might be older than either.
func (s *session) buildBoth(ctx context.Context) error {
	repository, err := builds.FindRepository(ctx)
	if err != nil {
		return fmt.Errorf("--base works in a git checkout of boardbench: %w", err)
	}
	env, tree := &s.Record.Environment, filepath.Join(s.Scratch, "base")
	if env.BaseCommit, err = repository.Commit(ctx, s.options.Base); err != nil {
		return fmt.Errorf("--base: %w", err)
	}
	if env.Commit, err = repository.Head(ctx); err != nil {
		return err
	}
	if err := repository.Export(ctx, env.BaseCommit, tree); err != nil {
		return fmt.Errorf("cannot copy out %s: %w", s.options.Base, err)
	}
	s.program, s.baseProgram = filepath.Join(s.Scratch, "work.exe"), filepath.Join(s.Scratch, "base.exe")
	return cmp.Or(s.build(ctx, "the working tree", repository.Root, s.program),
		s.build(ctx, "--base", tree, s.baseProgram))
}

func (s *session) build(ctx context.Context, name, dir, program string) error {
	s.Describe("building " + name)
	args := []string{"build", "-buildvcs=false", "-o", program, "./cmd/boardbench"}
	if _, err := builds.Tool(ctx, dir, []string{"GOWORK=off"}, "go", args...); err != nil {
		return fmt.Errorf("cannot build %s: %w", name, err)
	}
	return nil
}
