package result

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
)

func commit() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "unknown"
	}
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	switch {
	case settings["vcs.modified"] == "true":
		return settings["vcs.revision"] + "+changes"
	case settings["vcs.revision"] != "":
		return settings["vcs.revision"]
	case strings.HasPrefix(info.Main.Version, "v"): // installed by module path
		return info.Main.Version
	}
	return checkoutCommit()
}

// checkoutCommit asks git about the source, for "go run", which records no commit.
// Any other binary may be older than its source.
func checkoutCommit() string {
	program, _ := os.Executable()
	_, source, _, _ := runtime.Caller(0)
	dir := filepath.Dir(source)
	// Listing this file fails in the module cache, even if that lies in some repository.
	list := exec.Command("git", "-C", dir, "ls-files", "--error-unmatch", source)
	if !strings.Contains(program, "go-build") || list.Run() != nil {
		return "unknown"
	}
	describe := exec.Command("git", "-C", dir, "describe", "--always", "--abbrev=40", "--exclude=*", "--dirty=+changes")
	described, _ := describe.Output()
	return cmp.Or(strings.TrimSpace(string(described)), "unknown")
}
