package flame

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/google/pprof/profile"
)

const (
	hotLines   = 6
	modulePath = "github.com/boardbench/boardbench/"
)

// A Line is a line of source and the share of a profile that was spent on it.
type Line struct {
	Place    string // such as "queue/queue.go:12"
	Function string
	Share    float64

	file   string
	number int64
}

// HotLines returns the hottest lines, hottest first.
func HotLines(p *profile.Profile) []Line {
	lines, total := map[string]Line{}, max(1, Total(p))
	for _, sample := range p.Sample {
		if len(sample.Location) == 0 || len(sample.Location[0].Line) == 0 {
			continue
		}
		leaf := sample.Location[0].Line[0]
		function := functionOf(leaf)
		place := fmt.Sprintf("%s/%s:%d", path.Base(path.Dir(function.Filename)), path.Base(function.Filename), leaf.Line)
		share := lines[place].Share + float64(sample.Value[valueIndex(p)])/total
		lines[place] = Line{Place: place, Function: shortName(function.Name), Share: share, file: function.Filename, number: leaf.Line}
	}
	sorted := slices.SortedFunc(maps.Values(lines), func(a, b Line) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), strings.Compare(a.Place, b.Place))
	})
	return sorted[:min(hotLines, len(sorted))]
}

// ReadSource returns the text of the hottest lines by place, where the source is
// on this machine. Call it only on a profile that this process has just recorded.
func ReadSource(p *profile.Profile) map[string]string {
	source := map[string]string{}
	for _, line := range HotLines(p) {
		// With -trimpath, names start with the module: that is found from a checkout's root.
		text, _ := os.ReadFile(strings.TrimPrefix(line.file, modulePath))
		if all := strings.Split(string(text), "\n"); len(text) > 0 && 0 < line.number && line.number <= int64(len(all)) {
			source[line.Place] = strings.Join(strings.Fields(all[line.number-1]), " ")
		}
	}
	return source
}
