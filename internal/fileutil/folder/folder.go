// Package folder adds a set of files that belong together to a folder.
package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"github.com/boardbench/boardbench/internal/fileutil/atomicfile"
)

// patience is how long to wait for another run that is writing to the folder.
const patience = 10 * time.Second

// A File is a name and its contents.
type File struct {
	Name string
	Data []byte
}

// Add makes dir if need be and puts the files in it, in order. It first writes
// them all out of sight, so a full disk changes nothing. It then calls makeRoom,
// which may refuse or move what is there; no other run of Add comes between.
func Add(ctx context.Context, dir string, files []File, makeRoom func() error) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return cannotWrite(dir, err)
	}
	unlock, err := Lock(ctx, dir)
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
		if err := atomicfile.Write(filepath.Join(stage, file.Name), file.Data); err != nil {
			return cannotWrite(dir, errors.Unwrap(err))
		}
		atomicfile.KeepPermissions(filepath.Join(stage, file.Name), filepath.Join(dir, file.Name))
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

// CanAdd returns an error if dir cannot be made or written to. It leaves nothing behind.
func CanAdd(dir string) error {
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

// Lock waits until no other run holds the lock of the folder dir, and takes it.
func Lock(ctx context.Context, dir string) (unlock func(), err error) {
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
