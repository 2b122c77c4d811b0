package program

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// UseFile makes each run find its input in the named file too. The caller must call Close.
//
// The run then has a temporary folder of its own, with links to all else in the
// current one. So runs can go on at once, and the user's file of that name is never touched.
func (p *Program) UseFile(name string) error {
	name = filepath.Clean(name)
	if !filepath.IsLocal(name) || name == "." {
		return fmt.Errorf("expected a file in or below the current folder, such as input.txt, found %q", name)
	}
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	p.folders = &folders{file: name, original: here}
	p.command = slices.Clone(p.command)
	for i, word := range p.command {
		path := filepath.Join(here, word)
		p.folders.named = append(p.folders.named, path)
		if strings.HasPrefix(word, "..") && exists(path) {
			p.command[i] = path // the temporary folder has another parent
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// folders are the working folders of a program that reads a file. Each serves one run at a time.
type folders struct {
	file     string   // relative to each
	original string   // the folder that they stand in for
	named    []string // the paths that the command's words would be

	lock sync.Mutex
	idle []string
}

// take returns a folder whose file holds input. With nil folders, that is the current one.
func (f *folders) take(input []byte) (dir string, release func(), err error) {
	if f == nil {
		return "", func() {}, nil
	}
	f.lock.Lock()
	if len(f.idle) > 0 {
		dir, f.idle = f.idle[len(f.idle)-1], f.idle[:len(f.idle)-1]
	}
	f.lock.Unlock()
	if dir == "" {
		dir, err = f.create()
	}
	if err == nil {
		f.withhold(dir)
		err = createFile(filepath.Join(dir, f.file), input, 0o666)
	}
	if err != nil {
		_ = os.RemoveAll(dir) // the first error is the one to report
		return "", nil, fmt.Errorf("cannot give the program its input in %s: %w", f.file, err)
	}
	return dir, func() {
		f.lock.Lock()
		defer f.lock.Unlock()
		f.idle = append(f.idle, dir)
	}, nil
}

// withhold takes the file out of a folder, if it is there.
func (f *folders) withhold(dir string) {
	if f != nil {
		_ = os.Remove(filepath.Join(dir, f.file)) // if it stays, createFile says so
	}
}

// create makes the folders on the way to the file, each with links to all else in its original.
func (f *folders) create() (string, error) {
	dir, err := os.MkdirTemp("", "boardbench-")
	from, to := f.original, dir
	for part := range strings.SplitSeq(f.file, string(filepath.Separator)) {
		if err == nil {
			err = os.MkdirAll(to, 0o777)
		}
		if err != nil {
			break
		}
		entries, _ := os.ReadDir(from) // what cannot be listed, such as the dev of dev/stdin, has nothing to link
		for _, entry := range entries {
			// Some file systems ignore case, and nothing may be written through a link.
			if !strings.EqualFold(entry.Name(), part) {
				f.link(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()))
			}
		}
		from, to = filepath.Join(from, part), filepath.Join(to, part)
	}
	return dir, err
}

// link copies a script, which may look for the file beside its own real path, and
// any file where links are refused, as on most of Windows. If that fails too, a
// program that needs the file will say so.
func (f *folders) link(from, to string) {
	if !slices.Contains(f.named, from) && os.Symlink(from, to) == nil {
		return
	}
	data, mode := readSmallFile(from)
	if data == nil || createFile(to, data, mode) != nil {
		_ = os.Symlink(from, to)
	}
}

// readSmallFile returns nil unless path is a regular file of the size of a solution.
func readSmallFile(path string) ([]byte, os.FileMode) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > 16<<20 {
		return nil, 0
	}
	data, _ := os.ReadFile(path) // nil if it fails
	return data, info.Mode()
}

// createFile refuses a path that exists, and so never follows a link.
func createFile(path string, data []byte, mode os.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func (f *folders) remove() {
	if f != nil {
		for _, dir := range f.idle {
			_ = os.RemoveAll(dir) // it removes the links, not what they lead to
		}
		f.idle = nil
	}
}
