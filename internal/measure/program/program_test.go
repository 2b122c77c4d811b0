package program

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSplit(t *testing.T) {
	for _, test := range []struct {
		goos, command string
		want          []string
	}{
		{"linux", `./run.sh 'a b' "O'Neil" c\ d $HOME`, []string{"./run.sh", "a b", "O'Neil", "c d", "$HOME"}},
		{"windows", `C:\Users\O'Neil\a.exe it's`, []string{`C:\Users\O'Neil\a.exe`, "it's"}},
		{"windows", `py "C:\O'Neil's files\a.py" "D:\" ""`, []string{"py", `C:\O'Neil's files\a.py`, `D:\`, ""}},
		{"windows", "  ./run.bat\t/fast a/b ", []string{`.\run.bat`, "/fast", "a/b"}},
		{"windows", `\\server\share\a.exe --in="a b"`, []string{`\\server\share\a.exe`, "--in=a b"}},
		{"windows", " ", nil},
	} {
		got, err := Split(test.goos, test.command)
		require.NoError(t, err, test.command)
		assert.Equal(t, test.want, got)
	}
	for _, goos := range []string{"linux", "windows"} {
		_, err := Split(goos, `"open`)
		assert.ErrorContains(t, err, "double", goos)
	}
}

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
