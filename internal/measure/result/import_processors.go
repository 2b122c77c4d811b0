package result

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
)

// This file tells the count of processors that go test puts after a name, as in "Sum-8", from a part of the name.

// findProcessorCounts reads the names of all files together, unless the files may come from different machines.
func (im *importer) findProcessorCounts() {
	together := im.processorCountOf(im.outputs...)
	im.counts = map[*output]processorCount{}
	var own []string
	for _, o := range im.outputs {
		im.counts[o] = together
		if alone := im.processorCountOf(o); !alone.varies {
			own = append(own, cmp.Or(strings.TrimPrefix(strings.Join(alone.suffixes, ""), "-"), "1"))
		}
	}
	distinct := slices.Compact(slices.Clone(own))
	if len(own) < len(im.outputs) || len(distinct) == 1 || len(together.suffixes) == 0 {
		return
	}
	difference := "The files differ in their count of processors (" + strings.Join(distinct, " and ") + ")"
	if !slices.Contains(im.ignored, "cpu") {
		im.Warnings = append(im.Warnings, difference+"; to compare them all the same, add --ignore cpu")
		return
	}
	im.cautions = append(im.cautions, difference+", which may be what the verdicts show.")
	for _, o := range im.outputs {
		im.counts[o] = im.processorCountOf(o)
	}
}

func (im *importer) processorCountOf(outputs ...*output) processorCount {
	var names []string
	isPool := false
	for _, o := range outputs {
		for _, r := range o.results {
			if names == nil {
				_, isPool = im.poolResult(r)
			}
			names = append(names, r.Name.String())
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	count := countProcessors(names)
	// In doubt a name stays whole, which never pools. A lone contender's is cut, to be the name that it has elsewhere.
	if couldBeSizes(names) && (!isPool || count.varies) {
		count.suffixes = nil
	}
	return count
}

// A processorCount says which endings of a file's names, such as "-8", count processors.
type processorCount struct {
	suffixes []string
	varies   bool // as after "go test -cpu 1,2"
}

// finalNumber returns the "-8" of "Sum-8", or "".
func finalNumber(name string) string {
	_, parts := benchfmt.Name(name).Parts()
	if len(parts) == 0 || parts[len(parts)-1][0] != '-' {
		return ""
	}
	return string(parts[len(parts)-1])
}

// countProcessors looks at the sorted, distinct names of some results. With one processor go test adds no count,
// so the "-32" of "swar-32" may be part of a name. But go test adds a count to every name,
// so an ending that some name lacks is no count.
func countProcessors(names []string) (count processorCount) {
	has := func(name string) bool {
		_, found := slices.BinarySearch(names, name)
		return found
	}
	endings := map[string]bool{}
	for _, name := range names {
		endings[finalNumber(name)] = true
	}
	for _, suffix := range slices.Sorted(maps.Keys(endings)) {
		lacks := func(name string) bool {
			return !has(name+suffix) && !has(strings.TrimSuffix(name, finalNumber(name))+suffix)
		}
		if suffix != "" && !slices.ContainsFunc(names, lacks) {
			count.suffixes = append(count.suffixes, suffix)
		}
	}
	count.varies = len(endings) > 1
	return count
}

// couldBeSizes reports whether the names are all like "x/swar-32" and "y/swar-64",
// whose endings say nothing about processors. A function's own name has no hyphen.
func couldBeSizes(names []string) bool {
	last := func(name string) string {
		return strings.TrimSuffix(name[strings.LastIndex(name, "/")+1:], finalNumber(name))
	}
	differs := func(name string) bool { return !strings.Contains(name, "/") || last(name) != last(names[0]) }
	return !slices.ContainsFunc(names, differs)
}

// benchmarkName keeps the count of processors only where it tells results apart.
func (c processorCount) benchmarkName(full string) string {
	if suffix := finalNumber(full); !c.varies && slices.Contains(c.suffixes, suffix) {
		full = strings.TrimSuffix(full, suffix)
	}
	return "Benchmark" + full
}
