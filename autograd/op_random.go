package autograd

import (
	"fmt"

	"github.com/lncast/lncast/kernels"
)

// exactCounts is where float32 stops holding every whole number, and so the limit of counters and row numbers.
const exactCounts = 1 << 24

// OpUniform draws from the stream Key.Derive(step), where step is its input.
type OpUniform struct {
	noGradient
	Key kernels.Key
}

// Uniform returns numbers in [0, 1) that depend on nothing but key and the 1x1 counter step.
// Advance the counter with [Value.Assign] to get new ones at each run.
func Uniform(rows, cols int, key kernels.Key, step *Value) *Value {
	return record("uniform", step.is(1, 1), OpUniform{Key: key}, rows, cols, step)
}

// OpChoose takes the start of the permutation of [0, N) that Key.Derive(step) selects, where step is its input.
type OpChoose struct {
	noGradient
	Key kernels.Key
	N   int
}

// Choose returns a column of count different whole numbers below n, drawn as Uniform draws.
func Choose(count, n int, key kernels.Key, step *Value) *Value {
	fits := step.is(1, 1) && count <= n && n <= exactCounts
	return record(fmt.Sprintf("choose %d of %d", count, n), fits, OpChoose{Key: key, N: n}, count, 1, step)
}
