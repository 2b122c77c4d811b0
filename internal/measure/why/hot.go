package why

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/measure/flame"
)

// A stack is one sample of a profile, reduced to its own code.
type stack struct {
	frames    []frame // innermost first; none if it is all the runtime's
	share     float64 // of the profile's time, or of its bytes
	count     float64 // of samples, or of allocations
	collector bool    // it is the garbage collector's work in the background
	size      int64   // of each object, in an allocation profile
}

// A frame is a line of own code on a stack.
type frame struct {
	Place
	declaration *declaration // nil if there is no source
	function    string       // the declaration's ID, or else the function's name
	tokens      string       // the line's tokens, or else its number
	host        string       // the compiled function that holds the line, perhaps inlined
	callee      string       // the function that the line calls, or "" in the innermost frame of a sample
}

// A lineID is a line's identity in both of two builds.
type lineID struct{ function, tokens string }

func (f frame) lineID() lineID { return lineID{f.function, f.tokens} }

// frameAt describes a line of the named function.
func (p *Program) frameAt(at position, name string) frame {
	file := p.file(at.file)
	f := frame{Place: file.place(at.line), declaration: file.declarationAt(at.line)}
	if f.declaration == nil {
		f.Function = plainName(name)
		f.function = name
		f.tokens = strconv.Itoa(at.line)
	} else {
		f.function = f.declaration.id
		f.tokens = file.tokens[at.line-1]
	}
	return f
}

// collectorRoots are the functions in which the garbage collector runs beside the program.
var collectorRoots = []string{"runtime.gcBgMarkWorker", "runtime.bgsweep", "runtime.bgscavenge", "runtime._GC"}

// stacks returns the samples of a profile of the program, or none for a nil profile.
func (p *Program) stacks(recorded *profile.Profile) (stacks []stack) {
	if recorded == nil {
		return nil
	}
	total := max(1, flame.Total(recorded))
	for _, sample := range recorded.Sample {
		s := stack{share: float64(sample.Value[1]) / total, count: float64(sample.Value[0])}
		if sizes := sample.NumLabel["bytes"]; len(sizes) > 0 {
			s.size = sizes[0]
		}
		callee := ""
		for _, location := range sample.Location {
			for _, line := range location.Line {
				name, host := line.Function.Name, location.Line[len(location.Line)-1].Function.Name
				if p.file(line.Function.Filename).own && !p.isHarness(host) {
					f := p.frameAt(position{line.Function.Filename, int(line.Line)}, name)
					f.host = host
					f.callee = callee
					s.frames = append(s.frames, f)
				}
				s.collector = s.collector || slices.Contains(collectorRoots, name)
				callee = name
			}
		}
		stacks = append(stacks, s)
	}
	return stacks
}

const (
	mostHot  = 10   // entries of each list
	leastHot = 0.01 // the share of an entry
)

// hot returns the functions and lines that cost most in a profile.
func (p *Program) hot(recorded *profile.Profile) *Hot {
	hot := new(Hot)
	stacks := p.stacks(recorded)
	hot.Functions, hot.Lines = costliest(stacks)
	for _, s := range stacks {
		if s.collector {
			hot.Collector += s.share
		}
	}
	return hot
}

// costliest charges each stack to its innermost frame.
func costliest(stacks []stack) (functions, lines []Cost) {
	byFunction, byLine := map[Place]float64{}, map[Place]float64{}
	callees := map[Place]map[string]float64{}
	for _, s := range stacks {
		if len(s.frames) == 0 {
			continue
		}
		f := s.frames[0]
		start := Place{File: f.File, Function: f.Function}
		if f.declaration != nil {
			start.Line = f.declaration.first
		}
		byFunction[start] += s.share
		byLine[f.Place] += s.share
		if callees[f.Place] == nil {
			callees[f.Place] = map[string]float64{}
		}
		callees[f.Place][f.callee] += s.share
	}
	lines = ranked(byLine)
	for i, line := range lines {
		callee, share := largest(callees[line.Place], strings.Compare)
		// An iterator that was inlined is named after the function that holds it, which tells nobody anything.
		callee = plainName(callee)
		if share > line.Share/2 && !strings.Contains(callee, "."+line.Function+".") {
			lines[i].Within = callee
		}
	}
	return ranked(byFunction), lines
}

func ranked(shares map[Place]float64) (costs []Cost) {
	for place, share := range shares {
		if share >= leastHot {
			costs = append(costs, Cost{Place: place, Share: share})
		}
	}
	slices.SortFunc(costs, func(a, b Cost) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), comparePlaces(a.Place, b.Place))
	})
	return costs[:min(mostHot, len(costs))]
}

func comparePlaces(a, b Place) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) }

// largest returns the key with the largest value above 0, and of equals the first in the given order.
func largest[K comparable](values map[K]float64, order func(a, b K) int) (key K, value float64) {
	for _, k := range slices.SortedFunc(maps.Keys(values), order) {
		if values[k] > value {
			key, value = k, values[k]
		}
	}
	return key, value
}
