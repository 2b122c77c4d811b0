package compare

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/builds"
)

// ModulePath is boardbench's own.
const ModulePath = "github.com/boardbench/boardbench"

// OwnSource returns the folder that holds the source of the running program: the checkout in which it
// was built, the one that it is run in, or the module cache's copy of its version.
func OwnSource(ctx context.Context) (string, error) {
	if _, err := builds.Tool(ctx, os.TempDir(), nil, "go", "version"); err != nil {
		return "", errors.New("there is no Go toolchain")
	}
	_, file, _, _ := runtime.Caller(0)
	if _, err := os.Stat(file); err == nil && filepath.IsAbs(file) {
		return filepath.Join(filepath.Dir(file), "..", ".."), nil
	}
	offline := []string{"GOPROXY=off"}
	dir, _ := builds.Tool(ctx, "", offline, "go", "list", "-m", "-f", "{{if .Main}}{{.Dir}}{{end}}", ModulePath)
	if version := InstalledVersion(); dir == "" && version != "" {
		dir, _ = builds.Tool(ctx, os.TempDir(), offline, "go", "list", "-m", "-f", "{{.Dir}}", ModulePath+"@"+version)
	}
	if dir == "" {
		return "", errors.New("boardbench's source is not on this machine")
	}
	return dir, nil
}

// InstalledVersion returns the version that "go install" fetched, or "" for a program built in a checkout.
func InstalledVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Sum == "" {
		return ""
	}
	return info.Main.Version
}

// A Workspace is where programs that hold the engines are built.
type Workspace struct {
	Target   builds.Target // of the worker
	Root     string        // of the module
	Packages []EnginePackage
}

// An EnginePackage is a value of --package.
type EnginePackage struct{ ImportPath, Name string }

// OwnWorkspace returns the workspace of boardbench's source in dir.
func OwnWorkspace(ctx context.Context, dir, scratch string) (*Workspace, error) {
	moduleCache, _ := builds.Tool(ctx, dir, nil, "go", "env", "GOMODCACHE")
	if moduleCache != "" && strings.HasPrefix(dir, moduleCache) { // where go allows no overlay
		copied := filepath.Join(scratch, "source")
		if err := os.CopyFS(copied, os.DirFS(dir)); err != nil {
			return nil, err
		}
		dir = builds.CachePath(scratch, "source", dir)
		if os.Rename(copied, dir) != nil {
			if _, err := os.Stat(dir); err != nil { // not an earlier run's copy, but another disk
				dir = copied
			}
		}
	}
	w := &Workspace{Root: dir, Target: likeThisProgram(dir)}
	w.Target.Env, w.Target.Package = append(w.Target.Env, "GOWORK=off"), "./internal/compare/workermain"
	if _, err := os.Stat(filepath.Join(dir, w.Target.Package)); err != nil {
		w.Target.Package = "./cmd/boardbench" // as in the first release
	}
	return w, nil
}

// likeThisProgram returns a target with the running program's build tags and instruction set.
func likeThisProgram(dir string) builds.Target {
	target := builds.Target{Dir: dir}
	info, _ := debug.ReadBuildInfo()
	for _, setting := range cmp.Or(info, new(debug.BuildInfo)).Settings {
		switch setting.Key {
		case "-tags":
			target.Flags = append(target.Flags, "-tags="+setting.Value)
		case "GOOS", "GOARCH", "GOAMD64", "GOARM64":
			target.Env = append(target.Env, setting.Key+"="+setting.Value)
		}
	}
	return target
}
