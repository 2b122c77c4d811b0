package worker

import (
	"bytes"
	"context"
	"runtime"
	"runtime/pprof"
	"runtime/trace"

	"github.com/boardbench/boardbench/internal/measure/clock"
)

// profile repeats the job for the given length of time, and at least once.
func (s *server[C, R]) profile(ctx context.Context, engine Engine[C, R], r request) (reply Reply, err error) {
	runtime.GC() // of what parsing left
	var recorded bytes.Buffer
	var stop func()
	switch r.Mode {
	case Alloc:
		runtime.MemProfileRate = 1
		stop = func() {
			runtime.GC()                                     // allocations reach the profile only after a collection
			_ = pprof.Lookup("allocs").WriteTo(&recorded, 0) // a buffer takes everything
		}
	case Trace:
		stop, err = trace.Stop, trace.Start(&recorded)
	default:
		stop, err = pprof.StopCPUProfile, pprof.StartCPUProfile(&recorded)
	}
	for end := clock.Now() + r.Length; err == nil && (reply.Passes == 0 || clock.Now() < end); {
		reply.Passes += r.Job.Passes
		err = s.playPasses(ctx, engine, r.Job)
	}
	stop()
	reply.Profile = recorded.Bytes()
	return reply, err
}
