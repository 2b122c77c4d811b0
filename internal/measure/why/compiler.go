package why

import (
	"bytes"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Lister runs "go list" with the given flags on the package that a program was
// built from, in the same folder and with the same build flags.
type Lister func(ctx context.Context, flags ...string) (stdout, stderr []byte, err error)

// A goPackage is what "go list" says of a package.
type goPackage struct {
	ImportPath, Dir   string
	Standard, DepOnly bool
	Module            *struct{ Path string }
}

// listPackages returns the packages that are the user's to change: all but the standard
// library, unless it is the standard library that is measured.
func listPackages(ctx context.Context, list Lister) (packages []goPackage, err error) {
	output, _, err := list(ctx, "-deps", "-json=ImportPath,Dir,Standard,DepOnly,Module")
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var pkg goPackage
		if err := decoder.Decode(&pkg); err != nil {
			return nil, err
		}
		// A package comes before its variants for tests, which share its folder.
		seen := slices.ContainsFunc(packages, func(other goPackage) bool { return other.Dir == pkg.Dir })
		if !seen && (!pkg.Standard || !pkg.DepOnly) {
			packages = append(packages, pkg)
		}
	}
	return packages, nil
}

// A messageKey is a line of a package. The compiler's paths are of no use: the go command
// replays them from its cache, where another checkout may have put them.
type messageKey struct {
	pkg, base string
	line      int
}

var (
	packageHeading  = regexp.MustCompile(`^# (\S+?)(?:_test \[.*\]| \[.*\])?$`)
	compilerMessage = regexp.MustCompile(`([^/\\]+\.go):(\d+):\d+: ` +
		`(inlining call to .*|cannot inline .*|moved to heap: .*|\S.* escapes to heap)$`)
)

// askCompiler returns what the compiler says of inlining and escapes in the given packages.
// Nothing is linked, and the go command keeps the answer in its cache.
func askCompiler(ctx context.Context, list Lister, packages []string) (map[messageKey][]string, error) {
	flags := []string{"-export"}
	for _, pkg := range packages {
		flags = append(flags, "-gcflags="+pkg+"=-m=2")
	}
	_, output, err := list(ctx, flags...)
	if err != nil {
		return nil, err
	}
	messages, pkg := map[messageKey][]string{}, ""
	for text := range strings.SplitSeq(string(output), "\n") {
		if heading := packageHeading.FindStringSubmatch(text); heading != nil {
			pkg = heading[1]
		}
		if strings.Contains(text, ": can inline ") || strings.Contains(text, ":   ") {
			continue // whole bodies and the flow of each escape: most of the output, and slow to match
		}
		found := compilerMessage.FindStringSubmatch(text)
		if found == nil {
			continue
		}
		line, _ := strconv.Atoi(found[2]) // it is all digits
		key := messageKey{pkg, found[1], line}
		if !slices.Contains(messages[key], found[3]) {
			messages[key] = append(messages[key], found[3])
		}
	}
	return messages, nil
}
