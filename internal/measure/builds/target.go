// Package builds makes the programs that are measured: from the working tree and from
// git revisions, each in several code layouts. It never writes in the user's tree.
package builds

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Target is a main package, or a package's tests, and how to build it.
type Target struct {
	Dir     string // where go runs
	Package string
	Test    bool
	Command string            // the path of the go command; "" for the one on the PATH
	Flags   []string          // for every go command, such as -tags
	Env     []string          // added to this process's
	Overlay map[string]string // the text of files that go is to see, by their absolute paths
}

// Go runs "go VERB FLAGS ARGS..." for the target. If it fails, the error holds its standard error.
func (t *Target) Go(ctx context.Context, verb string, args ...string) (stdout, stderr string, err error) {
	flags := slices.Clone(t.Flags)
	if len(t.Overlay) > 0 {
		dir, err := os.MkdirTemp("", "boardbench-overlay-")
		if err != nil {
			return "", "", err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		list, err := t.writeOverlay(dir)
		if err != nil {
			return "", "", err
		}
		flags = append(flags, "-overlay="+list)
	}
	return run(ctx, t.Dir, t.Env, cmp.Or(t.Command, "go"), slices.Concat([]string{verb}, flags, args)...)
}

func (t *Target) writeOverlay(dir string) (list string, err error) {
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for path, text := range t.Overlay {
		file := filepath.Join(dir, fmt.Sprint(len(overlay.Replace), "-", filepath.Base(path)))
		overlay.Replace[path] = file
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			return "", err
		}
	}
	text, _ := json.Marshal(overlay) // strings always can be
	list = filepath.Join(dir, "overlay.json")
	return list, os.WriteFile(list, text, 0o600)
}

// Build writes the target's binary to the absolute path out.
func (t *Target) Build(ctx context.Context, out string, flags ...string) error {
	verb := "build"
	if t.Test {
		verb, flags = "test", append([]string{"-c", "-vet=off"}, flags...)
	}
	_, _, err := t.Go(ctx, verb, slices.Concat(flags, []string{"-buildvcs=false", "-o", out, t.Package})...)
	return err
}

// Tool runs a command in dir and returns its output.
func Tool(ctx context.Context, dir string, env []string, name string, args ...string) (string, error) {
	stdout, _, err := run(ctx, dir, env, name, args...)
	return strings.TrimSpace(stdout), err
}

func run(ctx context.Context, dir string, env []string, name string, args ...string) (string, string, error) {
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, name, args...)
	command.Dir, command.Stdout, command.Stderr = dir, &stdout, &stderr
	command.Env = append(command.Environ(), env...)
	command.WaitDelay = time.Second // go's own children may hold the pipes
	err := command.Run()
	if err != nil && stderr.Len() > 0 {
		err = errors.New(strings.TrimSpace(stderr.String()))
	}
	return stdout.String(), stderr.String(), cmp.Or(ctx.Err(), err)
}
