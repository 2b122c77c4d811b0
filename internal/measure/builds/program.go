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
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A Program is something to run, in one code layout or in many.
type Program struct {
	Path      string     // as a plain build lays it out
	Target    *Target    // nil for a program that cannot be linked again
	Packages  []*Package // all that went into it; nil if Target is
	GoVersion string     // of the toolchain that built it; "" if Target is nil

	key          string // of its layouts in the cache
	padHost      *Package
	hasLinkFlags bool // the user gave -ldflags, which an -ldflags of ours would replace

	linking sync.Mutex
	twins   [2]*linkCommand // nil until a layout is missing from the cache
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
	if p.Packages, err = target.Dependencies(ctx); err != nil {
		return nil, err
	}
	env, err := target.GoEnv(ctx, "GOFLAGS", "GOMODCACHE", "GOVERSION")
	if err != nil {
		return nil, err
	}
	p.GoVersion = env["GOVERSION"]
	p.padHost = choosePadHost(p.Packages, env["GOMODCACHE"])
	p.hasLinkFlags = strings.Contains(env["GOFLAGS"]+strings.Join(target.Flags, " "), "-ldflags")
	// Builds are reproducible, so the plain binary stands for all the source and flags.
	binary, err := os.ReadFile(p.Path)
	p.key = digest(string(binary), padding(0))
	return p, err
}

// Layout returns the path of layout n, which Link must have made.
func (p *Program) Layout(n int) string {
	if p.Target == nil {
		return p.Path
	}
	return filepath.Join(filepath.Dir(p.Path), fmt.Sprint(n, ".exe"))
}

// Linked returns how many layouts Link has made so far.
func (p *Program) Linked() (count int) {
	for p.Target != nil && exists(p.Layout(count)) {
		count++
	}
	return count
}

// Link makes sure of the first count layouts. Layouts 2k and 2k+1 are twins: the
// functions are in the same random order, and in the second each has moved by 32 bytes.
func (p *Program) Link(ctx context.Context, count int) error {
	if p.Target == nil {
		return nil
	}
	p.linking.Lock()
	defer p.linking.Unlock()
	// Hard links join a run's layouts to the cache's, so the cache may drop its own at any time.
	cached := func(n int) string { return CachePath(filepath.Dir(p.Path), layoutsKind, p.key, strconv.Itoa(n)) }
	var missing []int
	for n := range count {
		if !exists(p.Layout(n)) && os.Link(cached(n), p.Layout(n)) != nil {
			missing = append(missing, n)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	if err := p.compileTwins(ctx); err != nil {
		return err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	for _, n := range missing {
		group.Go(func() error {
			if err := p.twins[n%2].link(groupCtx, p.Target, n/2+1, p.Layout(n)); err != nil {
				return err
			}
			_ = os.Link(p.Layout(n), cached(n)) // without it, the next run links again
			return nil
		})
	}
	defer trimCache(cacheBytes)
	return group.Wait()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// compileTwins builds the program once with each set of pads, to learn how it is linked. After that,
// layouts need only the linker, and no edit of the source can reach them.
func (p *Program) compileTwins(ctx context.Context) error {
	if p.twins[0] != nil {
		return nil
	}
	var twins [2]*linkCommand
	var group errgroup.Group
	for twin := range twins {
		group.Go(func() (err error) {
			twins[twin], err = p.compileTwin(ctx, twin)
			return err
		})
	}
	twinErr := group.Wait()
	if err := cmp.Or(p.checkUnchanged(ctx), twinErr); err != nil {
		return err
	}
	p.twins = twins
	return nil
}

func (p *Program) compileTwin(ctx context.Context, twin int) (*linkCommand, error) {
	dir, err := os.MkdirTemp(filepath.Dir(p.Path), "twin-")
	if err != nil {
		return nil, err
	}
	command := &linkCommand{dir: dir}
	out := filepath.Join(dir, "twin.exe")
	flags := []string{"-x", "-work"} // print the commands, and keep the files that they read
	if !p.hasLinkFlags {
		flags = append(flags, "-ldflags="+strings.Join(layoutFlags(1), " "))
		command.firstOrder = out
	}
	padded := withPads(*p.Target, p.padHost, twin)
	verb, args := padded.buildCommand(out, flags...)
	_, script, err := padded.goIn(ctx, dir, verb, args...)
	if err != nil {
		return nil, cmp.Or(padded.Build(ctx, out), err) // the same complaint, without the commands
	}
	if command.args = linkerArguments(script); command.args == nil {
		return nil, fmt.Errorf("go %s -x shows no link command to repeat; --layouts 1 needs none", verb)
	}
	return command, nil
}

// checkUnchanged keeps layouts of edited source out of the run, and out of the cache.
func (p *Program) checkUnchanged(ctx context.Context) error {
	before, err := os.ReadFile(p.Path)
	if err != nil {
		return err
	}
	// Go links nothing if the binary that it is to replace is up to date.
	again := filepath.Join(filepath.Dir(p.Path), "again.exe")
	defer func() { _ = os.Remove(again) }()
	if err := cmp.Or(os.WriteFile(again, before, 0o777), p.Target.Build(ctx, again)); err != nil {
		return err
	}
	after, err := os.ReadFile(again)
	if err == nil && !bytes.Equal(before, after) {
		return fmt.Errorf("the source of %s was changed during the run", p.Target.Args()[0])
	}
	return err
}

// A linkCommand is how the go command linked one twin. Running the linker again costs a quarter of
// another "go build", which lists every package and compiles the main one anew for new -ldflags.
type linkCommand struct {
	dir        string
	args       []string // from -importcfg to the main package's archive
	firstOrder string   // the binary that go itself linked, if it has the first random order
}

// layoutFlags are the linker's flags for one random order of functions. Without DWARF, a link takes half the time.
func layoutFlags(order int) []string { return []string{"-w", fmt.Sprint("-randlayout=", order)} }

// link writes the twin, with its functions in the given order, to the path out.
func (c *linkCommand) link(ctx context.Context, target *Target, order int, out string) error {
	if order == 1 && os.Rename(c.firstOrder, out) == nil {
		return nil
	}
	partial := filepath.Join(c.dir, filepath.Base(out))
	last := len(c.args) - 1
	args := slices.Concat([]string{"tool", "link", "-o", partial}, c.args[:last], layoutFlags(order), c.args[last:])
	if _, err := Tool(ctx, target.Dir, target.Env, target.command(), args...); err != nil {
		return fmt.Errorf("cannot link %s: %w", target.Args()[0], err)
	}
	return os.Rename(partial, out)
}

// linkerArguments finds the link in the output of "go build -x -work", or returns nil.
func linkerArguments(script string) (args []string) {
	var work, command string
	for line := range strings.Lines(script) {
		line = strings.TrimSpace(line)
		if dir, found := strings.CutPrefix(line, "WORK="); found {
			work = dir
		}
		if _, rest, found := strings.Cut(line, " -importcfg "); found && strings.Contains(rest, "importcfg.link") {
			command = "-importcfg " + rest
		}
	}
	for command != "" {
		// An argument that needs quotes is written as a Go string.
		word, rest, _ := strings.Cut(command, " ")
		if quoted, err := strconv.QuotedPrefix(command); err == nil && command[0] == '"' {
			word, _ = strconv.Unquote(quoted)
			rest = strings.TrimPrefix(command[len(quoted):], " ")
		}
		args = append(args, strings.ReplaceAll(word, "$WORK", work))
		command = rest
	}
	return args
}
