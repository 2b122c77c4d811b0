package rounds

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/boardbench/boardbench/internal/measure/result"
)

func TestWhatAValueOfBaseNames(t *testing.T) {
	for base, want := range map[string]string{
		"main": "main", "main...": "main", "main...HEAD": "main", ":/fix a..b": ":/fix a..b", "../run": "../run",
		"v1..": "v1 to HEAD", "v1..v2": "v1 to v2", "main...topic": "main to topic",
	} {
		got, to, isRange := cutRange(base)
		if isRange {
			got += " to " + to
		}
		assert.Equal(t, want, got, base)
	}
}

func TestAHistoryNeverComparesCodeWithItself(t *testing.T) {
	// Each letter is a commit's version of the code, and a blank is a commit that lacks the benchmark.
	for versions, want := range map[string][]int{
		"aaaa":            {0},
		"aabba":           {0, 2, 4},
		"ab a":            {0, 1, 3},
		"  a":             {0, 2},
		" ab":             {1, 2},
		"aa ":             {0, 2},
		"abcdefghijklmno": {0, 2, 4, 6, 8, 10, 12, 14},
		"abaxefghijklmno": {0, 1, 2, 4, 6, 8, 10, 12, 14},
	} {
		h := &history{Session: new(Session), digests: map[int]Digests{}}
		for index, version := range versions {
			if version != ' ' {
				h.digests[index] = Digests{result.Place{}: string(version)}
			}
		}
		assert.Equal(t, want, h.pick(span{to: len(versions) - 1}), versions)
	}
}
