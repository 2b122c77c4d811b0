package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAMustIsJudgedByItsInterval(t *testing.T) {
	theirs, ours := []float64{38, 39, 40, 41, 42}, []float64{10, 10, 10, 10, 10}
	for must, want := range map[float64]string{0: "|", 3.5: "3.5: holds", 3.9: "3.9: UNCLEAR", 4.5: "4.5: MISSED"} {
		var r racer
		assert.Regexp(t, `^4\.00 \[3\.8\d, 4\.2\d\] .*\Q`+want+`\E$`, r.judge(theirs, ours, must))
		assert.Equal(t, must > 3.5, r.missed)
	}
}

func TestWriteReplacesOnlyTheTable(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("docs", 0o700))
	require.NoError(t, os.WriteFile(manual, []byte("before\n"+begin+"old\n"+end+"\nafter\n"), 0o600))
	require.NoError(t, writeManual("new\n"))
	text, err := os.ReadFile(manual)
	require.NoError(t, err)
	assert.Equal(t, "before\n"+begin+"new\n"+end+"\nafter\n", string(text))

	require.NoError(t, os.WriteFile(manual, []byte(begin), 0o600))
	assert.ErrorContains(t, writeManual("new\n"), "race:end")
}
