package builds

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/boardbench/boardbench/internal/fileutil"
)

// The cache has two sorts of folder. Those under "runs" and "trees" belong to one running process,
// which holds a lock on each; the system frees the lock if the process is killed, and the next run
// then removes the folder. Those under "layouts" and "source" outlast a run, within cacheBytes.
const (
	runsKind    = "runs"
	treesKind   = "trees"
	layoutsKind = "layouts"
	sourceKind  = "source"

	cacheBytes = 2 << 30
	lockFile   = ".lock"
)

// cacheRoot returns boardbench's folder in the user's cache. If there is none to write in, it
// returns one among the temporary files.
func cacheRoot() string {
	userCache, err := os.UserCacheDir()
	root := filepath.Join(userCache, "boardbench")
	if err != nil || os.MkdirAll(root, 0o777) != nil || markUsed(root) != nil {
		root = filepath.Join(os.TempDir(), fmt.Sprint("boardbench-cache-", os.Getuid()))
		_ = os.Mkdir(root, 0o700) // its first use reports a failure
	}
	// The go command reports paths with their links resolved.
	resolved, _ := filepath.EvalSymlinks(root)
	return cmp.Or(resolved, root)
}

func markUsed(path string) error { return os.Chtimes(path, time.Now(), time.Now()) }

// digest returns a short file name that stands for the keys.
func digest(keys ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(keys, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// CachePath returns a path of the given kind in the cache, or under scratch if the cache cannot be
// written. The same keys give the same path, so go's own cache knows what is built there.
func CachePath(scratch, kind string, keys ...string) string {
	dir := filepath.Join(cacheRoot(), kind)
	if os.MkdirAll(dir, 0o777) != nil {
		dir = scratch
	}
	path := filepath.Join(dir, digest(keys...))
	_ = markUsed(path) // it may not be there yet
	return path
}

// NewScratch makes a temporary folder, and returns it with the function that removes it. If the
// process is killed first, a later call removes the folder.
func NewScratch() (dir string, remove func(), err error) {
	trimCache(cacheBytes)
	return claim(runsKind, "")
}

// claim makes and locks a folder of the given kind. The folder has the given name, unless that is
// "" or a running process holds it. On the way, claim removes the folders of killed processes.
func claim(kind, name string) (dir string, release func(), err error) {
	root := cacheRoot()
	var abandoned []string
	defer func() {
		for _, path := range abandoned { // after the cache is unlocked, since it can take a while
			removeAll(path)
		}
	}()
	// The cache's own lock keeps others from seeing a folder between its making and its locking.
	unlock, err := fileutil.LockFolder(context.Background(), root)
	if err != nil {
		return "", nil, fmt.Errorf("cannot use %s: %w", root, err)
	}
	defer unlock()
	abandoned = slices.Concat(setAside(filepath.Join(root, runsKind)), setAside(filepath.Join(root, treesKind)))

	dir = filepath.Join(root, kind, name)
	if _, err := os.Stat(dir); err == nil || name == "" {
		dir = filepath.Join(root, kind, digest(rand.Text()))
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", nil, fmt.Errorf("cannot make a temporary folder: %w", err)
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	_, _ = lock.TryLock() // where a file system has no locks, setAside takes nothing either
	return dir, func() {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.Name() != lockFile {
				removeAll(filepath.Join(dir, entry.Name()))
			}
		}
		if unlock, err := fileutil.LockFolder(context.Background(), root); err == nil {
			defer unlock()
		}
		_ = lock.Close()
		removeAll(dir)
	}, nil
}

// setAside renames the folders in dir that no process holds, which frees their names, and returns their new paths.
func setAside(dir string) (abandoned []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		lock := flock.New(filepath.Join(path, lockFile))
		isFree, _ := lock.TryLock()
		_ = lock.Close()
		aside := filepath.Join(dir, digest(rand.Text()))
		if isFree && os.Rename(path, aside) == nil {
			abandoned = append(abandoned, aside)
		}
	}
	return abandoned
}

// removeAll also removes folders that were made read-only. What still remains is left for a later run.
func removeAll(path string) {
	if os.RemoveAll(path) == nil {
		return
	}
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(path)
}

// trimCache removes the lasting entries that were used longest ago, until the rest fit in limit
// bytes. No layout is spared for being in use, because a run has links of its own to its layouts.
func trimCache(limit int64) {
	type entry struct {
		path string
		used time.Time
	}
	var entries []entry
	// A run builds from the cache's own copy of the source, so a recent copy goes last.
	for kind, headStart := range map[string]time.Duration{layoutsKind: 0, sourceKind: 24 * time.Hour} {
		dir := filepath.Join(cacheRoot(), kind)
		names, _ := os.ReadDir(dir)
		for _, name := range names {
			if info, err := name.Info(); err == nil {
				entries = append(entries, entry{filepath.Join(dir, name.Name()), info.ModTime().Add(headStart)})
			}
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return b.used.Compare(a.used) })
	var total int64
	for _, e := range entries {
		if total += sizeOf(e.path, limit); total > limit {
			removeAll(e.path)
		}
	}
}

// sizeOf returns the bytes in a file or under a folder. It stops counting once they exceed enough.
func sizeOf(path string, enough int64) (size int64) {
	_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
		if size > enough {
			return fs.SkipAll
		}
		return nil
	})
	return size
}
