package conformance

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/tensor"
)

func aBadRowNumberIsAnError(t *testing.T, backend Backend) {
	for _, number := range []float32{-1, 2, 0.5} {
		_, err := Evaluate(backend, Zeros(2, 3).Gather(Variable(tensor.Full(1, 1, number))))
		assert.ErrorContains(t, err, "is not the number of one of 2 rows")
	}
	_, err := Evaluate(backend, Zeros(2, 3).Gather(Constant(tensor.Full(1, 1, 7))))
	assert.ErrorContains(t, err, "7 is not the number of one of 2 rows")
	evaluate(t, backend, Zeros(2, 3).Gather(Zeros(1, 1))) // the error does not linger
}

func stopGradient(t *testing.T, backend Backend) {
	x := Variable(tensor.Full(1, 1, 3))
	assert.Equal(t, []float32{3}, evaluate(t, backend, Gradients(x.Mul(x.StopGradient()), x)[0]).Data)
	assert.Nil(t, Gradients(x.StopGradient(), x)[0])
}

func aRunSeesVariablesAsTheyWereBeforeIt(t *testing.T, backend Backend) {
	a, b := Variable(tensor.Full(300, 300, 1)), Variable(tensor.Full(300, 300, 2))
	product := a.MatMul(b).Mean()
	swap, err := Compile(backend, a.Assign(b), b.Assign(a.Scale(3)), product)
	require.NoError(t, err)
	require.NoError(t, swap.Run())
	assert.InEpsilon(t, 600, read(t, backend, product).Data[0], 1e-6)
	assert.Equal(t, tensor.Full(300, 300, 2), read(t, backend, a))
	assert.Equal(t, tensor.Full(300, 300, 3), read(t, backend, b))
}

func programsShareVariables(t *testing.T, backend Backend) {
	x := Zeros(1, 2)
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

// RandomTraining returns a random graph of n x n matrices with its gradients and updates.
func RandomTraining(random *rand.Rand, n int) (variables, grads, updates []*Value) {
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

func aRunAllocatesNothing(t *testing.T, backend Backend) {
	variables, grads, _ := RandomTraining(rand.New(rand.NewPCG(2, 0)), 130)
	var updates []*Value
	for i, v := range variables {
		updates = append(updates, v.RMSprop(grads[i], kernels.RMSprop{Rate: 1e-3, Decay: 0.9, Epsilon: 1e-8}))
	}
	program, err := Compile(backend, updates...)
	require.NoError(t, err)
	assert.Zero(t, testing.AllocsPerRun(2, func() { err = program.Run() }))
	assert.NoError(t, err)
}

// A gradient that is computed alone has another schedule and other memory than in a whole step with its updates.
func aWholeStepMatchesItsGradientsAlone(t *testing.T, backend Backend) {
	for seed := range uint64(5) {
		variables, grads, updates := RandomTraining(rand.New(rand.NewPCG(seed, 0)), []int{5, 5, 31, 31, 70}[seed])
		var want []*tensor.Dense
		for i, grad := range grads {
			want = append(want, evaluate(t, backend, variables[i].Sub(Constant(evaluate(t, backend, grad)))))
		}
		program, err := Compile(backend, updates...)
		require.NoError(t, err)
		require.NoError(t, program.Run())
		for i, v := range variables {
			require.InDeltaSlice(t, want[i].Data, read(t, backend, v).Data, 1e-2, "seed %d", seed) // fusion may reorder a sum
		}
	}
}

func optimisersMatchThePortableKernels(t *testing.T, backend Backend) {
	const rows, cols = 37, 31
	random, sets := rand.New(rand.NewPCG(7, 8)), kernels.Available()
	portable := sets[slices.IndexFunc(sets, func(s *kernels.Set) bool { return s.String() == "portable" })]
	adam := kernels.Adam{Rate: 0.1, Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-3}
	free, clipped := kernels.RMSprop{Rate: 0.01, Decay: 0.99, Epsilon: 1e-3}, kernels.RMSprop{Rate: 0.01, Decay: 0.9, Epsilon: 1e-3, Clip: 0.7}
	var weights values
	var want inputs
	for range 3 {
		start := randomDense(random, rows, cols)
		weights, want = append(weights, Variable(start)), append(want, tensor.FromSlice(rows, cols, slices.Clone(start.Data)))
	}
	grad, step := Zeros(rows, cols), Zeros(1, 1)
	program, err := Compile(backend, weights[0].Adam(grad, step, adam), weights[1].RMSprop(grad, free), weights[2].RMSprop(grad, clipped))
	require.NoError(t, err)
	state := func() kernels.Matrix { return kernels.NewMatrix(rows, cols) }
	mean, squares := state(), []kernels.Matrix{state(), state(), state()}
	for _, count := range []int{1, 2, 3, 5000} {
		g := randomDense(random, rows, cols)
		require.NoError(t, errors.Join(backend.Write(grad, g), backend.Write(step, tensor.Full(1, 1, float32(count))), program.Run()))
		portable.Adam(want[0].Matrix(), mean, squares[0], g.Matrix(), adam, count)
		portable.RMSprop(want[1].Matrix(), squares[1], g.Matrix(), free)
		portable.RMSprop(want[2].Matrix(), squares[2], g.Matrix(), clipped)
		for i, v := range weights {
			require.InDeltaSlice(t, want[i].Data, read(t, backend, v).Data, 1e-5, "optimiser %d, step %d", i, count)
		}
	}
}

// A training that diverges is noticed by its loss.
func aNaNIsNeverLost(t *testing.T, backend Backend) {
	x, one := Variable(tensor.Full(1, 3, float32(math.NaN()))), Scalar(1)
	for i, v := range []*Value{x.ReLU(), x.Sigmoid(), x.Norm(one, one).ReLU(), x.MatMulT(x).ReLU(), x.CrossEntropy(NewSparse(tensor.NewCSR(1, 3, nil)))} {
		assert.False(t, evaluate(t, backend, v).Finite(), "case %d", i)
	}
}

// A pair's score must be the same whichever others are asked for.
func aRowDoesNotDependOnTheOthers(t *testing.T, backend Backend) {
	random := rand.New(rand.NewPCG(9, 10))
	x, weights := randomDense(random, 2200, 260), Variable(randomDense(random, 260, 40))
	score := func(x *tensor.Dense) []float32 {
		y := Constant(x).MatMul(weights)
		return evaluate(t, backend, y.Div(y.Abs().RowSum())).Row(0)
	}
	assert.Equal(t, score(x), score(x.SelectRows([]int{0})))
}
