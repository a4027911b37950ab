// Package kernels holds the numeric loops of the engine, and the pool of threads that runs them.
//
// A [Set] has every kernel for one instruction set. Its methods check their arguments, panic with
// the shapes if those do not fit, and then run on the calling goroutine without allocating.
// Each kernel stands twice: in portable Go beside its method, as the function whose name ends in Go,
// and in the generator in _asm, which takes the signature from that function and writes
// the assembly for every instruction set: AVX-512 and AVX2 on amd64, and NEON on arm64.
// The purego build tag leaves the assembly out. NEON is tested under emulation, and has not been timed.
//
// # Aliasing
//
// An output may be the very same view as an input that the kernel reads element for element: the operands of
// [Set.Binary] and [Set.Sigmoid], or a product's addend. No other overlap is allowed.
//
// # Determinism
//
// An output row depends only on its inputs and the instruction set, never on which other rows are computed
// in the same call. Callers may therefore cut work into tiles of any size and still get the same bits.
package kernels

//go:generate go run -C _asm .
