//go:build !purego

package kernels

// Every arm64 processor has NEON.
func assemblySets() []*Set { return []*Set{setNEON()} }
