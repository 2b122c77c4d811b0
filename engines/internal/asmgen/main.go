// Asmgen writes boardbench's AVX2 and AVX-512 kernels with avo. It is a module of its own,
// so that building boardbench needs none of it. scripts/generate-asm.sh runs it.
//
// Operands are in Go's order: the destination is last.
package main

import (
	"flag"
	"log"

	. "github.com/mmcloughlin/avo/build"
)

func main() {
	kernels := flag.String("kernels", "", "which to write: stack, wide-stack, king, moves or wide-moves")
	flag.Parse()
	writers := map[string]func(){
		"stack": stackKernels, "wide-stack": wideKernels, "king": kingKernel,
		"moves": movesKernel, "wide-moves": func() { scanKernel("scanWideVectors", newWideScan) },
	}
	write, ok := writers[*kernels]
	if !ok {
		log.Fatalf("unknown kernels %q", *kernels)
	}
	ConstraintExpr("!purego")
	write()
	Generate()
}
