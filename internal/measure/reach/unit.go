package reach

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/builds"
)

// A unit is a package that has been read. An open unit has a node for each declaration. A closed
// one, such as a package of the standard library, counts as a whole and gives only its types. It imports
// no open unit, so it can call open code only through a function value or an interface.
type unit struct {
	key     string // stands for its files and those of all that it imports
	path    string
	types   *types.Package
	imports []*unit
	open    bool

	// common stands for the part that counts for every benchmark: all of a closed unit, and of an open
	// one its variables, the order of its initializers, and its files in other languages.
	common      string
	commonFiles []string
	nodes       []*node
	startUp     []*node // what runs before any benchmark, or is kept alive by other means than a reference
	// opaque says that its references cannot all be seen, as with cgo. All of it then counts for every
	// benchmark, and so does all that it imports.
	opaque bool
	fault  error
	cuts   []cut // the parts of its test files that do not compile

	interfaceMethods map[string]bool // the names in all its interface types
	callsByName      bool            // it may call any exported method, through reflection
	readsFiles       bool            // of a closed unit: some of it may
	hasForeignCode   bool
	linkNames        []string // the targets of its go:linkname lines
	assembly         string
}

// isLocal reports whether a package is one that the user edits, as opposed to a released version of a module.
func isLocal(p *builds.Package) bool {
	if p.Module == nil {
		return !p.Standard
	}
	return cmp.Or(p.Module.Replace, p.Module).Version == ""
}

func languageVersion(p *builds.Package) string {
	if p.Module == nil {
		return ""
	}
	return p.Module.GoVersion
}

// load returns the unit of a listed package.
func (a *Analyzer) load(l *Listing, p *builds.Package) *unit {
	if u := l.units[p]; u != nil {
		return u
	}
	u := &unit{path: plainPath(p), open: isLocal(p) || a.opened[plainPath(p)] || p.ForTest == plainPath(p)}
	u.open = u.open || strings.HasSuffix(u.path, "_test") && p.ForTest != ""
	l.units[p] = u // which ends an import cycle
	content := a.contentDigest(l, p)
	keys := []string{u.path, content, languageVersion(p), l.GoVersion()}
	for _, path := range p.Imports {
		if imported := l.packages[path]; imported != nil {
			dependency := a.load(l, imported)
			u.imports = append(u.imports, dependency)
			u.open = u.open || dependency.open
			keys = append(keys, dependency.key)
		}
	}
	u.key = digest(append(keys, fmt.Sprint(u.open, p.Error != nil))...)
	if known := a.units[u.key]; known != nil {
		l.units[p] = known
		return known
	}
	a.units[u.key] = u
	u.common = digest(u.path, content, languageVersion(p))
	u.commonFiles = slices.Concat(p.GoFiles, p.CgoFiles, p.SFiles, p.CFiles)
	a.read(l, p, u)
	return u
}

// A sourceFile is a Go file that has been parsed.
type sourceFile struct {
	*ast.File
	name string // within its package's folder
	text []byte
}

func (f *sourceFile) offset(pos token.Pos) int { return min(int(pos-f.FileStart), len(f.text)) }

// read parses a package and checks its types. If the unit is open, read also makes its nodes.
func (a *Analyzer) read(l *Listing, p *builds.Package, u *unit) {
	var faults []error
	if p.Error != nil {
		faults = append(faults, errors.New(p.Error.Err))
	}
	var files []*sourceFile
	var trees []*ast.File
	u.interfaceMethods = map[string]bool{}
	mode := parser.SkipObjectResolution
	if !p.Standard { // for the go:linkname lines
		mode |= parser.ParseComments
	}
	for _, path := range p.Paths(p.GoFiles, p.CgoFiles) {
		text := l.read(path)
		tree, err := parser.ParseFile(a.fileSet, path, text, mode)
		if err != nil {
			faults = append(faults, err)
		}
		files = append(files, &sourceFile{tree, filepath.Base(path), text})
		trees = append(trees, tree)
		u.scan(tree, p)
	}
	for _, path := range p.Paths(p.SFiles, p.HFiles) {
		if !p.Standard {
			u.assembly += string(l.read(path))
		}
	}

	var typeErrors []types.Error
	config := types.Config{
		Importer:         importer{l, p},
		IgnoreFuncBodies: !u.open,
		FakeImportC:      true,
		Sizes:            types.SizesFor("gc", l.env["GOARCH"]),
		Error: func(err error) {
			if typeError, ok := errors.AsType[types.Error](err); ok {
				typeErrors = append(typeErrors, typeError)
			}
		},
	}
	info := new(types.Info)
	if u.open {
		info.Types = map[ast.Expr]types.TypeAndValue{}
		info.Defs = map[*ast.Ident]types.Object{}
		info.Uses = map[*ast.Ident]types.Object{}
		info.Instances = map[*ast.Ident]types.Instance{}
	}
	u.types, _ = config.Check(u.path, a.fileSet, trees, info) // config.Error has them all
	if p.Standard && u.path == "unsafe" {
		u.types = types.Unsafe
	}
	if !u.open {
		u.readsFiles = !p.Standard && slices.ContainsFunc(u.imports, func(imported *unit) bool {
			return imported.readsFiles || fileSystemPackages().MatchString(imported.path)
		})
		if p.Error != nil {
			u.fault = faults[0]
		}
		return
	}

	usesCgo := len(p.CgoFiles)+len(p.SwigFiles)+len(p.SwigCXXFiles) > 0
	u.hasForeignCode = len(p.Sources()) > len(p.GoFiles)
	u.opaque = usesCgo || len(p.SysoFiles)+len(faults)+len(typeErrors) > 0
	if !usesCgo { // without the C compiler, errors are to be expected
		for _, err := range typeErrors {
			faults = append(faults, err)
		}
	}
	u.fault = cmp.Or(faults...)
	u.cuts = findCuts(files, typeErrors)
	embedded := a.filesDigest(l, p.Paths(p.EmbedFiles))
	g := &grapher{Analyzer: a, unit: u, info: info, listing: l, embedded: embedded}
	u.commonFiles = slices.Concat(p.CgoFiles, p.SFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SysoFiles)
	u.common = digest(u.path, languageVersion(p), a.foreignDigest(l, p), g.graph(files))
	if usesCgo {
		u.startUp = append(u.startUp, &node{unit: u, readsFiles: true})
	}
}

// scan notes the ways in which a file may call a function without naming it in Go.
func (u *unit) scan(file *ast.File, p *builds.Package) {
	mayReflect := !p.Standard || slices.Contains(p.Imports, "reflect")
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.InterfaceType:
			for _, method := range n.Methods.List {
				for _, name := range method.Names {
					u.interfaceMethods[name.Name] = true
				}
			}
		case *ast.SelectorExpr:
			u.callsByName = u.callsByName || mayReflect && n.Sel.Name == "MethodByName"
		case *ast.CallExpr:
			selector, _ := n.Fun.(*ast.SelectorExpr)
			byIndex := selector != nil && (selector.Sel.Name == "Method" || selector.Sel.Name == "Methods")
			u.callsByName = u.callsByName || mayReflect && byIndex
		}
		return true
	})
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if names, found := strings.CutPrefix(comment.Text, "//go:linkname "); found {
				u.linkNames = append(u.linkNames, strings.Fields(names)...)
			}
		}
	}
}

// linksTo reports whether the unit may use the other's functions by their names in the linker.
func (u *unit) linksTo(other *unit) bool {
	// The linker escapes a dot in the last part of a path, so only what stands before any is compared.
	stem := other.path
	if dot := strings.LastIndex(stem, "."); dot > strings.LastIndex(stem, "/") {
		stem = stem[:dot]
	}
	isInOther := func(name string) bool {
		return strings.HasPrefix(name, stem+".") || strings.HasPrefix(name, stem+"%")
	}
	return slices.ContainsFunc(u.linkNames, isInOther) ||
		u.assembly != "" && strings.Contains(u.assembly, filepath.Base(stem)+"·")
}

// An importer gives a package the types of its imports, which have been loaded.
type importer struct {
	listing *Listing
	of      *builds.Package
}

func (i importer) Import(path string) (*types.Package, error) {
	p := i.listing.packages[cmp.Or(i.of.ImportMap[path], path)]
	u := i.listing.units[p]
	if u == nil || u.types == nil || p.Name == "" {
		return nil, errors.New("no such package")
	}
	return u.types, nil
}

// contentDigest stands for every byte that goes into a package.
func (a *Analyzer) contentDigest(l *Listing, p *builds.Package) string {
	return a.filesDigest(l, append(p.Sources(), p.Paths(p.EmbedFiles)...))
}

// foreignDigest stands for a package's assembly and C. The comments of a Go file that uses cgo are C too.
func (a *Analyzer) foreignDigest(l *Listing, p *builds.Package) string {
	return a.filesDigest(l, p.Sources()[len(p.GoFiles):])
}

// isDirective reports whether the compiler or the linker may act on a comment.
func isDirective(comment string) bool {
	return strings.HasPrefix(comment, "//go:") && !strings.HasPrefix(comment, "//go:generate")
}

// tokenDigest stands for a stretch of Go source, without its layout and its plain comments.
func tokenDigest(text []byte) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, scanner.ScanComments)
	var tokens bytes.Buffer
	for {
		_, kind, literal := s.Scan()
		switch {
		case kind == token.EOF:
			return digest(tokens.String())
		case kind == token.SEMICOLON:
			literal = "" // it is a line break, or a semicolon that was written out
		case kind == token.COMMENT && !isDirective(literal):
			continue
		}
		fmt.Fprintf(&tokens, "%d %d:%s", kind, len(literal), literal)
	}
}
