package growth

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// source returns a value as a Go expression, which is also its line in a corpus file.
func (v value) source() string {
	if v.isText() {
		return fmt.Sprintf("%s(%q)", v.typ, v.text)
	}
	return v.typ + "(" + v.text + ")"
}

// corpusFile returns an input in the format of the files in testdata/fuzz.
func (s *search) corpusFile(p pattern, n int) []byte {
	file := []byte("go test fuzz v1\n")
	for i, v := range s.seeds[p.seed] {
		if i == p.argument {
			v.text = string(p.input(n))
		}
		file = fmt.Appendln(file, v.source())
	}
	return file
}

// benchmarkText takes a name, the pattern, the target's set-up, the target, the sizes, the statements that make
// the input, and the arguments.
const benchmarkText = `// %[1]s runs the function that %[2]s fuzzes on %[3]s.
func %[1]s(b *testing.B) {
	%[4]s
	target := %[5]s
	for _, n := range []int{%[6]s} {
		var data []byte
		%[7]s
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; i < b.N; i++ {
				done := make(chan bool)
				go func() { // T.Skip ends its goroutine
					defer close(done)
					target(new(testing.T), %[8]s)
				}()
				<-done
			}
		})
	}
}
`

// benchmark returns a test file that runs the target on a pattern, or "" if the target's function cannot be told
// from its source. A benchmark cannot call FuzzXxx, so the file has a copy of the function that it passes to F.Fuzz.
func (s *search) benchmark(name string, p pattern, sizes []result.Point) string {
	setUp, fuzzed := s.dissect()
	if fuzzed == nil {
		return ""
	}
	var statements, arguments, repeats []string
	for _, statement := range setUp {
		statements = append(statements, s.print(statement))
	}
	for i, v := range s.seeds[p.seed] {
		switch {
		case i != p.argument:
			arguments = append(arguments, v.source())
		case v.typ == "string":
			arguments = append(arguments, "string(data)")
		default:
			arguments = append(arguments, "append([]byte{}, data...)") // the target may write to it
		}
	}
	for _, size := range sizes {
		repeats = append(repeats, strconv.Itoa(size.N))
	}
	function := fmt.Sprintf(benchmarkText, name, s.name, p, strings.Join(statements, "\n"), s.print(fuzzed),
		strings.Join(repeats, ", "), p.code(), strings.Join(arguments, ", "))
	function = strings.Replace(function, "{\n\t\n", "{\n", 1)
	imports := strings.Join(s.imports(p, setUp, fuzzed), "\n")
	file := fmt.Sprintf("package %s\n\nimport (\n%s\n)\n\n%s", s.file.Name, imports, function)
	formatted, err := format.Source([]byte(file))
	if err != nil {
		return file
	}
	return string(formatted)
}

func (t *target) print(node ast.Node) string {
	var text bytes.Buffer
	_ = format.Node(&text, t.pkg.positions, node) // it was parsed, so it can be printed
	return text.String()
}

// namesIn returns the identifiers that a node uses, but for those after a dot.
func namesIn(node ast.Node) map[string]bool {
	names := map[string]bool{}
	ast.Inspect(node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			maps.Copy(names, namesIn(node.X))
			return false
		case *ast.Ident:
			names[node.Name] = true
		}
		return true
	})
	return names
}

// methodCall returns the first call in node of a method of the variable f, or nil.
func methodCall(node ast.Node, f, method string) *ast.CallExpr {
	for node := range ast.Preorder(node) {
		if call, ok := node.(*ast.CallExpr); ok {
			selector, ok := call.Fun.(*ast.SelectorExpr)
			if ok && selector.Sel.Name == method && namesIn(selector.X)[f] {
				return call
			}
		}
	}
	return nil
}

// declaredBy returns the names that a statement declares in its block.
func declaredBy(statement ast.Stmt) (names []string) {
	switch statement := statement.(type) {
	case *ast.AssignStmt:
		for _, left := range statement.Lhs {
			if name, ok := left.(*ast.Ident); ok && statement.Tok == token.DEFINE {
				names = append(names, name.Name)
			}
		}
	case *ast.DeclStmt:
		for _, spec := range statement.Decl.(*ast.GenDecl).Specs {
			switch spec := spec.(type) {
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					names = append(names, name.Name)
				}
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" })
}

// dissect returns the function that the target passes to F.Fuzz, and the statements before it that it depends on.
func (t *target) dissect() (setUp []ast.Stmt, fuzzed ast.Expr) {
	names := t.function.Type.Params.List[0].Names // the build has checked the signature
	if len(names) == 0 {
		return nil, nil
	}
	f, body := names[0].Name, t.function.Body.List
	at := slices.IndexFunc(body, func(s ast.Stmt) bool { return methodCall(s, f, "Fuzz") != nil })
	if at < 0 {
		return nil, nil
	}
	fuzzed, body = methodCall(body[at], f, "Fuzz").Args[0], body[:at]
	var locals []string
	for _, statement := range body {
		locals = append(locals, declaredBy(statement)...)
	}
	needed, isKept := namesIn(fuzzed), make([]bool, len(body))
	for range body { // a statement that is kept may make any other needed
		for i, statement := range body {
			used := namesIn(statement)
			touches := slices.ContainsFunc(locals, func(name string) bool { return used[name] && needed[name] })
			if touches && methodCall(statement, f, "Add") == nil {
				isKept[i] = true
				maps.Copy(needed, used)
			}
		}
	}
	blank := ast.NewIdent("_")
	assign := func(left *ast.Ident, how token.Token, right string) {
		setUp = append(setUp, &ast.AssignStmt{Lhs: []ast.Expr{left}, Tok: how, Rhs: []ast.Expr{ast.NewIdent(right)}})
	}
	if needed[f] {
		assign(ast.NewIdent(f), token.DEFINE, "b")
		assign(blank, token.ASSIGN, f)
	}
	for i, statement := range body {
		if isKept[i] {
			setUp = append(setUp, statement)
			for _, name := range declaredBy(statement) {
				if !namesIn(fuzzed)[name] { // perhaps only the seeds used it
					assign(blank, token.ASSIGN, name)
				}
			}
		}
	}
	return setUp, fuzzed
}

// imports returns the import lines that a benchmark needs.
func (t *target) imports(p pattern, setUp []ast.Stmt, fuzzed ast.Expr) []string {
	lines := []string{`"fmt"`, `"testing"`}
	for _, pkg := range []string{"strconv", "encoding/binary"} {
		if slices.ContainsFunc(p.flat(), func(s symbol) bool {
			return s.isField() && strings.HasPrefix(s.encoding().code, path.Base(pkg))
		}) {
			lines = append(lines, strconv.Quote(pkg))
		}
	}
	used := namesIn(&ast.BlockStmt{List: append(slices.Clip(setUp), &ast.ExprStmt{X: fuzzed})})
	for _, spec := range t.file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value) // it was parsed
		name := path.Base(importPath)
		if spec.Name != nil {
			name = spec.Name.Name
		} else if listed := t.pkg.imported[importPath]; listed != nil {
			name = listed.Name
		}
		if used[name] && name != "_" || name == "." {
			lines = append(lines, t.print(spec))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}
