package builds

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/fileutil"
)

// SnapshotFile is the file in a result folder that holds the working tree as it was measured.
const SnapshotFile = "worktree.zip"

const (
	manifestName = "manifest.json"
	filesFolder  = "files/"
	// mostSnapshotBytes keeps a stray data set out of every result folder.
	mostSnapshotBytes = 64 << 20
)

// A Snapshot is a working tree, as its difference from its commits. It lies outside .git, since
// boardbench writes nothing there. It is a zip archive, so that "./..." finds no Go files in it.
type Snapshot struct {
	// Heads holds the commit that each submodule was at, and that of the whole repository as ".".
	Heads     map[string]string `json:"heads"`
	Removed   []string          `json:"removed,omitempty"`
	Generated []string          `json:"generated,omitempty"` // those of its files that git ignores
	TooLarge  bool              `json:"too_large,omitempty"` // it has no files, and cannot be used

	archive []byte
	files   *zip.Reader
}

// Snapshot records the files that differ from HEAD, the new files, and the source files that git
// ignores. It leaves out new files whose names start with a dot, such as .env: results get passed around.
func (c *Checkout) Snapshot() (*Snapshot, error) {
	isHidden := func(name string) bool { return strings.Contains("/"+name, "/.") && !InTestdata(name) }
	s := &Snapshot{Heads: c.heads}
	s.Generated = slices.DeleteFunc(slices.Clone(c.ignored), func(name string) bool {
		return !IsSource(name) || isHidden(name)
	})
	names := slices.Concat(c.changed, slices.DeleteFunc(slices.Clone(c.added), isHidden), s.Generated)
	slices.Sort(names)
	names = slices.Compact(names)
	var size int64
	for _, name := range names {
		size += sizeOf(filepath.Join(c.Root, name), mostSnapshotBytes)
	}
	if s.TooLarge = size > mostSnapshotBytes; s.TooLarge {
		names = nil
	}

	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, name := range names {
		info, err := os.Lstat(filepath.Join(c.Root, name))
		if err != nil || info.IsDir() {
			s.Removed = append(s.Removed, name)
		} else if err := addEntry(writer, c.Root, name, info); err != nil {
			return nil, err
		}
	}
	manifest, err := writer.Create(manifestName)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(json.NewEncoder(manifest).Encode(s), writer.Close()); err != nil {
		return nil, err
	}
	return decodeSnapshot(archive.Bytes())
}

func addEntry(writer *zip.Writer, root, name string, info fs.FileInfo) error {
	content, err := openEntry(filepath.Join(root, name), info)
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	header := &zip.FileHeader{Name: filesFolder + name, Method: zip.Deflate, Modified: info.ModTime()}
	header.SetMode(info.Mode())
	entry, err := writer.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(entry, content)
	}
	return err
}

func decodeSnapshot(archive []byte) (*Snapshot, error) {
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil, err
	}
	manifest, err := fs.ReadFile(files, manifestName)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{archive: archive, files: files}
	if err := json.Unmarshal(manifest, s); err != nil {
		return nil, err
	}
	for _, commit := range s.Heads {
		if strings.Trim(commit, "0123456789abcdef") != "" {
			return nil, fmt.Errorf("%q is no commit", commit)
		}
	}
	return s, nil
}

// Save writes the snapshot into a result folder.
func (s *Snapshot) Save(folder string) error {
	return fileutil.Write(filepath.Join(folder, SnapshotFile), s.archive)
}

// ReadSnapshot returns the snapshot in a result folder.
func ReadSnapshot(folder string) (*Snapshot, error) {
	file := filepath.Join(folder, SnapshotFile)
	archive, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no %s: only bench records the working tree, and only in a git checkout",
			folder, SnapshotFile)
	} else if err != nil {
		return nil, err
	}
	s, err := decodeSnapshot(archive)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", file, err)
	}
	return s, nil
}

// Commit returns what Head did when the snapshot was taken.
func (s *Snapshot) Commit() string {
	if len(s.Removed) > 0 || len(s.files.File) > len(s.Generated)+1 {
		return s.Heads["."] + Changes
	}
	return s.Heads["."]
}

// apply turns a copy of the snapshot's commits into its working tree.
func (s *Snapshot) apply(root *os.Root, withGenerated bool) error {
	if s.TooLarge {
		return fmt.Errorf("its new and changed files were over %d MB, too much to record: commit or ignore some",
			mostSnapshotBytes>>20)
	}
	for _, name := range s.Removed {
		if err := root.RemoveAll(name); err != nil {
			return err
		}
	}
	for _, file := range s.files.File {
		name, isFile := strings.CutPrefix(file.Name, filesFolder)
		if !isFile || !withGenerated && slices.Contains(s.Generated, name) {
			continue
		}
		content, err := file.Open()
		if err != nil {
			return err
		}
		if err := cmp.Or(writeEntry(root, name, file.FileInfo(), content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}
