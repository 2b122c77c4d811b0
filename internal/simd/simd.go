// Package simd says whether the assembly kernels can run.
package simd

import (
	"errors"
	"runtime"

	"golang.org/x/sys/cpu"
)

// Built reports whether this build has the assembly of the engines of that name, and every
// machine that tests it can be expected to run that. So it leaves out avx512.
func Built(engine string) bool {
	return !purego && (engine == "avx2" && runtime.GOARCH == "amd64" || engine == "neon" && runtime.GOARCH == "arm64")
}

// MissingAVX2 returns nil if the AVX2 kernels can run, or else what is lacking.
func MissingAVX2() error {
	switch {
	case !Built("avx2"):
		return errors.New("this build has no AVX2 code: it needs amd64, without the purego tag")
	case !cpu.X86.HasAVX2:
		return errors.New("this CPU has no AVX2")
	}
	return nil
}

// MissingAVX512 is the same for the AVX-512 kernels. They need VBMI2 and GFNI,
// which leaves out the first processors with AVX-512, whose clocks slow down for it.
func MissingAVX512() error {
	switch {
	case !Built("avx2"):
		return errors.New("this build has no AVX-512 code: it needs amd64, without the purego tag")
	case !cpu.X86.HasAVX512BW || !cpu.X86.HasAVX512VBMI || !cpu.X86.HasAVX512VBMI2 || !cpu.X86.HasAVX512GFNI:
		return errors.New("this CPU has no AVX-512 with BW, VBMI, VBMI2 and GFNI")
	}
	return nil
}

// MissingNEON is the same for the NEON kernels, which every arm64 processor can run.
func MissingNEON() error {
	if !Built("neon") {
		return errors.New("this build has no NEON code: it needs arm64, without the purego tag")
	}
	return nil
}

// CanParse reports whether the parser's kernel can run, which needs more than AVX2.
func CanParse() bool {
	return !purego && cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT
}
