package reach

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// A visitor adds the edges of a piece of syntax to a node.
type visitor struct {
	*grapher
	from    *node
	results []types.Type // of the function that it is in
	// homes gets the package of each top-level name that is used, since the same tokens
	// mean something else under other imports.
	homes *[]*types.Package
}

func (v *visitor) Visit(n ast.Node) ast.Visitor {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return v.inFunction(v.info.TypeOf(n.Name))
	case *ast.FuncLit:
		return v.inFunction(v.info.TypeOf(n))
	case *ast.Ident:
		v.use(n)
	case *ast.SelectorExpr:
		if v.info.Uses[n.Sel] == nil { // its operand's type is unknown, which is not always reported as an error
			v.unit.opaque = true
		}
	case *ast.BasicLit:
		const longestPath = 300
		if text, err := strconv.Unquote(n.Value); err == nil && n.Kind == token.STRING && len(text) < longestPath {
			v.from.literals = append(v.from.literals, text)
		}
	default:
		v.findConversions(n)
	}
	return v
}

func (v *visitor) inFunction(t types.Type) *visitor {
	inner := &visitor{grapher: v.grapher, from: v.from, homes: v.homes}
	if signature, ok := t.(*types.Signature); ok {
		inner.results = typesOf(signature.Results())
	}
	return inner
}

func typesOf(tuple *types.Tuple) (list []types.Type) {
	for variable := range tuple.Variables() {
		list = append(list, variable.Type())
	}
	return list
}

func (v *visitor) use(name *ast.Ident) {
	for argument := range v.info.Instances[name].TypeArgs.Types() {
		v.box(v.from, argument)
	}
	object := v.info.Uses[name]
	if function, ok := object.(*types.Func); ok {
		object = function.Origin()
	}
	if object == nil || object.Pkg() == nil {
		return
	}
	if used := v.nodes[object]; used != nil {
		v.from.uses = append(v.from.uses, used)
	}
	if object.Parent() == object.Pkg().Scope() {
		*v.homes = append(*v.homes, object.Pkg())
	}
	fullName := object.Pkg().Path() + "." + object.Name()
	closed := v.listing.units[v.listing.packages[object.Pkg().Path()]]
	isUnknownReader := closed != nil && closed.readsFiles
	v.from.listsFiles = v.from.listsFiles || isUnknownReader || folderReaders().MatchString(fullName)
	v.from.readsFiles = v.from.readsFiles || v.from.listsFiles || fileReaders().MatchString(fullName)
}

// findConversions handles each place in which the language converts a value to another type. A
// comparison is left out: it calls no method, and keeps no value.
func (v *visitor) findConversions(n ast.Node) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		v.assign(v.targets(n.Lhs), n.Rhs...)
		v.noteAssigned(n.Lhs)
	case *ast.ValueSpec:
		if n.Type != nil {
			v.assign(slices.Repeat([]types.Type{v.info.TypeOf(n.Type)}, len(n.Names)), n.Values...)
		}
	case *ast.ReturnStmt:
		v.assign(v.results, n.Results...)
	case *ast.CallExpr:
		v.call(n)
	case *ast.CompositeLit:
		v.literal(n)
	case *ast.SendStmt:
		v.assign(elementOf(v.underlying(n.Chan)), n.Value)
	case *ast.IndexExpr:
		switch container := v.underlying(n.X).(type) {
		case *types.Map:
			v.assign([]types.Type{container.Key()}, n.Index)
		case *types.Interface: // a type parameter
			v.assign(nil, n.Index)
		}
	case *ast.RangeStmt:
		if n.Tok == token.ASSIGN {
			v.assign(nil, n.X)
		}
	}
}

func (v *visitor) noteAssigned(places []ast.Expr) {
	for _, place := range places {
		// The first name in a place such as table[i].field is the variable.
		for n := range ast.Preorder(place) {
			if name, ok := n.(*ast.Ident); ok {
				if variable := v.nodes[v.info.Uses[name]]; variable != nil && variable.inTest() {
					v.from.assigns = append(v.from.assigns, variable)
				}
				break
			}
		}
	}
}

func (v *visitor) underlying(e ast.Expr) types.Type {
	if t := v.info.TypeOf(e); t != nil {
		return t.Underlying()
	}
	return nil
}

func elementOf(container types.Type) []types.Type {
	if container, ok := container.(interface{ Elem() types.Type }); ok {
		return []types.Type{container.Elem()}
	}
	return nil
}

// discarded stands for the type of a place that keeps nothing, such as the blank identifier.
var discarded = types.Typ[types.Bool]

func (v *visitor) targets(places []ast.Expr) (list []types.Type) {
	for _, place := range places {
		if name, ok := place.(*ast.Ident); ok && name.Name == "_" {
			list = append(list, discarded)
		} else {
			list = append(list, v.info.TypeOf(place))
		}
	}
	return list
}

// assign boxes each value whose target is an interface, or is not known.
func (v *visitor) assign(targets []types.Type, values ...ast.Expr) {
	for i, t := range v.typesOfValues(values) {
		if i >= len(targets) || targets[i] == nil || targets[i].Underlying() == types.Typ[types.Invalid] ||
			types.IsInterface(targets[i]) {
			v.box(v.from, t)
		}
	}
}

func (v *visitor) typesOfValues(values []ast.Expr) (list []types.Type) {
	for _, value := range values {
		if tuple, ok := v.info.TypeOf(value).(*types.Tuple); ok {
			list = append(list, typesOf(tuple)...)
		} else {
			list = append(list, v.info.TypeOf(value))
		}
	}
	return list
}

func (v *visitor) call(call *ast.CallExpr) {
	if function := v.info.Types[call.Fun]; function.IsType() {
		v.assign([]types.Type{function.Type}, call.Args...)
		return
	} else if v.info.Types[call].Value != nil { // such as the length of an array
		return
	}
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
		if callee := v.info.Uses[selector.Sel]; callee != nil && callee.Pkg() != nil &&
			callsNoMethodInATimedRun(callee.Pkg().Path(), callee.Name()) {
			return
		}
	}
	var parameters []types.Type
	if signature, ok := v.underlying(call.Fun).(*types.Signature); ok {
		parameters = typesOf(signature.Params())
		if last := len(parameters) - 1; signature.Variadic() && !call.Ellipsis.IsValid() {
			rest := slices.Repeat(elementOf(parameters[last]), len(v.typesOfValues(call.Args)))
			parameters = append(parameters[:last], rest...)
		}
	}
	v.assign(parameters, call.Args...)
}

// callsNoMethodInATimedRun is true of the functions that take an interface only to keep it alive,
// or to say why the benchmark gives no result.
func callsNoMethodInATimedRun(path, name string) bool {
	name = strings.TrimSuffix(name, "f")
	return path == "runtime" && name == "KeepAlive" ||
		path == "testing" && (name == "Fatal" || name == "Error" || name == "Skip")
}

func (v *visitor) literal(literal *ast.CompositeLit) {
	container := v.underlying(literal)
	if pointer, ok := container.(*types.Pointer); ok { // an element of []*T may leave out &T
		container = pointer.Elem().Underlying()
	}
	for i, element := range literal.Elts {
		var key ast.Expr
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			key = pair.Key
			element = pair.Value
		}
		target := elementOf(container)
		switch container := container.(type) {
		case *types.Struct:
			if key != nil {
				target = []types.Type{v.info.TypeOf(key)}
			} else if i < container.NumFields() {
				target = []types.Type{container.Field(i).Type()}
			}
		case *types.Map:
			v.assign([]types.Type{container.Key()}, key)
		default:
			v.assign(nil, key)
		}
		v.assign(target, element)
	}
}
