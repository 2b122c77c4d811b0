package rounds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/ui"
)

// RevisionOptions say how revisions are found and made ready. docs/revisions.md describes their flags.
type RevisionOptions struct {
	ExactBase      bool     // the base is the named commit, not the one at which the work parted from it
	PrepareCommand []string // generates, in a copy of each revision, the source that git ignores
}

// A Revision is one state of the user's repository, as files.
type Revision struct {
	Label  string // Base, Work, or in a history the start of the commit's name
	Commit string // "" for the working tree
	Root   string
	Dir    string       // its counterpart of the current folder
	Tree   *builds.Tree // nil in a run without revisions
}

// The labels of the two sides of a comparison with a base.
const (
	Base = "base"
	Work = "work"
)

// A Source makes trials from revisions.
type Source interface {
	// Build is called once for a revision, before Trials gets it. The newest revision comes first.
	Build(ctx context.Context, r Revision) error
	// Trials returns new trials whose contenders come from these revisions, in this order. If
	// any places are given, it returns only the trials of those.
	Trials(ctx context.Context, revisions []Revision, only ...result.Place) ([]*Trial, error)
	// Examine tells, for a history, what each place would execute in a revision. It should cost much less
	// than Build. The revision's files are removed afterwards. It returns an error for one that does not build.
	Examine(ctx context.Context, r Revision) (Digests, error)
}

// Digests holds a digest of the code of each place that a revision has. A place is one or
// more trials. Where its digest is the same in two revisions, there is nothing to measure.
type Digests map[result.Place]string

// CheckOwnSource returns an error if a program of the revision holds source from the working tree.
// It would be compared with itself, and called the same.
func (r Revision) CheckOwnSource(program *builds.Program) error {
	if r.Tree == nil {
		return nil
	}
	for _, p := range program.Packages {
		if file := r.Tree.Borrowed(p.Sources()); file != "" {
			return errors.New(builds.NeedsPrepare(file))
		}
	}
	return nil
}

// MeasureAgainst compares the working tree with the base that the value of --base names, or measures a history.
func (s *Session) MeasureAgainst(ctx context.Context, base string, source Source) error {
	repository, err := builds.FindRepository(ctx)
	if err != nil {
		return fmt.Errorf("--base needs a git checkout: %w", err)
	}
	checkout, err := repository.Inspect(ctx)
	if err != nil {
		return err
	}
	var old builds.Export
	switch from, to, isRange := cutRange(base); {
	case IsResultFolder(base):
		old.Snapshot, err = builds.ReadSnapshot(base)
	case isRange:
		return s.measureHistory(ctx, checkout, from, to, source)
	default:
		old.Commit, err = s.findBase(ctx, repository, from)
	}
	if err != nil {
		return fmt.Errorf("--base: %w", err)
	}

	work, err := s.workingTree(ctx, checkout)
	if err == nil {
		s.Describe("building the working tree")
		err = source.Build(ctx, work)
	}
	if err != nil {
		return fmt.Errorf("the working tree: %w", err)
	}
	before, err := s.export(ctx, checkout, Base, old)
	if err == nil {
		s.trees = append(s.trees, before.Tree)
		s.Record.Environment.BaseCommit = before.Commit
		s.Describe("building the base")
		err = source.Build(ctx, before)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", base, err)
	}
	trials, err := source.Trials(ctx, []Revision{before, work})
	if err != nil {
		return err
	}
	s.noteToolchains(trials)
	return s.Measure(ctx, trials)
}

// IsResultFolder reports whether a value of --base names a result folder, and not a revision.
func IsResultFolder(base string) bool {
	_, err := os.Stat(filepath.Join(base, result.RunFile))
	return err == nil
}

// cutRange splits a value of --base. "A..B" is a history, and so is "A...B" unless B is the work:
// "A..." is git's way to say what a plain "A" means here.
func cutRange(base string) (from, to string, isRange bool) {
	isPath := strings.HasPrefix(base, "./") || strings.HasPrefix(base, "../") || filepath.IsAbs(base)
	if isPath || strings.HasPrefix(base, ":/") { // the latter is a search of commit messages, dots and all
		return base, "", false
	}
	if from, to, found := strings.Cut(base, "..."); found {
		return cmp.Or(from, "HEAD"), to, to != "" && to != "HEAD"
	}
	from, to, isRange = strings.Cut(base, "..")
	return cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD"), isRange
}

// findBase returns the commit to compare with, and tells the user which it is. The tip of a branch
// that has moved on would charge the work with all that the branch has gained since.
func (s *Session) findBase(ctx context.Context, repository builds.Repository, revision string) (string, error) {
	tip, err := repository.Commit(ctx, revision)
	if err != nil {
		if info, statErr := os.Stat(revision); statErr == nil && info.IsDir() {
			return "", fmt.Errorf("%s is no result folder, since it has no %s, and %w", revision, result.RunFile, err)
		}
		return "", err
	}
	base := tip
	if !s.ExactBase {
		if base, err = repository.MergeBase(ctx, revision); err != nil {
			return "", err
		}
	}
	commits, err := repository.Log(ctx, "--max-count=1", base)
	if err != nil {
		return "", err
	}
	text := fmt.Sprintf("the base is %.12s (%.60s)", base, commits[0].Subject)
	if base != tip {
		text += fmt.Sprintf(", the merge base with %s, which has moved on; --exact-base takes its tip", revision)
	}
	s.Note(ui.Printable(text))
	return base, nil
}

// workingTree returns the revision that the user is working on. The command that prepares it
// runs in a copy, since nothing may be written in the user's tree.
func (s *Session) workingTree(ctx context.Context, checkout *builds.Checkout) (r Revision, err error) {
	if s.Record.Environment.Commit, err = checkout.Head(ctx); err != nil {
		s.Record.Environment.Commit = "unknown" // before the first commit, a result folder can still be the base
	}
	tree := checkout.Tree()
	if len(s.PrepareCommand) > 0 {
		s.Describe("preparing the working tree")
		if tree, err = checkout.Copy(ctx, s.PrepareCommand); err != nil {
			return r, err
		}
		s.trees = append(s.trees, tree)
	}
	return Revision{Label: Work, Root: tree.Root, Dir: tree.Dir(), Tree: tree}, ctx.Err()
}

// export copies a revision out and prepares it. The caller must close its tree.
func (s *Session) export(ctx context.Context, checkout *builds.Checkout, label string, e builds.Export,
) (Revision, error) {
	e.Prepare = s.PrepareCommand
	tree, err := checkout.Export(ctx, e)
	if err != nil {
		return Revision{}, err
	}
	r := Revision{Label: label, Commit: e.Commit, Root: tree.Root, Dir: tree.Dir(), Tree: tree}
	if e.Snapshot != nil {
		r.Commit = e.Snapshot.Commit()
	}
	return r, nil
}

// noteToolchains says so where revisions were built by different versions of Go, as their go.mod files may
// demand. Such a change is the revision's own and is measured, but the reader would look for it in the code.
func (s *Session) noteToolchains(trials []*Trial) {
	for _, t := range trials {
		for i := 1; i < len(t.Contenders); i++ {
			before, after := t.Contenders[i-1], t.Contenders[i]
			if before.Name != after.Name || before.Program.GoVersion == after.Program.GoVersion {
				continue
			}
			s.Caution(fmt.Sprintf("The toolchain changes from %s to %s, so the difference includes the compiler's. "+
				"To build every side alike, set GOTOOLCHAIN.", before.Program.GoVersion, after.Program.GoVersion))
		}
	}
}

// Caution gives the user a warning and records it for the report, unless it has been given before.
func (s *Session) Caution(text string) {
	if !slices.Contains(s.Record.Warnings, text) {
		s.Record.Warnings = append(s.Record.Warnings, text)
		s.Note("warning: " + ui.Printable(text))
	}
}
