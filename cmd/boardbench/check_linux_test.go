package main

import (
	"bytes"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// startCheck checks a shell script that writes a process id to the file "pid", and waits for that.
func startCheck(t *testing.T, script string, flags ...string) (check *exec.Cmd, output *bytes.Buffer, pid int) {
	t.Helper()
	dir := t.TempDir()
	args := append([]string{"check", "king", "--jobs", "1", "--time", "0s"}, flags...)
	check = exec.CommandContext(t.Context(), "boardbench", append(args, "--", "sh", "-c", script)...)
	output = new(bytes.Buffer)
	check.Dir, check.Env, check.Stdout = dir, append(os.Environ(), "TMPDIR="+dir), output
	require.NoError(t, check.Start())
	require.Eventually(t, func() bool {
		text, _ := os.ReadFile(dir + "/pid")
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid != 0
	}, time.Minute, time.Millisecond)
	return check, output, pid
}

func TestNoChildOutlivesCheck(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGKILL} {
		check, _, grandchild := startCheck(t, "sleep 0.1; sleep 100 & echo $! >pid; wait", "--limit", "2m")
		require.NoError(t, check.Process.Signal(signal))
		require.Error(t, check.Wait())
		isDead := func() bool {
			stat, err := os.ReadFile("/proc/" + strconv.Itoa(grandchild) + "/stat")
			return err != nil || bytes.Contains(stat, []byte(") Z ")) // a container may have nobody to reap it
		}
		assert.Eventually(t, isDead, 30*time.Second, time.Millisecond, signal)
	}
}

func TestSuspendingCheckCausesNoTimeOut(t *testing.T) {
	// The run lasts until check has been resumed, and then fails, so that it is the only one.
	script := "read line; [ -e pid ] || echo $$ >pid; until [ -e resumed ]; do sleep 0.05; done; exit 3"
	check, output, _ := startCheck(t, script, "--limit", "1500ms")
	require.NoError(t, check.Process.Signal(syscall.SIGSTOP))
	time.Sleep(1600 * time.Millisecond)
	require.NoError(t, check.Process.Signal(syscall.SIGCONT))
	time.Sleep(100 * time.Millisecond)
	require.NoError(t, os.WriteFile(check.Dir+"/resumed", nil, 0o666))
	require.Error(t, check.Wait())
	assert.Regexp(t, "^RE on pack case 01", output.String())
}
