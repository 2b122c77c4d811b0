package worker

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The test runs itself as the client that is to be killed.
func TestALoopingEngineDiesWithAClientThatIsKilled(t *testing.T) {
	const role = "BOARDBENCH_TEST_CLIENT"
	if os.Getenv(role) != "" {
		p := start(context.WithoutCancel(t.Context()), t)
		require.NoError(t, p.encoder.Encode(request{Operation: opCheck, Job: Job{Engine: "stuck"}}))
		fmt.Println(p.command.Process.Pid)
		time.Sleep(time.Minute)
		return
	}
	client := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+t.Name())
	client.Env = append(os.Environ(), role+"=yes")
	stdout, err := client.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, client.Start())
	pid, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	isRunning := func() bool {
		stat, err := os.ReadFile("/proc/" + strings.TrimSpace(pid) + "/stat")
		return err == nil && !bytes.Contains(stat, []byte(") Z ")) // a container may have nobody to reap it
	}
	require.True(t, isRunning())

	require.NoError(t, client.Process.Kill())
	require.Error(t, client.Wait())
	assert.Eventually(t, func() bool { return !isRunning() }, 30*time.Second, time.Millisecond)
}
