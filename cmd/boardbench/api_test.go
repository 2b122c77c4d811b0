package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const modulePath = "github.com/boardbench/boardbench/"

// The API may grow, but every line of a release's listing must stay.
func TestReleasedAPI(t *testing.T) {
	listing := listAPI(t)
	released, err := os.ReadFile(releasedFile("api.list"))
	require.NoError(t, err)
	for line := range strings.Lines(string(released)) {
		line = strings.TrimSpace(line)
		assert.True(t, slices.Contains(listing, line), "gone or changed: %s", line)
	}
}

// listAPI returns a line for each exported name, field and method outside internal/.
func listAPI(t *testing.T) (listing []string) {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}",
		modulePath+"engines/...", modulePath+"gen/...", modulePath+"bench/...")
	output, err := list.Output()
	require.NoError(t, err)
	exportFiles := map[string]string{}
	for line := range strings.Lines(string(output)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exportFiles[path] = file
	}
	open := func(path string) (io.ReadCloser, error) { return os.Open(exportFiles[path]) }
	packages := importer.ForCompiler(token.NewFileSet(), "gc", open)
	for path := range exportFiles {
		if !strings.HasPrefix(path, modulePath) || strings.Contains(path, "/internal/") {
			continue
		}
		imported, err := packages.Import(path)
		require.NoError(t, err)
		for _, name := range imported.Scope().Names() {
			listing = append(listing, describe(imported.Scope().Lookup(name))...)
		}
	}
	slices.Sort(listing)
	return listing
}

func shortPath(p *types.Package) string { return strings.TrimPrefix(p.Path(), modulePath) }

func describe(object types.Object) []string {
	if !object.Exported() {
		return nil
	}
	line := types.ObjectString(object, shortPath)
	switch object := object.(type) {
	case *types.Const:
		return []string{line + " = " + object.Val().ExactString()}
	case *types.TypeName:
		return describeType(object)
	}
	return []string{line}
}

// describeType gives a struct's fields a line each, since a struct may gain more. An interface may not.
func describeType(name *types.TypeName) (lines []string) {
	fields, isStruct := name.Type().Underlying().(*types.Struct)
	if isStruct {
		owner := types.TypeString(name.Type(), shortPath)
		lines = append(lines, fmt.Sprintf("type %s struct", owner))
		for field := range fields.Fields() {
			if field.Exported() {
				lines = append(lines, fmt.Sprintf("type %s %s", owner, types.ObjectString(field, shortPath)))
			}
		}
	} else {
		lines = append(lines, types.ObjectString(name, shortPath))
	}
	if named, ok := name.Type().(*types.Named); ok {
		for method := range named.Methods() {
			lines = append(lines, describe(method)...)
		}
	}
	return lines
}
