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
	if Within(t.Root, target) { // the cache, and so the copy, may itself lie in the checkout
		return target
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

// relocateReplacements calls add for each replacement whose folder relocate changes, and reports whether any did.
func relocateReplacements(list []*modfile.Replace, relocate func(string) string, add func(_, _, _, _ string) error) bool {
	changed := false
	for _, replace := range slices.Clone(list) {
		if folder := relocate(replace.New.Path); replace.New.Version == "" && folder != replace.New.Path {
			_ = add(replace.Old.Path, replace.Old.Version, folder, "") // it cannot fail
			changed = true
		}
	}
	return changed
}

// anchorModule returns the text of a go.mod for the copy, or nil if it can stay as it is.
func (t *Tree) anchorModule(text []byte, dir string) []byte {
	module, err := modfile.Parse("go.mod", text, nil)
	relocate := func(folder string) string { return t.translate(dir, folder) }
	if err != nil || !relocateReplacements(module.Replace, relocate, module.AddReplace) {
		return nil
	}
	return modfile.Format(module.Syntax)
}

// anchorWorkspace returns the text of a go.work for the copy.
func (t *Tree) anchorWorkspace(text []byte, dir string) []byte {
	return t.relocateWorkspace(text, dir, func(folder string) string { return t.translate(dir, folder) })
}

// relocateWorkspace returns the text of a go.work in dir with each folder relocated, or nil if the text
// cannot be parsed. It drops the modules that the copy lacks: a go.work that git does not track is today's.
func (t *Tree) relocateWorkspace(text []byte, dir string, relocate func(string) string) []byte {
	work, err := modfile.ParseWork("go.work", text, nil)
	if err != nil {
		return nil
	}
	relocateReplacements(work.Replace, relocate, work.AddReplace)
	for _, use := range slices.Clone(work.Use) {
		folder := use.Path
		_ = work.DropUse(folder) // it cannot fail
		if exists(filepath.Join(t.translate(dir, absolute(dir, folder)), "go.mod")) {
			work.AddNewUse(relocate(folder), "")
		}
	}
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

// copyOutsideWorkspace gives the copy its own version of a go.work that lies above the
// repository, or that GOWORK names.
func (t *Tree) copyOutsideWorkspace(ctx context.Context) error {
	here := filepath.Join(t.checkout.Root, t.checkout.Prefix)
	file, _ := Tool(ctx, here, nil, "go", "env", "GOWORK") // the build reports a missing toolchain
	if !filepath.IsAbs(file) || os.Getenv("GOWORK") == "" && Within(t.checkout.Root, file) {
		return nil
	}
	dir, _ := filepath.EvalSymlinks(filepath.Dir(file))
	if own := t.translate(dir, file); exists(own) { // the commit's own, if it has one
		file = own
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	text = t.relocateWorkspace(text, dir, func(folder string) string { return t.translate(dir, absolute(dir, folder)) })
	copied := filepath.Join(filepath.Dir(t.Root), workspaceFile)
	sums, _ := os.ReadFile(file + ".sum") // there may be none
	return cmp.Or(os.WriteFile(copied, text, 0o666), os.WriteFile(copied+".sum", sums, 0o666))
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
