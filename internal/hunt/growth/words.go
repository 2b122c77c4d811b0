package growth

import (
	"encoding/binary"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/blocks"
	"github.com/boardbench/boardbench/internal/measure/builds"
)

// longestWord keeps out messages and documents, and lets in markers such as a PEM header.
const longestWord = 48

// A declaration is a function, or a group of constants or variables, and the literals in it.
type declaration struct {
	pkg, file   string
	first, last int // the lines of a function; both 0 for a declaration that counts as run when its package has
	words       []text
}

// isRunBy reports whether the declaration's words may matter once the block has run.
func (d *declaration) isRunBy(b blocks.Block) bool {
	return d.pkg == b.Package && (d.last == 0 || d.file == b.File && d.first <= b.Line && b.Line <= d.last)
}

// declarationsOf returns the declarations with literals in a package.
func declarationsOf(p *builds.Package) (found []declaration) {
	positions := token.NewFileSet()
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			continue // the build has the last word on the source
		}
		for _, node := range file.Decls {
			d := declaration{pkg: p.ImportPath, file: name, words: wordsOf(node)}
			if _, isFunction := node.(*ast.FuncDecl); isFunction {
				d.first, d.last = positions.Position(node.Pos()).Line, positions.Position(node.End()).Line
			}
			if len(d.words) > 0 {
				found = append(found, d)
			}
		}
	}
	return found
}

// wordsOf returns what the code in node may look for in its input.
func wordsOf(node ast.Node) (words []text) {
	var found []string
	ast.Inspect(node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ImportSpec, *ast.Field:
			return false
		case *ast.CallExpr:
			return !makesMessage(node)
		case *ast.BasicLit:
			found = append(found, spellings(node)...)
		case *ast.CaseClause: // a keyword is often known only by its constant, as in "case atom.Table"
			for _, value := range node.List {
				if constant, ok := value.(*ast.SelectorExpr); ok {
					found = append(found, strings.ToLower(constant.Sel.Name))
				}
			}
		}
		return true
	})
	slices.Sort(found)
	for _, word := range slices.Compact(found) {
		if word != "" && len(word) <= longestWord {
			words = append(words, textOf(word))
		}
	}
	return words
}

// makesMessage reports whether the literals in a call are for people to read.
func makesMessage(call *ast.CallExpr) bool {
	name := ""
	switch function := call.Fun.(type) {
	case *ast.Ident:
		name = function.Name
	case *ast.SelectorExpr:
		name = function.Sel.Name
		if pkg, ok := function.X.(*ast.Ident); ok && pkg.Name == "errors" {
			return true
		}
	}
	name = strings.ToLower(name)
	return strings.Contains(name, "error") || strings.HasPrefix(name, "fatal") || strings.HasPrefix(name, "panic")
}

// spellings returns the ways in which a literal may stand in an input.
func spellings(literal *ast.BasicLit) []string {
	value, _ := strconv.Unquote(literal.Value)
	switch literal.Kind {
	case token.STRING: // with its words, for a list of keywords or a regular expression
		isMark := func(r rune) bool { return r >= 256 || !isWordy(symbol(r)) }
		return append(strings.FieldsFunc(value, isMark), value)
	case token.CHAR:
		return []string{value}
	case token.INT:
		number, err := strconv.ParseUint(literal.Value, 0, 32)
		if err != nil || number < 2 { // 0 and 1 are in every function
			return nil
		}
		big := []byte(strings.TrimLeft(string(binary.BigEndian.AppendUint32(nil, uint32(number))), "\x00"))
		little := slices.Clone(big)
		slices.Reverse(little)
		return []string{string(big), string(little)}
	}
	return nil
}
