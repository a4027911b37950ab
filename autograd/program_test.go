package autograd_test

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/internal/conformance"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/tensor"
)

func newCPU(t *testing.T, threads int) Backend {
	pool := kernels.NewPool(threads)
	t.Cleanup(pool.Close)
	backend, err := NewCPU(pool)
	require.NoError(t, err)
	return backend
}

func TestConformance(t *testing.T) {
	for _, set := range kernels.Available() {
		t.Run(set.String(), func(t *testing.T) {
			t.Setenv("LNCAST_ISA", set.String())
			pool := kernels.NewPool(0)
			defer pool.Close()
			conformance.Run(t, func() (Backend, error) { return NewCPU(pool) })
		})
	}
}

func TestMistakesNameTheOpAndTheShapes(t *testing.T) {
	a, b := Zeros(2, 3), Zeros(4, 5)
	sparse := NewSparse(tensor.NewCSR(6, 7, nil))
	for want, values := range map[string][]*Value{
		"matmul: cannot take shapes [2x3 4x5]":                  {a.MatMul(b).ReLU().Sum()},
		"add: cannot take shapes [2x3 4x5]":                     Gradients(a.Add(b).Sum(), a),
		"product with a sparse 6x7: cannot take shapes [2x3]":   {sparse.Mul(a)},
		"the loss is 2x3, not 1x1":                              Gradients(a, a),
		"only a variable can be updated":                        {a.ReLU().Assign(a)},
		"updated twice":                                         {a.Assign(a.ReLU()), a.Assign(a.Abs())},
		"an update has no result":                               {a.Assign(a.ReLU()).Sum()},
		"a 0x3 matrix cannot enter":                             {Zeros(0, 3)},
		"has no derivative of its own":                          Gradients(Gradients(a.Sigmoid().Sum(), a)[0].Sum(), a),
		"sparse matrix: row 0 has column 9 out of order or out": {NewSparse(&tensor.CSR{Rows: 1, Cols: 2, Offsets: []int32{0, 1}, Columns: []int32{9}, Values: []float32{1}}).Mul(a)},
	} {
		_, err := Compile(newCPU(t, 1), values...)
		assert.ErrorContains(t, err, want)
	}
}

// spy is a backend that only keeps the plan.
type spy struct {
	Backend
	plan *Plan
}

func (s *spy) Load(plan *Plan) (Program, error) {
	s.plan = plan
	return nil, nil
}

func TestThePlannerFoldsFusesAndPrunes(t *testing.T) {
	sparse := NewSparse(tensor.NewCSR(5, 5, nil))
	layer := sparse.Mul(Constant(tensor.NewDense(5, 4))).MatMul(Zeros(4, 4)).Add(Zeros(1, 4)).ReLU()
	_ = layer.Sigmoid()
	var s spy
	_, err := Compile(&s, layer.Norm(Zeros(5, 1), Zeros(5, 1)).Add(layer).ReLU())
	require.NoError(t, err)
	require.Len(t, s.plan.Setup, 1)
	assert.Equal(t, OpSparseMul{sparse}, s.plan.Setup[0].Op)
	require.Len(t, s.plan.Step, 2)
	assert.Equal(t, OpMatMul{ReLU: true}, s.plan.Step[0].Op)
	assert.Equal(t, OpNorm{ReLU: true}, s.plan.Step[1].Op)
}

func TestThreadsNeverChangeABit(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	for seed := range uint64(20) {
		variables, _, updates := conformance.RandomTraining(rand.New(rand.NewPCG(seed, 0)), []int{5, 31, 130}[seed%3])
		step := func(threads int) (results []*tensor.Dense) {
			backend := newCPU(t, threads)
			program, err := Compile(backend, updates...)
			require.NoError(t, err)
			require.NoError(t, program.Run())
			for _, v := range variables {
				result, err := backend.Read(v)
				require.NoError(t, err)
				results = append(results, result)
			}
			return results
		}
		alone := step(1)
		require.Equal(t, alone, step(2), "seed %d", seed)
		require.Equal(t, alone, step(7), "seed %d", seed)
	}
}

func TestATallProductIsSummedWithoutStoringItsOperand(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	const tall, wide = 4099, 1031
	random := rand.New(rand.NewPCG(1, 1))
	left, right := tensor.NewDense(tall, 3), tensor.NewDense(3, wide)
	for _, m := range []*tensor.Dense{left, right} {
		for i := range m.Data {
			m.Data[i] = random.Float32()
		}
	}
	x := Variable(left)
	product := x.MatMul(Variable(right)).TMatMul(x)

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got, err := Evaluate(newCPU(t, 1), product)
	runtime.ReadMemStats(&after)
	require.NoError(t, err)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(tall*wide), "a quarter of the operand's bytes")

	want, err := Evaluate(newCPU(t, 1), Constant(right).TMatMul(x.TMatMul(x)))
	require.NoError(t, err)
	assert.InEpsilonSlice(t, want.Data, got.Data, 1e-5)
	for _, threads := range []int{2, 7} {
		again, err := Evaluate(newCPU(t, threads), product)
		require.NoError(t, err)
		assert.Equal(t, got, again)
	}
}
