// Package slowest stores, for each engine, the slowest case that a search has found.
//
// Each is a case file, cases/GAME/ENGINE.in, which scripts/slowest writes. It starts with
// comments that give the command and the score. Then come the case, or batch, that the
// search printed, and others that cause the same work.
package slowest

import (
	"bytes"
	"embed"
	"io/fs"
	"path"
	"strings"
)

// Prefix and an engine's name make the name of the family of its stored cases.
const Prefix = "slowest-"

// Replaces is the comment in a file whose cases take longer for each move than the engine's worst-ENGINE family.
const Replaces = "# replaces the worst-ENGINE workload\n"

//go:embed cases
var files embed.FS

// Engines lists the engines of a game that have a stored case.
func Engines(game string) (engines []string) {
	entries, _ := fs.ReadDir(files, path.Join("cases", game)) // a new game has none
	for _, entry := range entries {
		engines = append(engines, strings.TrimSuffix(entry.Name(), ".in"))
	}
	return engines
}

// Path returns where an engine's file lies within this package's folder.
func Path(game, engine string) string { return path.Join("cases", game, engine+".in") }

// Text returns an engine's file, or nil if it has none.
func Text(game, engine string) []byte {
	text, _ := files.ReadFile(Path(game, engine))
	return text
}

// IsWorst reports whether an engine's stored cases are worse for it than its worst-ENGINE family.
func IsWorst(game, engine string) bool { return bytes.Contains(Text(game, engine), []byte(Replaces)) }
