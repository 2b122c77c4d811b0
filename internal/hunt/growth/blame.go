package growth

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// A frame is a line that can be blamed. Lines of the runtime and of helpers such as strings.Index cannot:
// their cost is their caller's doing.
type frame struct {
	function string
	place    string // file:line
	standard bool   // it is in the standard library, and not in the package under test
}

// frameAt returns the frame of a line, and whether that line can be blamed. A file below the working directory
// is named by its path from there, and any other by its package.
func (p *testPackage) frameAt(function, file string, line int) (frame, bool) {
	file = filepath.FromSlash(file)
	owner := p.counted[filepath.Dir(file)]
	if owner == nil {
		return frame{}, false
	}
	here, _ := os.Getwd() // without it, no file is below it
	name, err := filepath.Rel(here, file)
	if err != nil || !filepath.IsLocal(name) {
		name = path.Join(owner.ImportPath, filepath.Base(file))
	}
	place := fmt.Sprintf("%s:%d", filepath.ToSlash(name), line)
	return frame{function, place, owner.Standard && owner.Dir != p.Dir}, true
}

// A blame is the guilty lines of a finding, the most guilty first.
type blame struct {
	lines   []frame
	hot     []frame         // each line with a good share of the cost; callers have none
	running map[string]bool // the functions that the time goes in
}

func (b blame) places() []string {
	places := []string{}
	for _, f := range b.lines {
		if !slices.Contains(places, f.place) {
			places = append(places, f.place)
		}
	}
	return places
}

// matches reports whether two blames name one fault. Chance decides which line of a loop is the hottest, but
// a pattern that sets off two faults must not hide one that sets off only the lesser.
func (b blame) matches(other blame) bool {
	if len(b.hot) == 0 || len(other.hot) == 0 {
		return len(b.hot) == len(other.hot)
	}
	has, isHad := slices.Contains(b.hot, other.hot[0]), slices.Contains(other.hot, b.hot[0])
	return has && isHad || (has || isHad) && b.hot[0].function == other.hot[0].function
}

// isWithin reports whether the most guilty line lies in one of the functions that another blame saw running.
func (b blame) isWithin(other blame) bool { return len(b.hot) > 0 && other.running[b.hot[0].function] }

// blameStacks names the lines on which some weighted stacks end, each innermost first, and the callers of the
// heaviest.
func blameStacks(stacks [][]frame, weights []int64) blame {
	const mostHot, mostCallers, leastShare = 3, 2, 0.1
	b := blame{running: map[string]bool{}}
	weightOf, total := map[frame]int64{}, int64(0)
	for i, stack := range stacks {
		if len(stack) > 0 {
			weightOf[stack[0]] += weights[i]
			total += weights[i]
			b.running[stack[0].function] = true
		}
	}
	for i, f := range slices.SortedFunc(maps.Keys(weightOf), func(a, b frame) int {
		return cmp.Or(cmp.Compare(weightOf[b], weightOf[a]), strings.Compare(a.place, b.place))
	}) {
		if i == 0 || float64(weightOf[f]) >= leastShare*float64(total) {
			b.hot = append(b.hot, f)
		}
	}
	b.lines = slices.Clone(b.hot[:min(mostHot, len(b.hot))])
	most := len(b.lines) + mostCallers
	heaviest := -1
	for i, stack := range stacks {
		if len(stack) > 0 && stack[0] == b.hot[0] && (heaviest < 0 || weights[i] > weights[heaviest]) {
			heaviest = i
		}
	}
	if heaviest >= 0 {
		for _, caller := range stacks[heaviest] {
			if len(b.lines) < most && !slices.Contains(b.lines, caller) {
				b.lines = append(b.lines, caller)
			}
		}
	}
	return b
}

// blameProfile names the lines that a profile's time or bytes went to. If the user's code loops over the input,
// the standard library is taken to do only what that loop asks of it.
func (p *testPackage) blameProfile(recorded *profile.Profile, userLoops bool) blame {
	var stacks [][]frame
	var weights []int64
	for _, sample := range recorded.Sample {
		var stack []frame
		for _, location := range sample.Location {
			for _, line := range location.Line {
				if f, ok := p.frameAt(line.Function.Name, line.Function.Filename, int(line.Line)); ok {
					stack = append(stack, f)
				}
			}
		}
		if own := slices.IndexFunc(stack, func(f frame) bool { return !f.standard }); own > 0 && userLoops {
			stack = stack[own:]
		}
		stacks, weights = append(stacks, stack), append(weights, sample.Value[1])
	}
	return blameStacks(stacks, weights)
}

// A fault is an end of a run other than a return or a skip.
type fault struct {
	kind    result.FindingKind
	message string
	blame
}

// sameAs reports whether two faults are one. Where a hang or a recursion is caught is a matter of chance, so
// those are one if either was caught in a function of the other's.
func (f *fault) sameAs(other *fault) bool {
	if f.isEndless() && other.isEndless() && (f.isWithin(other.blame) || other.isWithin(f.blame)) {
		return true
	}
	return other.kind == f.kind && f.matches(other.blame)
}

func (f *fault) isEndless() bool { return f.kind == result.Hang || f.kind == result.StackOverflow }

var (
	// callPattern matches a call in a goroutine's stack: its function, file and line.
	callPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^ *(\S+)\(.*\)\n *\t(.+):(\d+)`)
	})
	// logPattern matches a message of testing.T: its file, line and text.
	logPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^ +(\S+\.go):(\d+): (.*)`) })
)

// stackIn returns the frames of a goroutine's printed stack, innermost first.
func (p *testPackage) stackIn(trace string) (stack []frame) {
	for _, call := range callPattern().FindAllStringSubmatch(trace, -1) {
		line, _ := strconv.Atoi(call[3]) // the pattern has only digits there
		if f, ok := p.frameAt(call[1], call[2], line); ok {
			stack = append(stack, f)
		}
	}
	return stack
}

// failure reads what a failed test wrote. Its last message is taken to be the cause.
func (p *testPackage) failure(output string) *fault {
	f := &fault{kind: result.Failure, message: "the target failed without a message"}
	messages := logPattern().FindAllStringSubmatch(output, -1)
	if len(messages) == 0 {
		return f
	}
	last := messages[len(messages)-1]
	line, _ := strconv.Atoi(last[2]) // the pattern has only digits there
	at, _ := p.frameAt("", filepath.Join(p.Dir, last[1]), line)
	stack := []frame{at}
	f.message = last[3]
	if cause, ok := strings.CutPrefix(f.message, "panic: "); ok && last[1] == "testing.go" {
		// The stack begins with the deferred calls, which may have recovered and panicked again.
		_, trace, _ := strings.Cut(output, last[0])
		f.kind, f.message = result.Panic, cause
		stack = p.stackIn(trace[max(0, strings.LastIndex(trace, " panic(")):])
	}
	f.blame = blameStacks([][]frame{stack}, []int64{1})
	return f
}

// crash reads the last words of a process.
func (p *testPackage) crash(stderr string, status error) *fault {
	stderr = "\n" + stderr
	stderr = stderr[max(0, strings.LastIndex(stderr, "\nfatal error: "), strings.LastIndex(stderr, "\npanic: ")):]
	status = cmp.Or(status, errors.New("exit status 0"))
	f := &fault{kind: result.Crash, message: "the process ended: " + status.Error()}
	cause, _, _ := strings.Cut(stderr[1:], "\n")
	switch {
	case cause == "fatal error: out of time":
		f.kind, f.message = result.Hang, ""
	case cause == "fatal error: stack overflow":
		f.kind, f.message = result.StackOverflow, ""
	case strings.HasPrefix(cause, "fatal error: ") && strings.Contains(cause, "memory"):
		f.kind, f.message = result.OutOfMemory, ""
	case strings.HasPrefix(cause, "panic: "):
		f.kind, f.message = result.Panic, strings.TrimPrefix(cause, "panic: ")
	case strings.HasPrefix(cause, "fatal error: "):
		f.message = cause
	}
	var stacks [][]frame
	for goroutine := range strings.SplitSeq(stderr, "\ngoroutine ") {
		isTarget := strings.Contains(goroutine, result.GrowthHarness+"(") ||
			strings.Contains(goroutine, "frames elided")
		if stack := p.stackIn(goroutine); len(stack) > 0 && (isTarget || !f.isEndless()) {
			stacks = append(stacks, stack)
		}
	}
	if len(stacks) > 0 {
		f.blame = blameCrash(f.kind, stacks)
	}
	return f
}

func blameCrash(kind result.FindingKind, stacks [][]frame) blame {
	stack, running := stacks[0], map[string]bool{}
	switch kind {
	case result.Hang: // the endless loop is in the innermost function that every sample has
		for len(stack) > 1 && slices.ContainsFunc(stacks, func(other []frame) bool {
			return !slices.ContainsFunc(other, func(f frame) bool { return f.function == stack[0].function })
		}) {
			stack = stack[1:]
		}
		for _, other := range stacks {
			running[other[0].function] = true
		}
	case result.StackOverflow: // the innermost frames may be calls that the recursion makes on its way
		for len(stack) > 1 && !slices.Contains(stack[1:], stack[0]) {
			stack = stack[1:]
		}
		for _, f := range stacks[0][:len(stacks[0])/2] {
			running[f.function] = true
		}
	}
	b := blameStacks([][]frame{stack}, []int64{1})
	maps.Copy(b.running, running)
	return b
}
