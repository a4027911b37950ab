package nn_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/internal/golden"
	"github.com/lncast/lncast/nn"
	"github.com/lncast/lncast/tensor"
)

func TestOptimisersFollowPyTorch(t *testing.T) {
	want := golden.Load(t, "optimiser")
	for name, optimiser := range map[string]func(*nn.Parameters, *autograd.Value) []*autograd.Value{
		"adam":    func(p *nn.Parameters, loss *autograd.Value) []*autograd.Value { return p.Adam(loss, 0.01) },
		"rmsprop": func(p *nn.Parameters, loss *autograd.Value) []*autograd.Value { return p.RMSprop(loss, 0.01, 0) },
	} {
		backend, err := autograd.NewCPU(nil)
		require.NoError(t, err)
		p := nn.NewParameters(nil)
		weights, grad := p.New("start", 3, 21, nn.Fill(0)), autograd.Zeros(3, 21)
		want.Set(backend, p)
		program, err := autograd.Compile(backend, optimiser(p, weights.Mul(grad).Sum())...)
		require.NoError(t, err)
		for step := range 10 {
			require.NoError(t, backend.Write(grad, want.Dense(fmt.Sprint("grad ", step))))
			require.NoError(t, program.Run())
			got, err := backend.Read(weights)
			require.NoError(t, err)
			assert.InDeltaSlice(t, want.Dense(fmt.Sprint(name, " ", step)).Data, got.Data, 2e-6, "%s, step %d", name, step)
		}
	}
}

func TestInitialisersHaveTheirSpread(t *testing.T) {
	for _, c := range []struct {
		init             nn.Initialiser
		bound, deviation float64
	}{
		{nn.Glorot(), math.Sqrt(6.0 / 300), math.Sqrt(2.0 / 300)},
		{nn.FanIn(100), 0.1, 0.1 / math.Sqrt(3)},
		{nn.Normal(), 6, 1},
	} {
		values, squares := c.init.Draw(100, 200, rand.New(rand.NewPCG(1, 1))).Data, 0.0
		for _, value := range values {
			squares += float64(value * value)
		}
		assert.InEpsilon(t, c.deviation, math.Sqrt(squares/float64(len(values))), 0.02)
		assert.LessOrEqual(t, float64(max(slices.Max(values), -slices.Min(values))), c.bound)
	}
}

func TestNormaliseL1LeavesZerosAlone(t *testing.T) {
	backend, err := autograd.NewCPU(nil)
	require.NoError(t, err)
	got, err := autograd.Evaluate(backend, nn.NormaliseL1(autograd.Constant(tensor.FromSlice(2, 2, []float32{1, -3, 0, 0}))))
	require.NoError(t, err)
	assert.Equal(t, []float32{0.25, -0.75, 0, 0}, got.Data)
}
