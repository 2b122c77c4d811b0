package why

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/builds"
)

// list runs "go list" on the target, with its tests if it is those.
func list(ctx context.Context, target *builds.Target, flags ...string) (stdout, stderr string, err error) {
	flags = append(flags, "-buildvcs=false", fmt.Sprint("-test=", target.Test))
	return target.Go(ctx, "list", append(flags, target.Package)...)
}

// A goPackage is what "go list" says of a package.
type goPackage struct {
	ImportPath, Dir   string
	Standard, DepOnly bool
	Module            *struct{ Path string }
}

// listPackages returns the packages that are the user's to change: all but the standard
// library, unless it is the standard library that is measured. Each comes after those that it imports.
func listPackages(ctx context.Context, target *builds.Target) (packages []goPackage, err error) {
	output, _, err := list(ctx, target, "-deps", "-json=ImportPath,Dir,Standard,DepOnly,Module")
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(strings.NewReader(output)); decoder.More(); {
		var pkg goPackage
		if err := decoder.Decode(&pkg); err != nil {
			return nil, err
		}
		// A package comes before its variants for tests, which share its folder.
		pkg.ImportPath, _, _ = strings.Cut(pkg.ImportPath, " [")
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
func askCompiler(ctx context.Context, target *builds.Target, packages []string) (map[messageKey][]string, error) {
	flags := []string{"-export"}
	for _, pkg := range packages {
		flags = append(flags, "-gcflags="+pkg+"=-m=2")
	}
	_, output, err := list(ctx, target, flags...)
	if err != nil {
		return nil, err
	}
	messages, pkg := map[messageKey][]string{}, ""
	for text := range strings.SplitSeq(output, "\n") {
		heading := packageHeading.FindStringSubmatch(text)
		if heading != nil {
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
