package builds

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// anchor makes the paths in a copy mean what they would in the checkout. A relative path that
// leaves the repository must still find its folder, and an absolute path into the repository must
// lead into the copy. Such paths stand in links, go.mod, go.work and vendor/modules.txt.
func (t *Tree) anchor(ctx context.Context, root *os.Root) error {
	for _, name := range t.Files {
		if err := t.anchorLink(root, name); err != nil {
			return err
		}
		var rewrite func(text []byte, dir string) []byte
		dir := path.Dir(name)
		switch {
		case InTestdata(name):
			continue
		case path.Base(name) == "go.mod":
			rewrite = t.anchorModule
		case path.Base(name) == "go.work":
			rewrite = t.anchorWorkspace
		case strings.HasSuffix("/"+name, "/vendor/modules.txt"):
			rewrite = t.anchorVendorList
			dir = path.Dir(dir)
		default:
			continue
		}
		text, err := root.ReadFile(name)
		if err != nil {
			continue // go says what is wrong, if it needs the file
		}
		if anchored := rewrite(text, filepath.Join(t.checkout.Root, dir)); anchored != nil {
			if err := root.WriteFile(name, anchored, 0o666); err != nil {
				return err
			}
		}
	}
	return t.copyOutsideWorkspace(ctx)
}

// translate returns what a path that is written in the folder dir of the checkout must be in the copy.
func (t *Tree) translate(dir, written string) string {
	target := written
	if !filepath.IsAbs(written) {
		target = filepath.Join(dir, written)
		inRepository, _ := filepath.Rel(t.checkout.Root, dir)
		if filepath.IsLocal(filepath.Join(inRepository, written)) && filepath.IsLocal(inRepository) {
			return written
		}
	}
	resolved, _ := filepath.EvalSymlinks(target)
	for _, spelling := range []string{target, resolved} {
		if inside, err := filepath.Rel(t.checkout.Root, spelling); err == nil && filepath.IsLocal(inside) {
			return filepath.Join(t.Root, inside)
		}
	}
	return target
}

func (t *Tree) anchorLink(root *os.Root, name string) error {
	written, err := root.Readlink(name)
	if err != nil {
		return nil // it is no link
	}
	target := t.translate(filepath.Join(t.checkout.Root, path.Dir(name)), written)
	if target == written {
		return nil
	}
	return cmp.Or(root.Remove(name), root.Symlink(target, name))
}

// anchorReplacements calls add for each replacement whose folder must be rewritten, and reports whether it found any.
func (t *Tree) anchorReplacements(list []*modfile.Replace, dir string, add func(_, _, _, _ string) error) (found bool) {
	for _, replace := range slices.Clone(list) {
		folder := t.translate(dir, replace.New.Path)
		if replace.New.Version == "" && folder != replace.New.Path {
			_ = add(replace.Old.Path, replace.Old.Version, folder, "") // it cannot fail
			found = true
		}
	}
	return found
}

// anchorModule returns the text of a go.mod for the copy, or nil if it can stay as it is.
func (t *Tree) anchorModule(text []byte, dir string) []byte {
	module, err := modfile.Parse("go.mod", text, nil)
	if err != nil || !t.anchorReplacements(module.Replace, dir, module.AddReplace) {
		return nil
	}
	return modfile.Format(module.Syntax)
}

// anchorWorkspace returns the text of a go.work for the copy, without the modules that the copy lacks.
func (t *Tree) anchorWorkspace(text []byte, dir string) []byte {
	work, err := modfile.ParseWork("go.work", text, nil)
	if err != nil {
		return nil
	}
	t.anchorReplacements(work.Replace, dir, work.AddReplace)
	var used []*modfile.Use
	for _, use := range work.Use {
		if exists(filepath.Join(t.translate(dir, absolute(dir, use.Path)), "go.mod")) {
			used = append(used, &modfile.Use{Path: t.translate(dir, use.Path)})
		}
	}
	work.SetUse(used)
	work.Cleanup()
	return modfile.Format(work.Syntax)
}

func absolute(dir, file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(dir, file)
}

// anchorVendorList keeps the replacements in vendor/modules.txt equal to those in go.mod, as go demands.
func (t *Tree) anchorVendorList(text []byte, dir string) []byte {
	lines := strings.Split(string(text), "\n")
	for i, line := range lines {
		module, folder, _ := strings.Cut(strings.TrimSuffix(line, "\r"), " => ")
		if modfile.IsDirectoryPath(folder) {
			lines[i] = module + " => " + t.translate(dir, folder)
		}
	}
	return []byte(strings.Join(lines, "\n"))
}

// workspaceFile lies beside a copy whose go.work the go command would not find by itself.
const workspaceFile = "boardbench.work"

// copyOutsideWorkspace gives the copy its own version of a go.work that lies above the repository, or that GOWORK names.
func (t *Tree) copyOutsideWorkspace(ctx context.Context) error {
	here := filepath.Join(t.checkout.Root, t.checkout.Prefix)
	file, _ := Tool(ctx, here, nil, "go", "env", "GOWORK") // the build reports a missing toolchain
	if !filepath.IsAbs(file) || os.Getenv("GOWORK") == "" && Within(t.checkout.Root, file) {
		return nil
	}
	dir, _ := filepath.EvalSymlinks(filepath.Dir(file))
	own := t.translate(dir, file)
	if !exists(own) { // the commit lacks it
		own = file
	}
	if own != file && filepath.Base(own) == "go.work" {
		return t.writeWorkspace(own, filepath.Dir(own)) // it is anchored already
	}
	return t.writeWorkspace(own, dir)
}

// writeWorkspace writes workspaceFile from a go.work whose relative paths start at dir.
func (t *Tree) writeWorkspace(file, dir string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	work, err := modfile.ParseWork(file, text, nil)
	if err != nil {
		return err
	}
	var used []*modfile.Use
	for _, use := range work.Use {
		used = append(used, &modfile.Use{Path: absolute(dir, use.Path)})
	}
	work.SetUse(used)
	for _, replace := range slices.Clone(work.Replace) {
		if replace.New.Version == "" {
			_ = work.AddReplace(replace.Old.Path, replace.Old.Version, absolute(dir, replace.New.Path), "")
		}
	}
	work.Cleanup()
	copied := filepath.Join(filepath.Dir(t.Root), workspaceFile)
	sums, _ := os.ReadFile(file + ".sum") // there may be none
	return cmp.Or(
		os.WriteFile(copied, t.anchorWorkspace(modfile.Format(work.Syntax), dir), 0o666),
		os.WriteFile(copied+".sum", sums, 0o666))
}

// workspaceEnv returns the setting of GOWORK for a command that runs in dir, if dir is in a copy that needs one.
func workspaceEnv(dir string) []string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if file := filepath.Join(dir, workspaceFile); exists(file) {
			return []string{"GOWORK=" + file}
		}
	}
	return nil
}
