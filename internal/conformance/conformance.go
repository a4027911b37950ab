// Package conformance holds the tests that every [Backend] must pass.
package conformance

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	. "github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/tensor"
)

// Run runs all the tests, each on a backend of its own, which it closes.
func Run(t *testing.T, open func() (Backend, error)) {
	for _, test := range []struct {
		name string
		run  func(*testing.T, Backend)
	}{
		{"ops match their definitions", opsMatchTheirDefinitions},
		{"gradients match finite differences", gradientsMatchFiniteDifferences},
		{"random ops follow their counter", randomOpsFollowTheirCounter},
		{"optimisers match the portable kernels", optimisersMatchThePortableKernels},
		{"a NaN is never lost", aNaNIsNeverLost},
		{"a row does not depend on the others", aRowDoesNotDependOnTheOthers},
		{"a bad row number is an error", aBadRowNumberIsAnError},
		{"stop gradient", stopGradient},
		{"a run sees variables as they were before it", aRunSeesVariablesAsTheyWereBeforeIt},
		{"programs share variables", programsShareVariables},
		{"a whole step matches its gradients alone", aWholeStepMatchesItsGradientsAlone},
		{"a run allocates nothing", aRunAllocatesNothing},
	} {
		t.Run(test.name, func(t *testing.T) {
			backend, err := open()
			require.NoError(t, err)
			defer func() { require.NoError(t, backend.Close()) }()
			test.run(t, backend)
		})
	}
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
