package main

import (
	"encoding/json"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// releasedFile names a file that the release fc071ae wrote. Those files never change.
func releasedFile(name string) string { return filepath.Join("testdata", "fc071ae", name) }

func TestReleasedFolderOpensWhole(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "run")
	require.NoError(t, os.CopyFS(dir, os.DirFS(releasedFile("folder"))))
	require.NoError(t, os.Remove(filepath.Join(dir, "summary.json")))

	output, err := exec.CommandContext(t.Context(), "boardbench", "report", dir).CombinedOutput()
	require.NoError(t, err, "%s", output)

	want, err := os.ReadFile(releasedFile("folder/summary.json"))
	require.NoError(t, err)
	got, err := os.ReadFile(filepath.Join(dir, "summary.json"))
	require.NoError(t, err)
	assertHolds(t, "summary", got, want)
	assert.FileExists(t, filepath.Join(dir, "profiles", "king-random-table.html"))
	page, err := os.ReadFile(filepath.Join(dir, "report.html"))
	require.NoError(t, err)
	assert.Contains(t, string(page), "table.go:", "the profile's hot lines")
}

// assertHolds asserts that the JSON value got has all that want has. Its objects may have more fields.
func assertHolds(t *testing.T, path string, got, want json.RawMessage) {
	t.Helper()
	switch strings.TrimSpace(string(want))[0] {
	case '{':
		var gotFields, wantFields map[string]json.RawMessage
		require.NoError(t, json.Unmarshal(want, &wantFields))
		require.NoError(t, json.Unmarshal(got, &gotFields), path)
		for name, value := range wantFields {
			assertHolds(t, path+"."+name, gotFields[name], value)
		}
	case '[':
		var gotItems, wantItems []json.RawMessage
		require.NoError(t, json.Unmarshal(want, &wantItems))
		require.NoError(t, json.Unmarshal(got, &gotItems), path)
		require.Len(t, gotItems, len(wantItems), path)
		for i := range wantItems {
			assertHolds(t, path+"[]", gotItems[i], wantItems[i])
		}
	default:
		if string(got) != string(want) {
			// Other processors round the last digits of a ratio differently.
			var gotNumber, wantNumber float64
			require.NoError(t, json.Unmarshal(want, &wantNumber), "%s is %s, not %s", path, got, want)
			require.NoError(t, json.Unmarshal(got, &gotNumber), path)
			assert.InEpsilon(t, wantNumber, gotNumber, 1e-9, path)
		}
	}
}

const modulePath = "github.com/boardbench/boardbench/"

// The listing holds the names that the manual has shown, or that the engines of "boardbench new" use. Those
// must stay as they are. Any other name may change.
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
