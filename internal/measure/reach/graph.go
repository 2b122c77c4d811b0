package reach

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A node is a top-level declaration, and its edges lead to all that it refers to. A function is
// reached as soon as reached code names it, whether to call it or to pass it on.
//
// A method can also be called through an interface, by code that never names its type. That takes a
// conversion of some value to an interface, or a type argument. So each named type has a second node
// that stands for its being "boxed" in these ways, and whose edges lead to its methods.
type node struct {
	unit *unit
	kind nodeKind
	name string
	file string
	// digest stands for the declaration's tokens and for the packages that its names come from.
	// portableDigest leaves out the paths of the main module, which change with its major version.
	digest, portableDigest string
	isBenchmark            bool

	uses    []*node
	assigns []*node // the variables of test files that it assigns to, or to a part of
	methods []*node // of a type, or of a boxed type

	literals               []string // the strings in it that could be names of files
	readsFiles, listsFiles bool
}

type nodeKind int

const (
	otherKind    nodeKind = iota
	functionKind          // methods too
	variableKind
	shapeKind // a constant or a type
	boxedKind
)

func (n *node) inTest() bool { return strings.HasSuffix(n.file, "_test.go") }

// A walker follows edges within one binary, whose packages decide which methods of a boxed type can be called.
type walker struct {
	interfaceMethods map[string]bool
	callsByName      bool
}

func newWalker(units []*unit) walker {
	w := walker{interfaceMethods: map[string]bool{"Error": true}}
	for _, u := range units {
		maps.Copy(w.interfaceMethods, u.interfaceMethods)
		w.callsByName = w.callsByName || u.callsByName
	}
	return w
}

// from adds the roots, and all that they lead to, to reached.
func (w walker) from(roots []*node, reached map[*node]bool) {
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if reached[n] {
			continue
		}
		reached[n] = true
		queue = append(queue, n.uses...)
		if n.kind != boxedKind {
			continue
		}
		for _, method := range n.methods {
			if w.interfaceMethods[method.name] || w.callsByName && token.IsExported(method.name) {
				queue = append(queue, method)
			}
		}
	}
}

// A grapher makes the nodes of one open unit.
type grapher struct {
	*Analyzer
	unit     *unit
	info     *types.Info
	listing  *Listing
	embedded string // the digest of the files that the unit embeds

	declarations []declaration
}

// A declaration is a node with its source.
type declaration struct {
	*node
	syntax    ast.Node
	text      []byte // from the end of the declaration before, so that it holds the directives
	goVersion string
}

// graph makes the unit's nodes, and returns a digest of its variables and initializers in their order.
func (g *grapher) graph(files []*sourceFile) string {
	var common []string
	for _, file := range files {
		g.declareAll(file)
	}
	for _, d := range g.declarations {
		g.connect(d)
		function, isFunction := d.syntax.(*ast.FuncDecl)
		isInit := isFunction && function.Recv == nil && (d.name == "init" || d.name == "TestMain" && d.inTest())
		switch {
		case isInit:
			g.unit.startUp = append(g.unit.startUp, d.node)
			common = append(common, d.digest)
		case d.kind == variableKind && g.initialize(d):
			common = append(common, d.digest)
			g.unit.commonFiles = append(g.unit.commonFiles, d.file)
		}
		if slices.Contains(g.unit.linkNames, d.name) {
			g.unit.startUp = append(g.unit.startUp, &node{unit: g.unit, uses: []*node{d.node}})
		}
	}
	return digest(slices.Concat(common, g.unit.linkNames)...)
}

// declareAll makes a node, still without edges, for each declaration in a file.
func (g *grapher) declareAll(file *sourceFile) {
	start := file.offset(file.Name.End())
	declare := func(kind nodeKind, syntax ast.Node, names ...*ast.Ident) *node {
		end := max(start, file.offset(syntax.End()))
		n := &node{unit: g.unit, kind: kind, file: file.name}
		for _, name := range names {
			n.name = name.Name
			if object := g.info.Defs[name]; object != nil {
				g.nodes[object] = n
			}
		}
		g.unit.nodes = append(g.unit.nodes, n)
		g.declarations = append(g.declarations, declaration{n, syntax, file.text[start:end], file.GoVersion})
		start = end
		return n
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			n := declare(functionKind, decl, decl.Name)
			n.isBenchmark = n.inTest() && decl.Recv == nil && isBenchmarkName(n.name)
		case *ast.GenDecl:
			var constants []*ast.Ident
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					declare(shapeKind, spec, spec.Name)
				case *ast.ValueSpec:
					if decl.Tok == token.VAR {
						declare(variableKind, spec, spec.Names...)
					} else {
						constants = append(constants, spec.Names...)
					}
				}
			}
			if len(constants) > 0 { // one node, since iota makes each depend on its place in the group
				declare(shapeKind, decl, constants...)
			}
			start = max(start, file.offset(decl.End()))
		}
	}
}

// isBenchmarkName follows the rule of go test: no lower-case letter comes after "Benchmark".
func isBenchmarkName(name string) bool {
	rest, found := strings.CutPrefix(name, "Benchmark")
	next, _ := utf8.DecodeRuneInString(rest)
	return found && !unicode.IsLower(next)
}

// connect gives a declaration its edges and its digests.
func (g *grapher) connect(d declaration) {
	v := &visitor{grapher: g, from: d.node, homes: new([]*types.Package)}
	ast.Walk(v, d.syntax)
	switch syntax := d.syntax.(type) {
	case *ast.FuncDecl:
		// Assembly may use any constant, type or variable, and the functions that it names.
		if syntax.Body == nil && g.unit.assembly != "" {
			for _, other := range g.unit.nodes {
				if other.kind != functionKind || strings.Contains(g.unit.assembly, "·"+other.name) {
					d.uses = append(d.uses, other)
				}
			}
		}
	case *ast.TypeSpec:
		if named, ok := g.info.TypeOf(syntax.Name).(*types.Named); ok {
			d.methods = g.methodsOf(named)
		}
	}

	parts := []string{tokenDigest(d.text), d.goVersion}
	if strings.Contains(string(d.text), "//go:embed") {
		parts = append(parts, g.embedded)
	}
	var all, portable []string
	for _, used := range *v.homes {
		all = append(all, used.Path())
		p := g.listing.packages[used.Path()]
		if used != g.unit.types && (p == nil || p.Module == nil || !p.Module.Main) {
			portable = append(portable, used.Path())
		}
	}
	d.portableDigest = digest(slices.Concat(parts, portable)...)
	d.digest = digest(slices.Concat(parts, all, []string{g.unit.path})...)
}

// initialize adds to the unit's start-up what a variable's declaration runs, and reports whether the
// variable matters. Only calls run; a function that is merely stored waits for a use of the variable.
// Constants and types decide the variable's size, and so the garbage collector's work in every benchmark.
func (g *grapher) initialize(d declaration) (matters bool) {
	root := &node{unit: g.unit, file: d.file, portableDigest: d.portableDigest}
	v := &visitor{grapher: g, from: root, homes: new([]*types.Package)}
	spec := d.syntax.(*ast.ValueSpec)
	matters = slices.ContainsFunc(spec.Names, func(name *ast.Ident) bool { return name.Name != "_" })
	ast.Inspect(spec, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok && !g.info.Types[call.Fun].IsType() {
			matters = true
			ast.Walk(v, call)
			return false
		}
		_, isFunction := n.(*ast.FuncLit)
		return !isFunction
	})
	if !matters {
		return false // such as "var _ io.Reader = (*T)(nil)"
	}
	for _, used := range d.uses {
		if used.kind == shapeKind {
			root.uses = append(root.uses, used)
		}
	}
	g.unit.startUp = append(g.unit.startUp, root)
	return true
}

func (g *grapher) methodsOf(named *types.Named) (methods []*node) {
	for method := range named.Origin().Methods() {
		if n := g.nodes[method]; n != nil {
			methods = append(methods, n)
		}
	}
	return methods
}

// box adds edges for a value of type t that gets into an interface. Reflection leads on from there
// to the types of its fields and elements, and of what its functions and methods take and return.
func (g *grapher) box(from *node, t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		for argument := range t.TypeArgs().Types() {
			g.box(from, argument)
		}
		boxed := g.boxed[t.Obj()]
		if boxed == nil {
			boxed = &node{kind: boxedKind, methods: g.methodsOf(t)}
			g.boxed[t.Obj()] = boxed
			g.box(boxed, t.Origin().Underlying())
			for method := range t.Origin().Methods() {
				if method.Exported() && len(boxed.methods) > 0 {
					g.box(boxed, method.Type())
				}
			}
		}
		from.uses = append(from.uses, boxed)
	case *types.Struct:
		for field := range t.Fields() {
			g.box(from, field.Type())
		}
	case *types.Tuple:
		for variable := range t.Variables() {
			g.box(from, variable.Type())
		}
	case *types.Signature:
		g.box(from, t.Params())
		g.box(from, t.Results())
	case *types.Map:
		g.box(from, t.Key())
		g.box(from, t.Elem())
	case interface{ Elem() types.Type }: // a pointer, slice, array or channel
		g.box(from, t.Elem())
	}
}
