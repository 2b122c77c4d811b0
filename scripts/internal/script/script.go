// Package script holds what the measuring scripts share.
package script

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
)

// ErrMissed means that the script worked and a target does not hold: exit status 1.
var ErrMissed = errors.New("not every target holds")

// Main parses the flags, calls run with a folder for temporary files, and exits.
func Main(run func(ctx context.Context, scratch string) error) {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	scratch, err := os.MkdirTemp("", "boardbench-script-")
	if err == nil {
		err = errors.Join(run(ctx, scratch), os.RemoveAll(scratch))
	}
	status := 2
	switch {
	case err == nil:
		return
	case ctx.Err() != nil:
		status, err = 130, errors.New("interrupted")
	case errors.Is(err, ErrMissed):
		status = 1
	}
	stop()
	fmt.Fprintln(os.Stderr, err)
	os.Exit(status)
}

// Run runs a command with its output to stdout, which may be nil.
func Run(ctx context.Context, stdout io.Writer, name string, args ...string) error {
	command := exec.CommandContext(ctx, name, args...)
	command.Stdout, command.Stderr = stdout, os.Stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s %q: %w", filepath.Base(name), args, err)
	}
	return nil
}

// Build builds a Go program as a release is built, and returns its path.
func Build(ctx context.Context, source, scratch, name string) (string, error) {
	if _, err := os.Stat(filepath.Join("cmd", "boardbench")); err != nil {
		return "", errors.New("run this from the root of the checkout")
	}
	_ = os.Setenv("CGO_ENABLED", "0") // the name is valid
	program := filepath.Join(scratch, name+".exe")
	return program, Run(ctx, nil, "go", "build", "-trimpath", "-buildvcs=auto", "-o", program, source)
}
