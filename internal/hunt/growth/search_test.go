package growth

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/testutil"
)

// planted builds a package of testdata/planted, and returns a function that prepares a search of one of its
// targets. A search ends at its first finding, so its long time counts only if it fails.
func planted(t *testing.T, pkg string) func(name string) *search {
	t.Helper()
	options := Options{
		Packages: []string{"./" + pkg}, Fuzz: regexp.MustCompile(""),
		Limit: 300 * time.Millisecond, First: true, findingTime: 20 * time.Millisecond,
	}
	options.Seed, options.Time = 1, 2*time.Minute
	packages, err := findPackages(t.Context(), &options)
	require.NoError(t, err)
	p := packages[0]
	require.NoError(t, p.build(t.Context(), &options, t.TempDir()))
	return func(name string) *search {
		i := slices.IndexFunc(p.targets, func(target *target) bool { return target.name == name })
		return &search{target: p.targets[i], options: new(options), note: func(string) {}}
	}
}

// marked returns the lines of a package's source that end in a comment.
func marked(t *testing.T, pkg, comment string) (places []string) {
	t.Helper()
	for _, file := range []string{pkg + "/" + pkg + ".go", pkg + "/" + pkg + "_test.go"} {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		for i, line := range strings.Split(string(source), "\n") {
			if strings.HasSuffix(line, "// "+comment) {
				places = append(places, fmt.Sprintf("%s:%d", file, i+1))
			}
		}
	}
	return places
}

func readySuspects(s *search) []*suspect {
	return slices.DeleteFunc(slices.Clone(s.suspects), func(s *suspect) bool { return !s.isReady() })
}

func TestPlantedTargets(t *testing.T) {
	if !testutil.CanBuild() {
		t.Skip("it needs go, and gains nothing from -race or -tags")
	}
	t.Chdir(filepath.Join("testdata", "planted"))
	t.Run("slow", testSlowTargets)
	t.Run("fine", testFineTargets)
	t.Run("faulty", testFaultyTargets)
}

func testSlowTargets(t *testing.T) {
	searchOf := planted(t, "slow")
	for _, name := range []string{
		"FuzzConcatenation", "FuzzRescan", "FuzzNesting", "FuzzDistinctKeys", "FuzzKeyword", "FuzzBacktracking",
		"FuzzLengthPrefix",
	} {
		s := searchOf(name)
		s.options.workers = 1
		require.NoError(t, s.explore(t.Context()))
		found := readySuspects(s)
		require.Len(t, found, 1, name)
		assert.Nil(t, found[0].fault, name)
		assert.Contains(t, marked(t, "slow", name), found[0].places()[0], name)
		t.Log(name, found[0].pattern, s.record.Patterns)
	}
}

// A whole search of these takes too long for a test: scripts/growth does that. Here the most tempting pattern
// of each is followed as a search would.
func testFineTargets(t *testing.T) {
	searchOf := planted(t, "fine")
	for _, name := range []string{"FuzzMergeSort", "FuzzBoundedSquare", "FuzzChangeOfMethod", "FuzzLiveHeap"} {
		s := searchOf(name)
		s.options.findingTime = 0
		w := s.newWorker(t.Context(), s.pkg.counting, 0)
		require.NoError(t, w.prepare())
		p := patternOf("", "(a")
		c := w.climb(p, ascent{goal: screeningTime, patience: usualPatience, most: 256 << 10})
		w.pursueCurve(p, c)
		w.process.close()
		require.NoError(t, w.err)
		assert.GreaterOrEqual(t, c.top().size, 256, name)
		assert.Empty(t, s.suspects, name)
		assert.Positive(t, s.record.Dearest.NsPerByte, name)
	}
}

func testFaultyTargets(t *testing.T) {
	searchOf := planted(t, "faulty")
	start := func(name string) *worker {
		s := searchOf(name)
		w := s.newWorker(t.Context(), s.pkg.counting, 0)
		t.Cleanup(w.process.close)
		require.NoError(t, w.prepare())
		return w
	}

	// Each fault is shrunk and blamed, is found only once, and leaves the worker able to go on.
	w := start("FuzzObey")
	inputs := map[result.FindingKind]string{
		result.Panic: "index", result.Hang: "spin", result.Failure: "wrong", result.Crash: "quit",
	}
	for _, input := range inputs {
		require.Nil(t, w.probe(patternOf(input+" ", "x")))
		require.Nil(t, w.probe(patternOf("a "+input+" ", "y")))
	}
	require.NotNil(t, w.probe(patternOf("", "z")))
	require.Len(t, readySuspects(w.search), len(inputs))
	for _, s := range readySuspects(w.search) {
		assert.Equal(t, inputs[s.fault.kind], string(s.input(s.n)))
		if s.fault.kind != result.Crash {
			assert.Contains(t, marked(t, "faulty", string(s.fault.kind)), s.places()[0])
		}
	}

	w = start("FuzzLoad")
	if w.probe(patternOf("\xff", "a")) == nil { // only Linux refuses memory that is never touched
		assert.Equal(t, marked(t, "faulty", "out of memory"), readySuspects(w.search)[0].places()[:1])
	} else {
		assert.NotEqual(t, "linux", runtime.GOOS)
	}

	w = start("FuzzNest")
	w.follow(&entry{pattern: patternOf("", "(", "", "", "end")})
	require.Len(t, readySuspects(w.search), 1)
	overflow := readySuspects(w.search)[0]
	assert.Equal(t, result.StackOverflow, overflow.fault.kind)
	assert.Equal(t, `"(" × n`, overflow.String())
	assert.Contains(t, marked(t, "faulty", "stack overflow"), overflow.places()[0])

	skipping := start("FuzzSkips").findCeiling([]pattern{patternOf("", "a")})
	assert.True(t, skipping.skips)
	assert.InEpsilon(t, 1000, skipping.size, 0.1)
	cutting := start("FuzzCuts").findCeiling([]pattern{patternOf("", "a")})
	assert.False(t, cutting.skips)
	assert.InEpsilon(t, 10000, cutting.size, 0.1)

	for name, want := range map[string]string{
		"FuzzNumbers": "it takes no []byte or string", "FuzzNeedsAServer": "it skips itself",
		"FuzzBrokenSetUp": "no fixture",
	} {
		var refused *refusal
		require.ErrorAs(t, searchOf(name).explore(t.Context()), &refused)
		assert.Contains(t, refused.output, want)
		assert.Equal(t, name != "FuzzBrokenSetUp", refused.skipped)
	}
}
