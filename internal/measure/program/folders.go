package program

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// Isolate gives runs that go on at once a working folder each, so that they cannot collide in a file
// that they write. The caller must call Close.
//
// Each folder stands in for the current one. It holds copies of the small files in and below the
// current folder, and links to all else, so a program still finds the files that it reads.
func (p *Program) Isolate() error { return p.useFolders("") }

// UseFile is Isolate, and makes each run find its input in the named file too.
// The user's own file of that name is never touched.
func (p *Program) UseFile(name string) error {
	name = filepath.Clean(name)
	if !filepath.IsLocal(name) || name == "." {
		return fmt.Errorf("expected a file in or below the current folder, such as input.txt, found %q", name)
	}
	return p.useFolders(name)
}

func (p *Program) useFolders(file string) error {
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here) // so that its parents are those that ".." leads to
	}
	if err != nil {
		return err
	}
	p.folders = &folders{file: file, original: here, parent: p.TempDir}
	p.command = slices.Clone(p.command)
	for i, word := range p.command {
		path := filepath.Join(here, word)
		p.folders.named = append(p.folders.named, path)
		if strings.HasPrefix(word, "..") && exists(path) {
			p.command[i] = path // for a system that refuses the links to the parents' files
		}
	}
	// A script that is run by its own name may use the files beside itself, so its copy must be the one to run.
	text, _ := readSmallFile(p.path)
	isBelowHere := filepath.IsLocal(p.command[0]) && filepath.Base(p.command[0]) != p.command[0]
	if isBelowHere && bytes.HasPrefix(text, []byte("#!")) {
		p.path = p.command[0]
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// folders are the working folders of a program. Each serves one run at a time.
// With nil folders, every run is in the current folder.
type folders struct {
	file     string   // the file of UseFile, relative to each folder, or ""
	original string   // the folder that they stand in for
	named    []string // the paths that the command's words would be
	parent   string   // where they are made, or "" for the system's temporary folder

	lock  sync.Mutex
	idle  []string
	roots []string // the temporary folders that hold them
}

func (f *folders) hasFile() bool { return f != nil && f.file != "" }

// take returns a folder for one run, with the input in the file of UseFile.
func (f *folders) take(input []byte) (dir string, release func(), err error) {
	if f == nil {
		return "", func() {}, nil
	}
	f.lock.Lock()
	if last := len(f.idle) - 1; last >= 0 {
		dir = f.idle[last]
		f.idle = f.idle[:last]
	}
	f.lock.Unlock()
	if dir == "" {
		if dir, err = f.create(); err != nil {
			return "", nil, fmt.Errorf("cannot make a working folder for the program: %w", err)
		}
	}
	if f.hasFile() {
		f.withhold(dir)
		if err := createFile(filepath.Join(dir, f.file), input, 0o666); err != nil {
			return "", nil, fmt.Errorf("cannot give the program its input in %s: %w", f.file, err)
		}
	}
	return dir, func() {
		f.lock.Lock()
		defer f.lock.Unlock()
		f.idle = append(f.idle, dir)
	}, nil
}

// withhold takes the file of UseFile out of a folder, if it is there.
func (f *folders) withhold(dir string) {
	if f.hasFile() {
		_ = os.Remove(filepath.Join(dir, f.file)) // if it stays, createFile says so
	}
}

// inUsersTerms puts the user's own folder in place of a working folder, in what a program has said.
func (f *folders) inUsersTerms(message []byte, dir string) []byte {
	if f == nil {
		return message
	}
	return bytes.ReplaceAll(message, []byte(dir), []byte(f.original))
}

// create makes a working folder. It lies as deep below a new temporary folder as the original does
// below the root, and its parents hold links to the files of the original's parents.
func (f *folders) create() (string, error) {
	root, err := os.MkdirTemp(f.parent, "boardbench-")
	if err != nil {
		return "", err
	}
	f.lock.Lock()
	f.roots = append(f.roots, root)
	f.lock.Unlock()
	if root, err = filepath.EvalSymlinks(root); err != nil { // as the program will see it
		return "", err
	}
	standIn := func(path string) string { return filepath.Join(root, path[len(filepath.VolumeName(path)):]) }
	dir := standIn(f.original)
	// The way to the file of UseFile is made of real folders, so that nothing is written through a link.
	if err := os.MkdirAll(filepath.Join(dir, filepath.Dir(f.file)), 0o777); err != nil {
		return "", err
	}
	for child := f.original; child != filepath.Dir(child); child = filepath.Dir(child) {
		parent := filepath.Dir(child)
		entries, _ := os.ReadDir(parent) // what cannot be listed has nothing to link
		for _, entry := range entries {
			path := filepath.Join(parent, entry.Name())
			_ = os.Symlink(path, standIn(path)) // fails for the child, which is there
		}
	}
	f.fill(standIn, root)
	return dir, nil
}

// The limits of what is copied into one working folder. Files that a program writes are small and
// near the top, and the current folder may be a whole home folder.
const (
	largestCopy  = 1 << 20
	mostCopied   = 16 << 20
	mostEntries  = 1000
	largestNamed = 16 << 20 // a file that the command names, or that cannot be linked
)

// fill copies the original's files, a level at a time, as far as the limits allow, and links the rest.
// Whatever can be neither copied nor linked is left out; a program that needs it will say so.
func (f *folders) fill(standIn func(path string) string, root string) {
	entriesLeft := mostEntries
	bytesLeft := int64(mostCopied)
	inputFile := filepath.Join(f.original, f.file)
	for pending := []string{f.original}; len(pending) > 0; pending = pending[1:] {
		dir := pending[0]
		entries, _ := os.ReadDir(dir) // nothing, for a folder such as the dev of dev/stdin
		holdsNamed := slices.ContainsFunc(f.named, func(path string) bool { return isIn(path, dir) })
		isWanted := holdsNamed || exists(standIn(dir))
		isBulk := len(entries) > entriesLeft || strings.HasPrefix(filepath.Base(dir), ".") || isIn(root, dir)
		if !isWanted && isBulk {
			_ = os.Symlink(dir, standIn(dir))
			continue
		}
		_ = os.Mkdir(standIn(dir), 0o777)
		entriesLeft -= len(entries)
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			info, err := entry.Info()
			switch {
			case err != nil || strings.EqualFold(path, inputFile): // some file systems ignore case
			case info.IsDir() || exists(standIn(path)): // the latter is a link on the way to the file of UseFile
				pending = append(pending, path)
			case info.Mode().IsRegular() && slices.Contains(f.named, path) && copyFile(path, standIn(path)):
			case info.Mode().IsRegular() && info.Size() <= min(largestCopy, bytesLeft) && copyFile(path, standIn(path)):
				bytesLeft -= info.Size()
			case os.Symlink(path, standIn(path)) != nil: // as on most Windows machines
				copyFile(path, standIn(path))
			}
		}
	}
}

func isIn(path, dir string) bool { return strings.HasPrefix(path, dir+string(filepath.Separator)) }

// copyFile keeps the time of the file too, by which build tools tell that they have nothing to do.
func copyFile(from, to string) (copied bool) {
	data, info := readSmallFile(from)
	if data == nil || createFile(to, data, info.Mode()) != nil {
		return false
	}
	_ = os.Chtimes(to, info.ModTime(), info.ModTime()) // the copy serves without it
	return true
}

// readSmallFile returns nil unless path is a regular file of the size of a solution.
func readSmallFile(path string) ([]byte, os.FileInfo) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestNamed {
		return nil, nil
	}
	data, _ := os.ReadFile(path) // nil if it fails
	return data, info
}

// createFile refuses a path that exists, and so never follows a link.
func createFile(path string, data []byte, mode os.FileMode) error {
	// A child that is started meanwhile would hold the file open, and a copied program could then not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func (f *folders) remove() {
	if f == nil {
		return
	}
	for _, root := range f.roots {
		_ = os.RemoveAll(root) // it removes the links, not what they lead to
	}
	f.roots = nil
	f.idle = nil
}
