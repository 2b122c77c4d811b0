// Package atomicfile writes files that are either whole or not there.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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
	KeepPermissions(partial, path) // before it holds anything that they may protect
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

// KeepPermissions gives a file the permissions of the one that it is about to
// replace, if there is one and the file system has such things.
func KeepPermissions(replacement, old string) {
	info, err := os.Stat(old)
	if err == nil && info.Mode().IsRegular() {
		_ = os.Chmod(replacement, info.Mode().Perm())
	}
}

// cause drops the name of the partial file, which means nothing to the user.
// Package os wraps every error in one that names the paths.
func cause(err error) error { return cmp.Or(errors.Unwrap(err), err) }
