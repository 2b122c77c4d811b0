package reach

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/boardbench/boardbench/internal/measure/builds"
)

// lazyRegexp compiles a pattern at its first use, so that commands that analyze nothing start no slower.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// The functions of the standard library through which a benchmark can come by a file or the names
// in a folder, and the packages through which a dependency can.
var (
	fileReaders = lazyRegexp(`^(os\.(Open.*|ReadFile|Readlink|L?[sS]tat|Stdin)|io/ioutil\.ReadFile|` +
		`(text|html)/template\.ParseFiles|archive/zip\.OpenReader|go/parser\.ParseFile|net/http\.ServeFile|` +
		`crypto/tls\.LoadX509KeyPair|(plugin|debug/\w+)\.(Open.*|ReadFile)|syscall\.(Open.*|CreateFile|.*Syscall.*))$`)
	folderReaders = lazyRegexp(`^(os\.(Read[dD]ir.*|DirFS|CopyFS|OpenRoot|StartProcess)|io/ioutil\.ReadDir|` +
		`path/filepath\.(Glob|Walk.*)|(text|html)/template\.ParseGlob|go/parser\.ParseDir|net/http\.Dir|` +
		`(os/exec|go/build|go/importer)\..*)$`)
	fileSystemPackages = lazyRegexp(`^(os|os/exec|syscall|io/ioutil|path/filepath|go/(parser|build)|` +
		`(text|html)/template|archive/zip|plugin)$`)
)

// unread matches the files that a benchmark reads only if its code names them: prose, hidden
// files, and Go's own, which count by what they declare.
var unread = lazyRegexp(`(?i)(\.(go|md|markdown|rst|adoc)|(^|/)go\.(mod|sum|work|work\.sum)|` +
	`(^|/)(readme|licen[sc]e|copying|notice|authors|contributors|changelog|notes|todo)(\.txt)?)$|(^|/)(\.|docs?/)`)

// included matches the files that assembly or C may include or link, wherever they lie.
var included = lazyRegexp(`\.(h|hh|hpp|inc|s|S|c|cc|cpp|a|o|so|dylib|lib)$`)

// defaultProfile is the file in a main package's folder by which go optimizes it.
const defaultProfile = "default.pgo"

// data is the digests of the files that may bear on a binary, although it does not compile them.
type data struct {
	always string // they count for every benchmark
	ifRead string // they count for a benchmark that may open files
}

// findData sorts the tree's files by whether they may bear on a binary, and sets its OwnFiles.
func (a *Analyzer) findData(b *Binary, p *builds.Package, reached map[*node]bool) data {
	l := b.listing
	var byTests, byCode names
	byTests.add(strings.Split(strings.Join(a.Arguments, "="), "=")...)
	mayRead, mayList := false, false
	for n := range reached {
		mayRead = mayRead || n.readsFiles
		mayList = mayList || n.listsFiles
		if n.inTest() {
			byTests.add(n.literals...)
		} else {
			byCode.add(n.literals...)
		}
	}
	readsAll := mayList && (byTests.hasBareFolder || byCode.hasBareFolder)
	hasForeignCode := slices.ContainsFunc(b.units, func(u *unit) bool { return u.hasForeignCode })
	embeddedByCode, embeddedByTests := l.embeddedFiles(p)

	var always, ifRead []string
	for _, name := range l.tree.Files {
		file := filepath.Join(l.tree.Root, name)
		isOwnTestdata := builds.Within(filepath.Join(p.Dir, "testdata"), file)
		isSetting := file == filepath.Join(p.Dir, defaultProfile) || strings.Contains(l.env["GOFLAGS"], path.Base(name))
		namedByTests := mayRead && byTests.match(name, mayList)
		namedByCode := mayRead && byCode.match(name, mayList)
		isNamed := readsAll || namedByTests || namedByCode
		switch {
		case isOwnTestdata || isSetting || hasForeignCode && included().MatchString(name):
			always = append(always, name, l.fileDigest(name))
		case mayRead && (isNamed || builds.InTestdata(name) || !unread().MatchString(name)):
			ifRead = append(ifRead, name, l.fileDigest(name))
		}

		isTest := filepath.Dir(file) == p.Dir && strings.HasSuffix(name, "_test.go")
		isInput := namedByTests && !namedByCode && !builds.IsSource(name) && !buildFile().MatchString(name)
		isData := isOwnTestdata || embeddedByTests[file] || isInput || mayRead && builds.InTestdata(name)
		if isTest || isData && !embeddedByCode[file] {
			b.OwnFiles = append(b.OwnFiles, name)
		}
	}
	return data{digest(always...), digest(ifRead...)}
}

// buildFile matches the files that say how to build, which are never a benchmark's own data.
var buildFile = lazyRegexp(`(^|/)(go\.(mod|sum|work|work\.sum)|modules\.txt|default\.pgo|.*_test\.go)$`)

// embeddedFiles returns the paths of the files that go into any package, and of those that go into p's tests.
func (l *Listing) embeddedFiles(p *builds.Package) (byCode, byTests map[string]bool) {
	byCode, byTests = map[string]bool{}, map[string]bool{}
	for _, q := range l.packages {
		isTest := q.ForTest != "" && strings.TrimSuffix(plainPath(q), "_test") == q.ForTest
		for _, file := range q.Paths(q.EmbedFiles) {
			byCode[file] = byCode[file] || !isTest
			byTests[file] = byTests[file] || isTest && q.ForTest == p.ImportPath
		}
		for _, file := range q.Sources() { // a package may live in a folder named testdata
			byCode[file] = byCode[file] || !isTest
		}
	}
	return byCode, byTests
}

// names is what some strings in the source say about the files that it opens.
type names struct {
	parts         map[string]bool // of paths
	patterns      []string        // for a file's name
	hasBareFolder bool            // one is like "." or "../*", and may stand for any file
}

var formatVerb = lazyRegexp(`%[-+# 0-9.]*[a-zA-Z]`)

func (n *names) add(literals ...string) {
	if n.parts == nil {
		n.parts = map[string]bool{}
	}
	for _, literal := range literals {
		n.hasBareFolder = n.hasBareFolder || strings.ContainsAny(literal, ".*") && strings.Trim(literal, `./\*`) == ""
		for part := range strings.FieldsFuncSeq(literal, func(c rune) bool { return c == '/' || c == '\\' }) {
			if n.parts[part] {
				continue
			}
			n.parts[part] = true
			pattern := formatVerb().ReplaceAllString(part, "*")
			if strings.HasPrefix(pattern, ".") { // an extension, to be added to some name
				pattern = "*" + pattern
			}
			// What is left must say something, or "%d" would name every file. Of a message, only the end could.
			if blank := strings.LastIndexAny(pattern, " :"); blank >= 0 {
				pattern = "*" + path.Ext(pattern[blank:])
			}
			isPattern := strings.ContainsAny(part, "*?%") || strings.HasPrefix(part, ".")
			if isPattern && len(strings.Trim(pattern, "*?.-_")) > 1 && !slices.Contains(n.patterns, pattern) {
				n.patterns = append(n.patterns, pattern)
			}
		}
	}
}

// match reports whether a file is named: by itself, by a pattern, or, if folders are listed, by a folder above it.
func (n *names) match(name string, byFolder bool) bool {
	base := path.Base(name)
	if n.parts[base] || byFolder && slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return n.parts[part]
	}) {
		return true
	}
	return slices.ContainsFunc(n.patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, base) // a string that is no pattern matches nothing
		return matches
	})
}

// read returns a file as go sees it, or nothing if it cannot be read.
func (l *Listing) read(file string) []byte {
	if text, found := l.target.Overlay[file]; found {
		return []byte(text)
	}
	text, _ := os.ReadFile(file)
	return append([]byte{}, text...) // the parser would take nil for an order to read the file itself
}

// fileDigest stands for the content of a file that is named from the tree's root.
func (l *Listing) fileDigest(name string) string {
	file := filepath.Join(l.tree.Root, name)
	if _, known := l.files[file]; !known {
		l.files[file] = digestFile(l.tree, file)
	}
	return l.files[file]
}

// filesDigest stands for the names and contents of some files of one package.
func (a *Analyzer) filesDigest(l *Listing, files []string) string {
	var parts []string
	for _, file := range files {
		known := a.files // the toolchain and the dependencies are shared by all trees
		if builds.Within(l.tree.Root, file) {
			known = l.files
		}
		if _, isKnown := known[file]; !isKnown {
			known[file] = digestFile(l.tree, file)
		}
		parts = append(parts, filepath.Base(file), known[file])
	}
	return digest(parts...)
}

// digestFile stands for a file's content, or for where a link to a folder leads. It is "" for what cannot be read.
func digestFile(tree *builds.Tree, file string) string {
	info, err := os.Stat(file)
	if err != nil {
		return ""
	}
	if !info.Mode().IsRegular() {
		target, _ := filepath.EvalSymlinks(file)
		return "link to " + strings.TrimPrefix(target, tree.Root)
	}
	content, err := os.Open(file)
	if err != nil {
		return ""
	}
	defer func() { _ = content.Close() }()
	hash := sha256.New()
	_, _ = io.Copy(hash, content) // a part has another digest than the whole, which errs on the safe side
	return hex.EncodeToString(hash.Sum(nil))
}
