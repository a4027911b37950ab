//go:build !purego

package kernels

import "github.com/klauspost/cpuid/v2"

func assemblySets() (sets []*Set) {
	if cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512VL, cpuid.FMA3, cpuid.BMI1) {
		sets = append(sets, setAVX512())
	}
	if cpuid.CPU.Supports(cpuid.AVX2, cpuid.FMA3, cpuid.BMI1) {
		sets = append(sets, setAVX2())
	}
	return sets
}
