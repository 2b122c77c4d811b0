// Package fileutil writes files, and sets of files that belong together, so that a crash or
// a full disk never leaves a part of one.
package fileutil

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// Write replaces the file at path with data. If it fails, or the process is
// killed, whatever path held before is still there. A file that is replaced keeps its permissions.
func Write(path string, data []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if err == nil {
		path = target
	}
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = os.WriteFile(path, data, 0o666) // a device or a pipe must not be renamed over
	} else {
		err = replace(path, data)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cause(err))
	}
	return nil
}

func replace(path string, data []byte) error {
	partial := filepath.Join(filepath.Dir(path), ".partial-"+rand.Text())
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	keepPermissions(partial, path) // before it holds anything that they may protect
	_, err = file.Write(data)
	err = cmp.Or(err, file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial) // the first error is the one to report
	}
	return err
}

// keepPermissions gives a file the permissions of the one that it is about to
// replace, if there is one and the file system has such things.
func keepPermissions(replacement, old string) {
	info, err := os.Stat(old)
	if err == nil && info.Mode().IsRegular() {
		_ = os.Chmod(replacement, info.Mode().Perm())
	}
}

// cause drops the name of the partial file, which means nothing to the user.
// Package os wraps every error in one that names the paths.
func cause(err error) error { return cmp.Or(errors.Unwrap(err), err) }

// patience is how long to wait for another run that is writing to the folder.
const patience = 10 * time.Second

// A File is a name and its contents.
type File struct {
	Name string
	Data []byte
}

// AddFiles makes dir if need be and puts the files in it, in order. It first writes
// them all out of sight, so a full disk changes nothing. It then calls makeRoom,
// which may refuse or move what is there; no other run of AddFiles comes between.
func AddFiles(ctx context.Context, dir string, files []File, makeRoom func() error) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return cannotWrite(dir, err)
	}
	unlock, err := LockFolder(ctx, dir)
	if err != nil {
		return cannotWrite(dir, err)
	}
	defer unlock()
	stage, err := os.MkdirTemp(dir, ".partial-")
	if err != nil {
		return cannotWrite(dir, err)
	}
	defer func() { _ = os.RemoveAll(stage) }() // it is empty unless there is another error to report
	for _, file := range files {
		if err := Write(filepath.Join(stage, file.Name), file.Data); err != nil {
			return cannotWrite(dir, errors.Unwrap(err))
		}
		keepPermissions(filepath.Join(stage, file.Name), filepath.Join(dir, file.Name))
	}
	if err := makeRoom(); err != nil {
		return err
	}
	for _, file := range files {
		if err := os.Rename(filepath.Join(stage, file.Name), filepath.Join(dir, file.Name)); err != nil {
			return cannotWrite(dir, err)
		}
	}
	return nil
}

// CanAddFiles returns an error if dir cannot be made or written to. It leaves nothing behind.
func CanAddFiles(dir string) error {
	for nearest := dir; ; nearest = filepath.Dir(nearest) {
		stage, err := os.MkdirTemp(nearest, ".partial-")
		if err == nil {
			return os.Remove(stage)
		}
		if !errors.Is(err, fs.ErrNotExist) || nearest == filepath.Dir(nearest) {
			return cannotWrite(dir, err)
		}
	}
}

func cannotWrite(dir string, err error) error {
	pathErr, ok := errors.AsType[*fs.PathError](err)
	if ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write to the folder %s: %w", dir, err)
}

// LockFolder waits until no other run holds the lock of the folder dir, and takes it.
func LockFolder(ctx context.Context, dir string) (unlock func(), err error) {
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" {
		lock = flock.New(filepath.Join(dir, ".lock")) // a folder itself cannot be locked there
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// Some network file systems have no such locks; any error but a long wait means that.
	_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, errors.New("another run is using it")
	case errors.Is(err, context.Canceled):
		return nil, err
	}
	return func() { _ = lock.Close() }, nil // exiting would free it too
}
