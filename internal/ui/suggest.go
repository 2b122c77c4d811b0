package ui

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// UnknownName returns the error for a name that is none of the known ones. kind says
// what was named, such as "engine".
func UnknownName(kind, name string, known []string) error {
	choices := strings.Join(known, ", ")
	nearest, ok := nearest(name, known)
	if ok {
		return fmt.Errorf("unknown %s %q: did you mean %q? The choices are %s", kind, name, nearest, choices)
	}
	return fmt.Errorf("unknown %s %q: the choices are %s", kind, name, choices)
}

func nearest(name string, known []string) (best string, ok bool) {
	name = strings.ToLower(name)
	limit := min(3, (len(name)+1)/2) + 1
	for _, candidate := range known {
		distance := levenshtein.ComputeDistance(name, candidate)
		if len(name) >= 3 && strings.HasPrefix(candidate, name) {
			distance = min(distance, 2)
		}
		if distance < limit {
			best, limit = candidate, distance
		}
	}
	return best, best != ""
}
