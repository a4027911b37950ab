package autograd_test

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/tensor"
)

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

func TestABadRowNumberIsAnError(t *testing.T) {
	for _, number := range []float32{-1, 2, 0.5} {
		_, err := Evaluate(newCPU(t, 1), Zeros(2, 3).Gather(Variable(tensor.Full(1, 1, number))))
		assert.ErrorContains(t, err, "is not the number of one of 2 rows")
	}
}

func TestStopGradient(t *testing.T) {
	x := Variable(tensor.Full(1, 1, 3))
	assert.Equal(t, []float32{3}, evaluate(t, newCPU(t, 1), Gradients(x.Mul(x.StopGradient()), x)[0]).Data)
	assert.Nil(t, Gradients(x.StopGradient(), x)[0])
}

func TestARunSeesVariablesAsTheyWereBeforeIt(t *testing.T) {
	backend := newCPU(t, 0)
	a, b := Variable(tensor.Full(300, 300, 1)), Variable(tensor.Full(300, 300, 2))
	product := a.MatMul(b).Mean()
	swap, err := Compile(backend, a.Assign(b), b.Assign(a.Scale(3)), product)
	require.NoError(t, err)
	require.NoError(t, swap.Run())
	assert.InEpsilon(t, 600, read(t, backend, product).Data[0], 1e-6)
	assert.Equal(t, tensor.Full(300, 300, 2), read(t, backend, a))
	assert.Equal(t, tensor.Full(300, 300, 3), read(t, backend, b))
}

func TestProgramsShareVariables(t *testing.T) {
	backend, x := newCPU(t, 1), Zeros(1, 2)
	doubled := x.Scale(2)
	grow, err := Compile(backend, x.Assign(x.Add(Scalar(1))))
	require.NoError(t, err)
	look, err := Compile(backend, doubled)
	require.NoError(t, err)

	require.NoError(t, backend.Write(x, tensor.FromSlice(1, 2, []float32{10, 20})))
	require.NoError(t, grow.Run())
	require.NoError(t, look.Run())
	assert.Equal(t, []float32{22, 42}, read(t, backend, doubled).Data)

	assert.ErrorContains(t, backend.Write(x, tensor.NewDense(2, 2)), "cannot put 2x2 into 1x2")
	_, err = backend.Read(x.ReLU())
	assert.ErrorContains(t, err, "not an output")
	require.NoError(t, backend.Close())
	assert.ErrorContains(t, look.Run(), "closed")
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
	sparse := NewSparse(randomSparse(rand.New(rand.NewPCG(1, 1)), 5, 5))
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

// randomTraining returns a random graph with its gradients and updates.
func randomTraining(random *rand.Rand) (variables, grads, updates []*Value) {
	n := []int{5, 31, 130}[random.IntN(3)]
	variable := func(rows, cols int) *Value {
		variables = append(variables, Variable(randomDense(random, rows, cols)))
		return variables[len(variables)-1]
	}
	sparse, made := NewSparse(randomSparse(random, n, n)), []*Value{variable(n, n), variable(n, n)}
	for range 12 {
		a, b := made[len(made)-1], made[random.IntN(len(made))]
		made = append(made, []func() *Value{
			func() *Value { return a.MatMul(b).Add(variable(1, n)).ReLU().Sigmoid() },
			func() *Value { return a.MatMulT(b).Add(b).Norm(variable(n, 1), variable(n, 1)) },
			func() *Value { return b.TMatMul(a).Scale(1 / float32(n)) },
			func() *Value { return sparse.Mul(a).Add(b) },
			func() *Value { return a.Norm(variable(n, 1), b.RowSum()).Add(b).ReLU() },
			func() *Value { return a.Mul(b.ColumnSum().Sigmoid()) },
		}[random.IntN(6)]())
	}
	for i, grad := range Gradients(made[len(made)-1].CrossEntropy(sparse).Mean(), variables...) {
		if grad == nil {
			grad = Constant(tensor.NewDense(variables[i].Rows(), variables[i].Cols()))
		}
		grads, updates = append(grads, grad), append(updates, variables[i].Assign(variables[i].Sub(grad)))
	}
	return variables, grads, updates
}

// A gradient that is computed alone has another schedule and other memory than in a whole step with its updates.
func TestScheduleAndThreadsNeverChangeABit(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	for seed := range uint64(20) {
		variables, grads, updates := randomTraining(rand.New(rand.NewPCG(seed, 0)))
		var want []*tensor.Dense
		alone := newCPU(t, 1)
		for i, grad := range grads {
			want = append(want, evaluate(t, alone, variables[i].Sub(Constant(evaluate(t, alone, grad)))))
		}
		var first []*tensor.Dense
		for _, threads := range []int{1, 2, 7} {
			backend := newCPU(t, threads)
			program, err := Compile(backend, updates...)
			require.NoError(t, err)
			require.NoError(t, program.Run())
			for i, v := range variables {
				got := read(t, backend, v)
				if threads == 1 {
					// Fusion may reorder a sum, so this is the one comparison that is not exact.
					require.InDeltaSlice(t, want[i].Data, got.Data, 1e-2, "seed %d", seed)
					first = append(first, got)
				}
				require.Equal(t, first[i], got, "seed %d, %d threads", seed, threads)
			}
		}
	}
}

func TestARunAllocatesNothing(t *testing.T) {
	variables, grads, _ := randomTraining(rand.New(rand.NewPCG(2, 0)))
	var updates []*Value
	for i, v := range variables {
		updates = append(updates, v.RMSprop(grads[i], kernels.RMSprop{Rate: 1e-3, Decay: 0.9, Epsilon: 1e-8}))
	}
	program, err := Compile(newCPU(t, 0), updates...)
	require.NoError(t, err)
	assert.Zero(t, testing.AllocsPerRun(5, func() { err = program.Run() }))
	assert.NoError(t, err)
}
