package flame

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/google/pprof/profile"
)

const hotLines = 6

// A Line is a line of source and the share of a profile that was spent on it.
type Line struct {
	Place    string // such as "queue/queue.go:12"
	Function string
	Share    float64

	file   string
	number int
}

// HotLines returns the hottest lines, hottest first.
func HotLines(p *profile.Profile) []Line {
	lines, total := map[string]Line{}, max(1, Total(p))
	for _, sample := range p.Sample {
		if len(sample.Location) == 0 || len(sample.Location[0].Line) == 0 {
			continue
		}
		leaf := sample.Location[0].Line[0]
		function := leaf.Function
		file := function.Filename
		place := fmt.Sprintf("%s/%s:%d", path.Base(path.Dir(file)), path.Base(file), leaf.Line)
		share := lines[place].Share + float64(sample.Value[valueIndex(p)])/total
		lines[place] = Line{place, ShortName(function.Name), share, file, int(leaf.Line)}
	}
	sorted := slices.SortedFunc(maps.Values(lines), func(a, b Line) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), strings.Compare(a.Place, b.Place))
	})
	return sorted[:min(hotLines, len(sorted))]
}

// ReadSource returns the text of the hottest lines by place, where the source is
// on this machine. Call it only on a profile that this process has just recorded.
func ReadSource(p *profile.Profile) map[string]string {
	build, _ := debug.ReadBuildInfo() // every build in module mode has it
	source := map[string]string{}
	for _, line := range HotLines(p) {
		// With -trimpath, names start with the module: that is found from a checkout's root.
		text, err := os.ReadFile(strings.TrimPrefix(line.file, build.Main.Path+"/"))
		all := strings.Split(string(text), "\n")
		if err == nil && 0 < line.number && line.number <= len(all) {
			source[line.Place] = strings.Join(strings.Fields(all[line.number-1]), " ")
		}
	}
	return source
}
