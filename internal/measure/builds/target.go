// Package builds makes the programs that are measured: from the working tree and from
// git revisions, each in several code layouts. It never writes in the user's tree or in .git.
package builds

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

// A Target is a main package, or a package's tests, and how to build it.
type Target struct {
	Dir     string // where go runs
	Root    string // the top of the repository or of its copy, from which files are named; "" if there is none
	Package string
	Files   []string // in place of Package: the Go files that make it up
	Test    bool
	Command string            // the path of the go command; "" for the one on the PATH
	Flags   []string          // for every go command, such as -tags
	Env     []string          // added to this process's
	Overlay map[string]string // the text of files that go is to see, by their absolute paths
}

// Args returns the arguments that name the target to the go command.
func (t *Target) Args() []string {
	if len(t.Files) > 0 {
		return t.Files
	}
	return []string{t.Package}
}

// Go runs "go VERB FLAGS ARGS..." for the target. If it fails, the error holds its standard error.
func (t *Target) Go(ctx context.Context, verb string, args ...string) (stdout, stderr string, err error) {
	temporary, remove, err := claim(runsKind, "")
	if err != nil {
		return "", "", err
	}
	defer remove()
	return t.goIn(ctx, temporary, verb, args...)
}

// goIn is Go with all temporary files in the given folder. A go command that is interrupted leaves its own behind.
func (t *Target) goIn(ctx context.Context, temporary, verb string, args ...string) (stdout, stderr string, err error) {
	flags := slices.Clone(t.Flags)
	if len(t.Overlay) > 0 {
		list, err := t.writeOverlay(temporary)
		if err != nil {
			return "", "", err
		}
		flags = append(flags, "-overlay="+list)
	}
	env := append([]string{"GOTMPDIR=" + temporary}, t.Env...)
	return run(ctx, t.Dir, env, t.command(), slices.Concat([]string{verb}, flags, args)...)
}

func (t *Target) command() string { return cmp.Or(t.Command, "go") }

func (t *Target) writeOverlay(dir string) (list string, err error) {
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for path, text := range t.Overlay {
		file := filepath.Join(dir, fmt.Sprint(len(overlay.Replace), "-", filepath.Base(path)))
		overlay.Replace[path] = file
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			return "", err
		}
	}
	text, _ := json.Marshal(overlay) // strings always can be
	list = filepath.Join(dir, "overlay.json")
	return list, os.WriteFile(list, text, 0o600)
}

// Build writes the target's binary to the absolute path out.
func (t *Target) Build(ctx context.Context, out string, flags ...string) error {
	verb, args := t.buildCommand(out, flags...)
	_, _, err := t.Go(ctx, verb, args...)
	return err
}

func (t *Target) buildCommand(out string, flags ...string) (verb string, args []string) {
	args = slices.Concat(flags, []string{"-buildvcs=false", "-o", out}, t.Args())
	if t.Test {
		return "test", append([]string{"-c", "-vet=off"}, args...)
	}
	return "build", args
}

// GoEnv returns the values that the named variables of "go env" have for the target.
func (t *Target) GoEnv(ctx context.Context, names ...string) (values map[string]string, err error) {
	text, err := Tool(ctx, t.Dir, t.Env, t.command(), append([]string{"env", "-json"}, names...)...)
	if err != nil {
		return nil, err
	}
	return values, json.Unmarshal([]byte(text), &values)
}

// The variables that change a Go program's speed: those that the go command reads, and those that the runtime does.
var (
	buildSettings = []string{
		"GOAMD64", "GOARM64", "GO386", "GOARM", "GOPPC64", "GORISCV64",
		"GOEXPERIMENT", "GOFIPS140", "GOFLAGS", "CGO_ENABLED",
	}
	RuntimeSettings = []string{"GOGC", "GOMEMLIMIT", "GOMAXPROCS", "GODEBUG"}
)

// Settings returns the variables and flags in force that bear on the speed of the target's binary,
// as NAME=VALUE or as they were given. A nil target stands for the running program.
func (t *Target) Settings(ctx context.Context) (settings []string) {
	values := map[string]string{}
	if t != nil {
		values, _ = t.GoEnv(ctx, buildSettings...) // the build reports a failure
	} else if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			values[setting.Key] = setting.Value
		}
	}
	for _, name := range slices.Concat(buildSettings, []string{"-tags", "-gcflags", "-pgo"}) {
		if value := values[name]; value != "" && value != "off" {
			settings = append(settings, name+"="+value)
		}
	}
	for _, name := range RuntimeSettings {
		if value := os.Getenv(name); value != "" {
			settings = append(settings, name+"="+value)
		}
	}
	for _, flag := range cmp.Or(t, new(Target)).Flags {
		if !strings.HasPrefix(flag, "-mod") { // those name a temporary go.mod
			settings = append(settings, flag)
		}
	}
	return settings
}

// A Package is what "go list" says of a package; "go help list" describes the fields.
type Package struct {
	Dir, ImportPath, Name, ForTest string
	Standard, DepOnly              bool
	DefaultGODEBUG                 string
	Module                         *Module
	Error                          *struct{ Err string }

	Imports   []string
	ImportMap map[string]string

	GoFiles, CgoFiles, SFiles, SysoFiles, EmbedFiles []string
	CFiles, CXXFiles, MFiles, FFiles, HFiles         []string
	SwigFiles, SwigCXXFiles                          []string
	TestGoFiles, XTestGoFiles                        []string
}

// A Module is what "go list" says of a package's module.
type Module struct {
	Version, GoVersion string
	Main               bool
	Replace            *Module
}

// Sources returns the absolute paths of the files that are compiled into the package.
func (p *Package) Sources() []string {
	return p.Paths(p.GoFiles, p.CgoFiles, p.SFiles, p.SysoFiles,
		p.CFiles, p.CXXFiles, p.MFiles, p.FFiles, p.HFiles, p.SwigFiles, p.SwigCXXFiles)
}

// Paths returns the absolute paths of some of the package's files.
func (p *Package) Paths(lists ...[]string) []string {
	paths := slices.Concat(lists...)
	for i, name := range paths {
		if !filepath.IsAbs(name) {
			paths[i] = filepath.Join(p.Dir, name)
		}
	}
	return paths
}

// List runs "go list" with the given flags and patterns. Each package comes after those that it imports.
func (t *Target) List(ctx context.Context, args ...string) (packages []*Package, err error) {
	var fields []string // go saves the work of those that are not asked for
	for field := range reflect.TypeFor[Package]().Fields() {
		fields = append(fields, field.Name)
	}
	flags := []string{"-buildvcs=false", "-json=" + strings.Join(fields, ",")}
	list, _, err := t.Go(ctx, "list", append(flags, args...)...)
	for decoder := json.NewDecoder(strings.NewReader(list)); err == nil && decoder.More(); {
		p := new(Package)
		err = decoder.Decode(p)
		packages = append(packages, p)
	}
	return packages, err
}

// Dependencies lists the target and all the packages that go into its binary.
func (t *Target) Dependencies(ctx context.Context) ([]*Package, error) {
	return t.List(ctx, append([]string{"-deps", fmt.Sprint("-test=", t.Test)}, t.Args()...)...)
}

// Tool runs a command in dir and returns its output. If it fails, the error holds its standard error.
func Tool(ctx context.Context, dir string, env []string, name string, args ...string) (string, error) {
	stdout, _, err := run(ctx, dir, env, name, args...)
	return strings.TrimSpace(stdout), err
}

func run(ctx context.Context, dir string, env []string, name string, args ...string) (string, string, error) {
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, name, args...)
	command.Dir = dir
	command.Stdout = &stdout
	command.Stderr = &stderr
	command.Env = slices.Concat(command.Environ(), workspaceEnv(dir), env)
	command.WaitDelay = time.Second // go's own children may hold the pipes
	err := command.Run()
	if err != nil && stderr.Len() > 0 {
		err = errors.New(strings.TrimSpace(stderr.String()))
	}
	return stdout.String(), stderr.String(), cmp.Or(ctx.Err(), err)
}
