package fine

import (
	"encoding/json"
	"regexp"
	"testing"
)

const prose = "the quick (brown) fox, and the lazy dog\n"

func FuzzSortWords(f *testing.F) {
	f.Add(prose)
	f.Fuzz(func(t *testing.T, s string) { SortWords(s) })
}

func FuzzMergeSort(f *testing.F) {
	f.Add([]byte(prose))
	f.Fuzz(func(t *testing.T, data []byte) { MergeSort(data) })
}

func FuzzHeapSort(f *testing.F) {
	f.Add([]byte(prose))
	f.Fuzz(func(t *testing.T, data []byte) { HeapSort(data) })
}

func FuzzMap(f *testing.F) {
	f.Add(prose)
	f.Fuzz(func(t *testing.T, s string) { CountWords(s) })
}

func FuzzCacheCliff(f *testing.F) {
	f.Add([]byte(prose))
	f.Fuzz(func(t *testing.T, data []byte) { Chase(data) })
}

func FuzzLargeConstant(f *testing.F) {
	f.Add([]byte(prose))
	f.Fuzz(func(t *testing.T, data []byte) { Stretch(data) })
}

func FuzzBoundedSquare(f *testing.F) {
	f.Add(prose)
	f.Fuzz(func(t *testing.T, s string) { Depth(s) })
}

func FuzzChangeOfMethod(f *testing.F) {
	f.Add([]byte(prose))
	f.Fuzz(func(t *testing.T, data []byte) { Checksum(data) })
}

func FuzzLiveHeap(f *testing.F) {
	f.Add(prose)
	f.Fuzz(func(t *testing.T, s string) { Link(s) })
}

func FuzzJSON(f *testing.F) {
	f.Add([]byte(`{"name": "Go", "tags": ["fast", 1.5, null], "more": {"ok": true}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var value any
		_ = json.Unmarshal(data, &value)
	})
}

func FuzzRegexp(f *testing.F) {
	nested := regexp.MustCompile(`^(\w+\s?)*$`)
	f.Add(prose)
	f.Fuzz(func(t *testing.T, s string) { nested.MatchString(s) })
}
