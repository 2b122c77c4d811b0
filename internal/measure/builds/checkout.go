package builds

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// A Checkout is an inventory of the user's working tree, its submodules included.
// Its paths are relative to the repository's root, and written with slashes.
type Checkout struct {
	Repository
	tracked []string
	changed []string          // tracked files that differ from HEAD, or are gone
	added   []string          // files that are neither tracked nor ignored
	ignored []string          // the ignored files that a build or a benchmark may need
	heads   map[string]string // the commit that each submodule is at, and that of the whole as "."
}

// Inspect takes stock of the working tree.
func (r Repository) Inspect(ctx context.Context) (*Checkout, error) {
	c := &Checkout{Repository: r, heads: map[string]string{}}
	return c, c.inspect(ctx, ".")
}

// inspect adds the files of the repository or submodule in the given folder.
func (c *Checkout) inspect(ctx context.Context, folder string) error {
	r := Repository{Root: filepath.Join(c.Root, folder)}
	c.heads[folder] = r.lookUp(ctx, "HEAD")
	index, err := r.records(ctx, "ls-files", "-z", "--stage")
	if err != nil {
		return err
	}
	for _, record := range index {
		mode, name, _ := strings.Cut(record, "\t")
		name = path.Join(folder, name)
		if !strings.HasPrefix(mode, submoduleMode) {
			c.tracked = append(c.tracked, name)
		} else if exists(filepath.Join(c.Root, name, ".git")) {
			if err := c.inspect(ctx, name); err != nil {
				return err
			}
		}
	}
	status, err := r.records(ctx, "status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all",
		"--untracked-files=all", "--ignored=matching")
	for _, record := range status {
		name := path.Join(folder, record[len("XY "):])
		switch kind := record[:len("XY")]; {
		case (kind == "!!" || kind == "??") && c.inResultFolder(name):
		case kind == "!!":
			if c.mayBeNeeded(ctx, name) {
				c.ignored = append(c.ignored, filesUnder(c.Root, name)...)
			}
		case kind == "??":
			c.added = append(c.added, filesUnder(c.Root, name)...)
		default:
			c.changed = append(c.changed, name)
		}
	}
	return err
}

// submoduleMode is git's mode for an entry that is a commit of another repository.
const submoduleMode = "160000"

// mayBeNeeded reports whether an ignored file or folder is worth copying to another tree. All are,
// except a vendor folder, which belongs to the working tree's go.mod, and a large folder that no
// Go file names, such as node_modules.
func (c *Checkout) mayBeNeeded(ctx context.Context, name string) bool {
	const large = 16 << 20
	full := filepath.Join(c.Root, name)
	if path.Base(name) == "vendor" && exists(filepath.Join(full, "modules.txt")) {
		return false
	}
	info, err := os.Lstat(full)
	if err != nil || !info.IsDir() || InTestdata(name) || sizeOf(full, large) <= large {
		return true
	}
	// Its name, or that of a folder above it, as part of a path in a string, a go:embed line or a go.mod.
	names := strings.ReplaceAll(regexp.QuoteMeta(name), "/", "|")
	pattern := "([\"`/]|go:embed.*[ :])(" + names + ")([\"`/ ]|$)"
	_, err = c.git(ctx, "grep", "--quiet", "--untracked", "-E", pattern, "--", "*.go", "*go.mod", "*go.work")
	return err == nil
}

// InTestdata reports whether a path, written with slashes, lies in a folder named testdata.
func InTestdata(name string) bool { return slices.Contains(strings.Split(name, "/"), "testdata") }

// filesUnder returns the files and links at or below root/name, but for git's own and boardbench's results.
func filesUnder(root, name string) (files []string) {
	_ = filepath.WalkDir(filepath.Join(root, name), func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // what cannot be read cannot be needed
		case entry.IsDir() && (entry.Name() == ".git" || isResultFolder(file)):
			return fs.SkipDir
		case entry.Name() != ".git" && (entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink):
			relative, _ := filepath.Rel(root, file)
			files = append(files, filepath.ToSlash(relative))
		}
		return nil
	})
	return files
}

func (c *Checkout) inResultFolder(name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if isResultFolder(filepath.Join(c.Root, dir)) {
			return true
		}
	}
	return false
}

// isResultFolder reports whether a run has filled the folder, or is about to.
func isResultFolder(dir string) bool {
	samples, err := os.Stat(filepath.Join(dir, result.BenchFile))
	if err != nil {
		return false
	}
	entries, _ := os.ReadDir(dir)
	const mostAtFirst = 2 // the samples and .gitignore
	return exists(filepath.Join(dir, result.RunFile)) || samples.Size() == 0 && len(entries) <= mostAtFirst
}

// Within reports whether a path is the folder dir or lies below it.
func Within(dir, file string) bool {
	relative, err := filepath.Rel(dir, file)
	return err == nil && filepath.IsLocal(relative)
}

// IsSource reports whether go would compile a file of this name into a package, as opposed to its tests.
func IsSource(name string) bool {
	extensions := []string{".go", ".s", ".S", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".m", ".f", ".syso"}
	return slices.Contains(extensions, path.Ext(name)) && !strings.HasSuffix(name, "_test.go") && !InTestdata(name)
}

// Tree returns the working tree itself.
func (c *Checkout) Tree() *Tree {
	files := slices.Concat(c.tracked, c.added, c.ignored)
	files = slices.DeleteFunc(files, func(name string) bool { return !exists(filepath.Join(c.Root, name)) })
	slices.Sort(files)
	return &Tree{Root: c.Root, Files: slices.Compact(files), checkout: c, release: func() {}}
}
