package builds

import (
	"cmp"
	"context"
	"fmt"
	"go/version"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A TestingPatch changes package testing of the user's own toolchain, since only that package can call a
// benchmark or a fuzz target. The change is a build overlay, so nothing on disk changes, and no copy of
// Go's source is part of boardbench.
type TestingPatch struct {
	OldestGo string // the first toolchain that the patch fits, such as "go1.21"
	// Added holds new files, by their paths below the folder of package testing. Each name ends in an
	// extra ".txt", which keeps the file out of boardbench's own build.
	Added fs.FS
	// Edit returns the new text of File, a file of package testing. It fails if the text is not as it expects.
	File string
	Edit func(source string) (string, error)
}

// PatchTesting makes the target build with the patch. The scratch folder stands in if the user has no cache.
func (t *Target) PatchTesting(ctx context.Context, scratch string, patch TestingPatch) error {
	root, goVersion, err := t.overlayRoot(ctx, scratch)
	if err != nil {
		return err
	}
	if version.IsValid(goVersion) && version.Compare(goVersion, patch.OldestGo) < 0 {
		return fmt.Errorf("the toolchain is %s, and this command needs %s or newer", goVersion, patch.OldestGo)
	}
	dir := filepath.Join(root, "src", "testing")
	source, err := os.ReadFile(filepath.Join(dir, patch.File))
	if err != nil {
		return err
	}
	edited, err := patch.Edit(string(source))
	if err != nil {
		return fmt.Errorf("package testing of %s is not as this boardbench knows it: %w; "+
			"install a newer boardbench, or choose another toolchain with GOTOOLCHAIN", goVersion, err)
	}
	overlay := map[string]string{filepath.Join(dir, patch.File): edited}
	maps.Copy(overlay, t.Overlay)
	t.Overlay = overlay
	return fs.WalkDir(patch.Added, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(patch.Added, name)
		overlay[filepath.Join(dir, strings.TrimSuffix(name, ".txt"))] = string(text)
		return err
	})
}

// overlayRoot returns the GOROOT under which the target's overlay can replace files of the
// standard library, and the version of that toolchain.
//
// A downloaded toolchain lies in the module cache, where go refuses overlays. The target is then
// changed to reach the same toolchain through a symbolic link.
func (t *Target) overlayRoot(ctx context.Context, scratch string) (root, goVersion string, err error) {
	text, err := Tool(ctx, t.Dir, t.Env, "go", "env", "GOROOT", "GOVERSION", "GOMODCACHE")
	if err != nil {
		return "", "", err
	}
	lines := append(strings.Split(text, "\n"), "", "")
	root, goVersion = lines[0], lines[1]
	inCache, err := filepath.Rel(lines[2], root)
	if err != nil || !filepath.IsLocal(inCache) {
		return root, goVersion, nil
	}
	link := CachePath(scratch, "toolchains", root)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(link), 0o777), os.Symlink(root, link)); err != nil && !os.IsExist(err) {
		return "", "", fmt.Errorf("cannot link to the toolchain: %w", err)
	}
	t.Command = filepath.Join(link, "bin", "go")
	t.Env = append(slices.Clip(t.Env), "GOROOT="+link, "GOTOOLCHAIN=local")
	return link, goVersion, nil
}
