package autograd_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	. "github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/tensor"
)

func onEachBackend(t *testing.T, test func(t *testing.T, backend Backend)) {
	for _, set := range kernels.Available() {
		t.Run(set.String(), func(t *testing.T) {
			t.Setenv("LNCAST_ISA", set.String())
			test(t, newCPU(t, 0))
		})
	}
}

func newCPU(t *testing.T, threads int) Backend {
	pool := kernels.NewPool(threads)
	t.Cleanup(pool.Close)
	backend, err := NewCPU(pool)
	require.NoError(t, err)
	return backend
}

func evaluate(t *testing.T, backend Backend, v *Value) *tensor.Dense {
	t.Helper()
	result, err := Evaluate(backend, v)
	require.NoError(t, err)
	return result
}

func read(t *testing.T, backend Backend, v *Value) *tensor.Dense {
	t.Helper()
	result, err := backend.Read(v)
	require.NoError(t, err)
	return result
}

// randomDense keeps its values away from zero, where several ops have a corner or a pole.
func randomDense(random *rand.Rand, rows, cols int) *tensor.Dense {
	m := tensor.NewDense(rows, cols)
	for i := range m.Data {
		m.Data[i] = (0.25 + random.Float32()) * float32(2*random.IntN(2)-1)
	}
	return m
}

// randomSparse leaves its first row empty.
func randomSparse(random *rand.Rand, rows, cols int) *tensor.CSR {
	var entries []tensor.Entry
	for range 3 * rows {
		entries = append(entries, tensor.Entry{Row: 1 + random.IntN(rows-1), Col: random.IntN(cols), Value: random.Float32()})
	}
	return tensor.NewCSR(rows, cols, entries)
}

// at repeats a row, a column or one value.
func at(m *tensor.Dense, i, j int) float64 { return float64(m.At(i%m.Rows, j%m.Cols)) }

func sum(n int, term func(k int) float64) (total float64) {
	for k := range n {
		total += term(k)
	}
	return total
}
