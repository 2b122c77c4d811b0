package gobench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

// A testPackage is a package with benchmarks, in one revision.
type testPackage struct {
	Dir, ImportPath           string
	TestGoFiles, XTestGoFiles []string
	Error                     *struct{ Err string }

	key     string // the same in every revision, even if the module was renamed
	program *builds.Program
}

// listPackages returns the packages with benchmarks that the patterns name. An older revision may lack some.
func (s *session) listPackages(ctx context.Context, r rounds.Revision) (packages []*testPackage, err error) {
	isWork := r.Commit == ""
	for _, pattern := range s.options.Packages {
		dir, rest := splitPattern(r.Dir, pattern)
		if _, err := os.Stat(dir); err != nil {
			if isWork {
				return nil, fmt.Errorf("no such package: %s", pattern)
			}
			continue
		}
		const fields = "-json=Dir,ImportPath,TestGoFiles,XTestGoFiles,Error"
		list, _, err := s.target(dir).Go(ctx, "list", "-e", fields, "--", rest)
		if err != nil {
			return nil, fmt.Errorf("cannot list %s: %w", pattern, err)
		}
		for decoder := json.NewDecoder(strings.NewReader(list)); decoder.More(); {
			p := new(testPackage)
			if err := decoder.Decode(p); err != nil {
				return nil, err
			}
			p.key = p.ImportPath
			inside, err := filepath.Rel(r.Root, p.Dir)
			if err == nil && filepath.IsLocal(inside) {
				p.key = inside
			}
			isListed := slices.ContainsFunc(packages, func(other *testPackage) bool { return other.key == p.key })
			switch {
			case p.testsMention("func Benchmark") && !isListed: // this saves building the tests of the others
				packages = append(packages, p) // building it names its faults
			case p.Error != nil && isWork:
				return nil, fmt.Errorf("no such package: %s: %s", pattern, p.Error.Err)
			}
		}
	}
	return packages, nil
}

// splitPattern moves the folders that a path pattern starts with into dir, so that a module in a subfolder is found.
func splitPattern(dir, pattern string) (string, string) {
	if filepath.IsAbs(pattern) {
		here, _ := os.Getwd()
		relative, _ := filepath.Rel(here, pattern)
		pattern = "./" + relative
	}
	if !strings.HasPrefix(pattern, ".") {
		return dir, pattern
	}
	parts := strings.Split(filepath.ToSlash(pattern), "/")
	for len(parts) > 0 && !strings.Contains(parts[0], "...") {
		dir, parts = filepath.Join(dir, parts[0]), parts[1:]
	}
	return dir, strings.Join(append([]string{"."}, parts...), "/")
}

func (p *testPackage) testsMention(text string) bool {
	return slices.ContainsFunc(slices.Concat(p.TestGoFiles, p.XTestGoFiles), func(file string) bool {
		source, _ := os.ReadFile(filepath.Join(p.Dir, file))
		return bytes.Contains(source, []byte(text))
	})
}
