package builds

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// A Program is something to run, in one code layout or in many.
type Program struct {
	Path   string  // as a plain build lays it out
	Target *Target // nil for a program that cannot be linked again

	cache   string // the folder of its layouts
	padHost *listedPackage
}

// Prebuilt returns a program that has only the layout that it came in.
func Prebuilt(path string) *Program { return &Program{Path: path} }

// Compile builds the target in the folder scratch, which must outlast the program's use.
func Compile(ctx context.Context, target *Target, scratch string) (*Program, error) {
	dir, err := os.MkdirTemp(scratch, "build-")
	if err != nil {
		return nil, err
	}
	p := &Program{Path: filepath.Join(dir, "plain.exe"), Target: target}
	if err := target.Build(ctx, p.Path); err != nil {
		return nil, err
	}
	if p.padHost, err = findPadHost(ctx, target); err != nil {
		return nil, err
	}
	// Builds are reproducible, so the plain binary stands for all the source and flags.
	p.cache, err = layoutsOf(p.Path, scratch)
	return p, err
}

func layoutsOf(binary, scratch string) (string, error) {
	data, err := os.ReadFile(binary)
	return CachePath(scratch, "layouts", string(data), padding(0)), err
}

// Layout returns the path of layout n, which Link must have made.
func (p *Program) Layout(n int) string {
	if p.Target == nil {
		return p.Path
	}
	return filepath.Join(p.cache, fmt.Sprint(n, ".exe"))
}

// Link makes sure of the first count layouts. Layouts 2k and 2k+1 are twins: the
// functions are in the same random order, and in the second each has moved by 32 bytes.
func (p *Program) Link(ctx context.Context, count int) error {
	if p.Target == nil {
		return nil
	}
	if err := markUsed(p.cache); err != nil {
		return err
	}
	var missing []int
	for n := range count {
		if _, err := os.Stat(p.Layout(n)); err != nil {
			missing = append(missing, n)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	stage, err := os.MkdirTemp(p.cache, "stage-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(stage) }()
	staged := func(n int) string { return filepath.Join(stage, filepath.Base(p.Layout(n))) }

	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	for _, n := range missing {
		group.Go(func() error { return p.link(groupCtx, n, staged(n)) })
	}
	if err := cmp.Or(group.Wait(), p.checkUnchanged(ctx, stage)); err != nil {
		return err
	}
	for _, n := range missing {
		if err := os.Rename(staged(n), p.Layout(n)); err != nil {
			return err
		}
	}
	trimCache(filepath.Dir(p.cache))
	return nil
}

func (p *Program) link(ctx context.Context, n int, out string) error {
	padded := p.padHost.pad(*p.Target, n%2)
	// Without DWARF, and with a lazy collector, a link takes half the time.
	padded.Env = append(slices.Clip(padded.Env), "GOGC=400")
	return padded.Build(ctx, out, fmt.Sprintf("-ldflags=-w -randlayout=%d", n/2+1))
}

// checkUnchanged keeps layouts of edited source out of the run, and out of the cache.
func (p *Program) checkUnchanged(ctx context.Context, stage string) error {
	again := filepath.Join(stage, "plain.exe")
	if err := p.Target.Build(ctx, again); err != nil {
		return err
	}
	before, err := os.ReadFile(p.Path)
	if err != nil {
		return err
	}
	after, err := os.ReadFile(again)
	if err == nil && !bytes.Equal(before, after) {
		return fmt.Errorf("the source of %s was changed during the run", p.Target.Package)
	}
	return err
}
