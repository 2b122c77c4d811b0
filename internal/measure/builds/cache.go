package builds

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	cacheBytes = 2 << 30
	inUseFor   = 20 * time.Minute // after which another run may remove an entry
)

// CachePath returns a path of the given kind in the user's cache, or under scratch if there is
// none to write in. The same keys give the same path, so go's own cache knows what is built there.
func CachePath(scratch, kind string, keys ...string) string {
	root, err := os.UserCacheDir()
	dir := filepath.Join(root, "boardbench", kind)
	if err != nil || os.MkdirAll(dir, 0o777) != nil || markUsed(dir) != nil {
		dir = filepath.Join(scratch, kind)
	}
	sum := sha256.Sum256([]byte(strings.Join(keys, "\x00")))
	return filepath.Join(dir, hex.EncodeToString(sum[:8]))
}

func markUsed(dir string) error {
	return cmp.Or(os.MkdirAll(dir, 0o777), os.Chtimes(dir, time.Now(), time.Now()))
}

// trimCache removes the folders in dir that were used longest ago, down to cacheBytes.
// What cannot be read or removed is left for another time.
func trimCache(dir string) {
	var folders []fs.FileInfo
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			folders = append(folders, info)
		}
	}
	slices.SortFunc(folders, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, folder := range folders {
		path := filepath.Join(dir, folder.Name())
		files, _ := os.ReadDir(path)
		for _, file := range files {
			if info, err := file.Info(); err == nil {
				total += info.Size()
			}
		}
		if total > cacheBytes && time.Since(folder.ModTime()) > inUseFor {
			_ = os.RemoveAll(path)
		}
	}
}
