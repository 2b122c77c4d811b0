package workspace

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/measure/builds"
)

//go:embed templates
var templates embed.FS

// A Scaffold is a working engine, with its test, for a user to start from.
type Scaffold struct {
	Dir      string
	Template string // "king" or "stack"
	Suite    string // the name of the game's function in packages enginetest and bench
	Version  string // of the running boardbench, for when its source is not at hand
}

// Name is that of the package and of the engine: the folder's, as far as Go allows.
func (e Scaffold) Name() string {
	dir, _ := filepath.Abs(e.Dir)
	name := regexp.MustCompile(`^[^a-z]+|[^a-z0-9]`).ReplaceAllString(strings.ToLower(filepath.Base(dir)), "")
	if !token.IsIdentifier(name) || name == "main" {
		return name + "engine"
	}
	return name
}

// Write writes the engine and returns the paths of its files. If the folder is in no module, it becomes one.
func (e Scaffold) Write(ctx context.Context) (paths []string, err error) {
	if _, err := builds.Tool(ctx, "", nil, "go", "version"); err != nil {
		return nil, fmt.Errorf("new needs the Go toolchain: %w", err)
	}
	entries, _ := os.ReadDir(e.Dir)
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return filepath.Ext(entry.Name()) == ".go" }) {
		return nil, fmt.Errorf("%s already holds Go files: name a new folder", e.Dir)
	}
	if err := os.MkdirAll(e.Dir, 0o777); err != nil {
		return nil, err
	}
	all := template.Must(template.ParseFS(templates, "templates/*"))
	for _, file := range [][2]string{{"engine.go", e.Template + ".tmpl"}, {"engine_test.go", "test.tmpl"}} {
		var source bytes.Buffer
		path := filepath.Join(e.Dir, file[0])
		if err := cmp.Or(all.ExecuteTemplate(&source, file[1], e), fileutil.Write(path, source.Bytes())); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	if err := e.requireBoardbench(ctx); err != nil {
		return paths, fmt.Errorf("the engine is written, but its module cannot be made to require boardbench: %w", err)
	}
	return paths, nil
}

func (e Scaffold) requireBoardbench(ctx context.Context) error {
	goMod, err := builds.Tool(ctx, e.Dir, nil, "go", "env", "GOMOD")
	if err != nil {
		return err
	}
	var commands [][]string
	if filepath.Base(goMod) != "go.mod" {
		commands = append(commands, []string{"mod", "init", "example.com/" + e.Name()})
	}
	if _, err := builds.Tool(ctx, e.Dir, nil, "go", "list", "-m", ModulePath); err != nil {
		require := []string{"mod", "edit", "-require", ModulePath + "@" + e.Version}
		source, err := OwnSource(ctx)
		if err == nil && InstalledVersion() == "" { // a checkout, which may be ahead of every release
			require = append(require[:3], ModulePath+"@v0.0.0", "-replace", ModulePath+"="+source)
		}
		commands = append(commands, require)
	}
	// This adds just what the new package needs, where "go mod tidy" might change more.
	for _, args := range append(commands, []string{"list", "-mod=mod", "-deps", "-test", "."}) {
		if _, err := builds.Tool(ctx, e.Dir, []string{"GOWORK=off"}, "go", args...); err != nil {
			return err
		}
	}
	return nil
}
