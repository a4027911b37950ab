package kernels

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
)

// Set is every kernel for one instruction set. It is safe for concurrent use.
type Set struct {
	name  string
	lanes int // float32 values in a vector

	strips    stripTable
	transpose func(dst, src Matrix)
	spmm      func(dst, x Matrix, offsets, columns []int32, values []float32)
	scatter   func(dst Matrix, x []float32, columns []int32, values []float32, first int)

	binary, binaryColumn [binaryOps]func(dst, a, b Matrix)
	sigmoid              func(dst, x Matrix)
	rowSum               func(dst, x Matrix)
	rowDot               func(dst, a, b Matrix)
	countAbove           func(x []float32, threshold float32) int

	norm         func(y, stats, x, gain, bias, residual Matrix, floor float32)
	normGrad     func(dx, dgain, dbias, dy, x, stats, gain Matrix)
	crossEntropy func(loss, slope, logits Matrix)
	adam         func(weights, mean, square, grad Matrix, step adamStep)
	rmsprop      func(weights, square, grad Matrix, step rmspropStep)
	uniform      func(dst Matrix, firstRow int, key Key)

	separate    func(room, members []Word, row []float32, threshold float32) (low, high int)
	addAt       func(m Matrix, rows, members []Word, value float32)
	scoreSplits func(splits *Splits, table []float32, samples []Sample, classSizes []int32, values []float32)

	panels sync.Pool // buffers for Gemm to pack into
}

// Available returns a Set for each instruction set that this build and machine can run, fastest first.
func Available() []*Set {
	return append(assemblySets(), &Set{
		name: "portable", lanes: 1,
		strips: portableStrips(), transpose: transposeGo, spmm: spmmGo, scatter: scatterGo,
		binary: portableBinary(1), binaryColumn: portableBinary(0), sigmoid: sigmoidGo,
		rowSum: rowSumGo, rowDot: rowDotGo, countAbove: countAboveGo,
		norm: normGo, normGrad: normGradGo, crossEntropy: crossEntropyGo,
		adam: adamGo, rmsprop: rmspropGo, uniform: uniformGo,
		scoreSplits: scoreSplitsGo, separate: separateGo, addAt: addAtGo,
	})
}

// Default returns the fastest Set, or the one that the environment variable LNCAST_ISA names:
// avx512, avx2, neon or portable.
func Default() (*Set, error) {
	sets := Available()
	want := strings.TrimSpace(os.Getenv("LNCAST_ISA"))
	if want == "" {
		return sets[0], nil
	}
	if i := slices.IndexFunc(sets, func(s *Set) bool { return strings.EqualFold(s.name, want) }); i >= 0 {
		return sets[i], nil
	}
	return nil, fmt.Errorf("LNCAST_ISA is %q, but this build on this machine can run only %v", want, sets)
}

// String returns the name of the instruction set.
func (s *Set) String() string { return s.name }
