package rounds

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/builds"
)

// A Revision is one state of the user's repository, as files.
type Revision struct {
	Label  string // Base, Work, or in a history the start of the commit's name
	Commit string // "" for the working tree
	Root   string
	Dir    string // its counterpart of the current folder
}

// The labels of the two sides of a comparison with a base.
const (
	Base = "base"
	Work = "work"
)

// A Source makes trials from revisions.
type Source interface {
	// Build is called once for a revision, before Trials gets it.
	Build(ctx context.Context, r Revision) error
	// Trials returns new trials whose contenders come from these revisions, in this order.
	Trials(ctx context.Context, revisions []Revision) ([]*Trial, error)
}

// MeasureAgainst compares the working tree with the revision base, or measures the history that "A..B" names.
func (s *Session) MeasureAgainst(ctx context.Context, base string, source Source) error {
	repository, err := builds.FindRepository(ctx)
	if err != nil {
		return fmt.Errorf("--base needs a git checkout: %w", err)
	}
	if from, to, isRange := strings.Cut(base, ".."); isRange {
		return s.measureHistory(ctx, repository, cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD"), source)
	}
	env := &s.Record.Environment
	if env.BaseCommit, err = repository.Commit(ctx, base); err != nil {
		return fmt.Errorf("--base: %w", err)
	}
	if env.Commit, err = repository.Head(ctx); err != nil {
		return err
	}
	work := Revision{Label: Work, Root: repository.Root, Dir: filepath.Join(repository.Root, repository.Prefix)}
	s.Describe("building the working tree")
	if err := source.Build(ctx, work); err != nil {
		return fmt.Errorf("the working tree: %w", err)
	}
	old, err := s.buildCommit(ctx, repository, Base, env.BaseCommit, source)
	if err != nil {
		return fmt.Errorf("%s: %w", base, err)
	}
	trials, err := source.Trials(ctx, []Revision{old, work})
	if err != nil {
		return err
	}
	return s.Measure(ctx, trials)
}

func (s *Session) buildCommit(ctx context.Context, repository builds.Repository, label, commit string, source Source,
) (Revision, error) {
	s.Describe("building " + label)
	tree, err := repository.Export(ctx, commit, s.Scratch)
	s.trees = append(s.trees, tree)
	if err != nil {
		return Revision{}, fmt.Errorf("cannot copy it out: %w", err)
	}
	r := Revision{Label: label, Commit: commit, Root: tree, Dir: filepath.Join(tree, repository.Prefix)}
	return r, source.Build(ctx, r)
}
