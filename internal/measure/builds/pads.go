package builds

import (
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"strings"
)

// On amd64 a function starts at 0 or 32 modulo 64, and that alone can change its speed by
// a tenth. Random orders average that out slowly; twins cancel it. The linker cannot shift
// code, so pads do: each is a function that is aligned to 64 bytes, never runs, and is 32
// bytes longer in the second twin. A function then moves if the last aligned function
// before it is a pad, and the pads far outnumber the runtime's own.
const pads = 512

// padding returns the assembly of the pads for twin 0 or 1.
func padding(twin int) string {
	var calls, bodies strings.Builder
	for i := range pads {
		fmt.Fprintf(&calls, "\tCALL pad%d<>(SB)\n", i)                             // or the linker would drop it
		fmt.Fprintf(&bodies, "TEXT pad%d<>(SB),4,$0-0\n\tPCALIGN $64\n\tRET\n", i) // 4 is NOSPLIT
		if twin == 1 {
			bodies.WriteString("\tPCALIGN $32\n\tRET\n")
		}
	}
	return fmt.Sprintf("//go:build amd64 || arm64\n\nTEXT ·boardbenchPads(SB),0,$0-0\n%s\tRET\n%s", &calls, &bodies)
}

const padDeclarations = `//go:build amd64 || arm64

package %s

func boardbenchPads()

var BoardbenchNever bool

func init() {
	if BoardbenchNever {
		boardbenchPads()
	}
}
`

// choosePadHost returns the package that is to hold the pads, or nil. It takes the one with the
// fewest importers to compile again: in a test binary, a small package that only the generated main
// imports. The assembler needs a folder that exists, go takes no assembly in a package that uses
// cgo, and it allows no overlay in the module cache, where a downloaded toolchain lives.
func choosePadHost(packages []*Package, moduleCache string) (host *Package) {
	for _, p := range packages {
		if p.ImportPath == "testing/internal/testdeps" && !Within(moduleCache, p.Dir) {
			return p
		}
		isTestOnly := p.ForTest != "" || strings.HasSuffix(p.ImportPath, ".test")
		if p.Module != nil && p.Module.Main && len(p.CgoFiles) == 0 && !isTestOnly && exists(p.Dir) {
			host = p
		}
	}
	return host
}

// withPads returns the target with the pads of a twin. With no host, twins differ in nothing.
func withPads(target Target, host *Package, twin int) Target {
	if host == nil {
		return target
	}
	overlay := map[string]string{
		filepath.Join(host.Dir, "boardbench_pads.go"): fmt.Sprintf(padDeclarations, host.Name),
		filepath.Join(host.Dir, "boardbench_pads.s"):  padding(twin),
	}
	maps.Copy(overlay, target.Overlay)
	target.Overlay = overlay
	return target
}

// Balanced reports whether the program's layouts come in true twins.
func (p *Program) Balanced() bool {
	return p.padHost != nil && (runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64")
}
