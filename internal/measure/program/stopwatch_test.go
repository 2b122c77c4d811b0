package program

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestSuspendedTimeIsNotCharged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var skipped atomic.Int64
		var expired atomic.Bool
		start := time.Now()
		now := func() time.Duration { return time.Since(start) + time.Duration(skipped.Load()) }
		watch := startStopwatch(now, 0, time.Second, func() { expired.Store(true) })

		time.Sleep(500 * time.Millisecond)
		skipped.Store(int64(time.Hour))
		time.Sleep(400 * time.Millisecond)
		assert.False(t, expired.Load())
		time.Sleep(200 * time.Millisecond)
		assert.True(t, expired.Load())

		time.Sleep(time.Minute) // in killing the program
		times, timedOut := watch.stop()
		assert.True(t, timedOut)
		assert.Equal(t, Times{Wall: time.Second, suspended: true}, times)
	})
}
