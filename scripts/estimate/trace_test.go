package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATraceIsOneThreadBetweenTheMarks(t *testing.T) {
	const log = `IN: main.play
0x00000100:  910023e1  add      x1, sp, #8
0x00000104:  94000ce7  bl       #0x83250

Trace 0: 0x7f00 [00/0000000000000100/01/02] main.play
Trace 0: 0x7f10 [00/0000000000000200/01/02] main.mark
Trace 0: 0x7f00 [00/0000000000000100/01/02] main.play
Trace 1: 0x7f00 [00/0000000000000100/01/02] main.play
Trace 0: 0x7f00 [00/0000000000000100/01/02] main.play
`
	const end = `Trace 0: 0x7f10 [00/0000000000000200/01/02] main.mark
Trace 0: 0x7f00 [00/0000000000000100/01/02] main.play
`
	got, err := readLog(strings.NewReader(log + end))
	require.NoError(t, err)
	want := &block{[]string{"add x1, sp, #8\n", "b #0\n"}}
	assert.Equal(t, trace{want, want}, got)

	_, err = readLog(strings.NewReader(log))
	assert.ErrorContains(t, err, "two calls of main.mark")
}
