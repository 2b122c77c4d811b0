// Package simd says whether the assembly kernels can run.
package simd

import (
	"errors"

	"golang.org/x/sys/cpu"
)

// MissingAVX2 returns nil if the AVX2 kernels can run, or else what is lacking.
func MissingAVX2() error {
	switch {
	case notBuilt != "":
		return errors.New(notBuilt)
	case !cpu.X86.HasAVX2:
		return errors.New("this CPU has no AVX2")
	}
	return nil
}

// CanParse reports whether the parser's kernel can run, which needs more than AVX2.
func CanParse() bool {
	return notBuilt == "" && cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT
}
