// Package nn has the layers, losses and optimisers of neural networks, on top of package autograd.
package nn

import (
	"math"
	"math/rand/v2"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/tensor"
)

// Parameters is the named weights that one optimiser trains. Layers add theirs as they are made.
type Parameters struct {
	Names  []string
	Values []*autograd.Value

	random *rand.Rand
}

// NewParameters returns an empty set whose weights will start from draws of random.
func NewParameters(random *rand.Rand) *Parameters { return &Parameters{random: random} }

// New adds a parameter.
func (p *Parameters) New(name string, rows, cols int, init Initialiser) *autograd.Value {
	v := autograd.Variable(init.Draw(rows, cols, p.random))
	p.Names, p.Values = append(p.Names, name), append(p.Values, v)
	return v
}

// Initialiser gives one element of a new rows x cols matrix.
type Initialiser func(rows, cols int, random *rand.Rand) float32

// Draw returns a new matrix.
func (init Initialiser) Draw(rows, cols int, random *rand.Rand) *tensor.Dense {
	m := tensor.NewDense(max(rows, 0), max(cols, 0))
	for i := range m.Data {
		m.Data[i] = init(rows, cols, random)
	}
	return m
}

// Fill makes every element the same.
func Fill(value float32) Initialiser { return func(int, int, *rand.Rand) float32 { return value } }

// Uniform draws from [low, high).
func Uniform(low, high float32) Initialiser {
	return func(_, _ int, random *rand.Rand) float32 { return low + (high-low)*random.Float32() }
}

// Normal draws standard normal numbers.
func Normal() Initialiser {
	return func(_, _ int, random *rand.Rand) float32 { return float32(random.NormFloat64()) }
}

// Glorot draws uniformly within sqrt(6 / (rows + cols)).
func Glorot() Initialiser {
	return func(rows, cols int, random *rand.Rand) float32 {
		return float32(math.Sqrt(6/float64(rows+cols))) * (2*random.Float32() - 1)
	}
}

// FanIn draws uniformly within 1/sqrt(inputs), as PyTorch's linear layers do.
func FanIn(inputs int) Initialiser {
	bound := float32(1 / math.Sqrt(float64(inputs)))
	return Uniform(-bound, bound)
}
