package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyTheEnginesOfTheRunGetNewRows(t *testing.T) {
	const neon = "king neon tiny 0 0 0 0 7\n"
	old := header + "king grid tiny 0 0 0 0 7\n" + neon
	table, err := updated(old, []byte(`{"worst_cases": [{"game": "king", "engine": "grid", "workload": "moves10"}]}`))
	require.NoError(t, err)
	assert.Equal(t, header+"king grid random 0 0 0 0 10\n"+neon, table)

	_, err = updated(old, []byte(`{"worst_cases": [{"game": "king", "engine": "grid", "workload": "gone"}]}`))
	require.ErrorContains(t, err, "king has no workload gone")
	_, err = updated(old, []byte(`{}`))
	require.ErrorContains(t, err, "no worst cases")
}
