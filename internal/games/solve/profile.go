package solve

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	pprof "github.com/google/pprof/profile"
	"github.com/pkg/profile"

	"github.com/boardbench/boardbench/internal/ui"
)

// A Profile records this whole process, from StartProfile to Stop.
type Profile struct {
	// Path is the profile's file. It is in a new temporary folder, so it replaces nothing.
	Path string
	// Viewer is the command that shows the file, given its path.
	Viewer string

	kind    string
	running interface{ Stop() }
}

// StartProfile starts a profile of the kind cpu, mem, trace or clock. A clock profile samples
// every goroutine, so it shows waiting too. Only one profile may run at a time.
func StartProfile(kind string) (*Profile, error) {
	p := &Profile{Viewer: "go tool pprof -http localhost:", kind: kind}
	file := kind + ".pprof"
	// The library's own hook for Ctrl-C would exit with status 0.
	options := []func(*profile.Profile){profile.NoShutdownHook, profile.Quiet}
	switch kind {
	case "cpu":
		options = append(options, profile.CPUProfile)
	case "mem":
		// MemProfileAllocs alone leaves the rate at 0, which records nothing.
		options = append(options, profile.MemProfileAllocs, profile.MemProfileRate(profile.DefaultMemProfileRate))
	case "clock":
		options = append(options, profile.ClockProfile)
	case "trace":
		options = append(options, profile.TraceProfile)
		file = "trace.out"
		p.Viewer = "go tool trace"
	default:
		return nil, ui.UnknownName("profile", kind, []string{"cpu", "mem", "trace", "clock"})
	}
	// The library ends the process if it cannot make its folder, so we make the folder.
	folder, err := os.MkdirTemp("", "boardbench-profile-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a folder for the profile: %w", err)
	}
	p.Path = filepath.Join(folder, file)
	p.running = profile.Start(append(options, profile.ProfilePath(folder))...)
	return p, nil
}

// Stop writes the profile, and reports whether it holds any sample. A run of a few milliseconds
// may have none.
func (p *Profile) Stop() (hasSamples bool, err error) {
	if p.kind == "mem" {
		runtime.GC() // a memory profile lacks what was allocated since the last collection
	}
	p.running.Stop()
	hasSamples, err = p.readBack()
	if err != nil {
		return false, fmt.Errorf("cannot write the profile %s: %w", p.Path, err)
	}
	return hasSamples, nil
}

// readBack checks the file, because the library ignores errors in writing it.
func (p *Profile) readBack() (hasSamples bool, err error) {
	data, err := os.ReadFile(p.Path)
	switch {
	case err != nil:
		return false, err
	case len(data) == 0:
		return false, errors.New("the file is empty; is the disk full?")
	case p.kind == "trace":
		return true, nil
	}
	parsed, err := pprof.ParseData(data)
	return err == nil && len(parsed.Sample) > 0, err
}
