package reach

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/builds"
)

// A cut takes an error out of a test file, by replacing the bytes from start to end.
type cut struct {
	file       string
	start, end int
	with       string
}

// findCuts returns a cut for each declaration and import in a test file that holds one of the errors.
func findCuts(files []*sourceFile, errors []types.Error) (cuts []cut) {
	for _, file := range files {
		if !strings.HasSuffix(file.name, "_test.go") {
			continue
		}
		errorIn := func(syntax ast.Node) (types.Error, bool) {
			i := slices.IndexFunc(errors, func(err types.Error) bool {
				return syntax.Pos() <= err.Pos && err.Pos < syntax.End()
			})
			if i < 0 {
				return types.Error{}, false
			}
			return errors[i], true
		}
		for _, part := range removableParts(file.File) {
			err, found := errorIn(part)
			if !found {
				continue
			}
			c := cut{file: file.name, start: file.offset(part.Pos()), end: file.offset(part.End())}
			// An import that is merely unused stays, so that its initializers still run.
			if spec, ok := part.(*ast.ImportSpec); ok && err.Soft {
				c.with = "_ " + spec.Path.Value
			}
			cuts = append(cuts, c)
		}
	}
	return cuts
}

// removableParts returns the smallest pieces of a file that can go without changing what the others mean.
func removableParts(file *ast.File) (parts []ast.Node) {
	for _, decl := range file.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok || group.Tok == token.CONST || !group.Lparen.IsValid() && group.Tok != token.IMPORT {
			parts = append(parts, decl)
			continue
		}
		for _, spec := range group.Specs {
			parts = append(parts, spec)
		}
	}
	return parts
}

// Prune removes from the binary's test files the declarations and imports that do not compile,
// and reports whether there were any. Those that used them then fail in turn, so the package must be
// examined again. All other lines keep their numbers. The tree must be a copy.
func (b *Binary) Prune() (pruned bool, err error) {
	for _, u := range b.units {
		for _, c := range slices.Backward(u.cuts) {
			file := filepath.Join(b.folders[u], c.file)
			if !builds.Within(b.listing.tree.Root, file) {
				continue
			}
			text, err := os.ReadFile(file)
			if err != nil {
				return false, err
			}
			with := c.with + strings.Repeat("\n", bytes.Count(text[c.start:c.end], []byte("\n")))
			if with == "" && bytes.HasSuffix(bytes.TrimSpace(text[:c.start]), []byte("import")) {
				with = "()" // the keyword cannot stand alone
			}
			// A new file, in case the old one is a link or is read-only.
			text = slices.Concat(text[:c.start], []byte(with), text[c.end:])
			if err := cmp.Or(os.Remove(file), os.WriteFile(file, text, 0o666)); err != nil {
				return false, err
			}
			pruned = true
		}
	}
	return pruned, nil
}
