package nn

import (
	"fmt"

	"github.com/lncast/lncast/autograd"
)

// Linear is the affine map x·Weight + Bias.
type Linear struct {
	Weight, Bias *autograd.Value
}

// Linear adds a layer whose weights and biases start at [FanIn].
func (p *Parameters) Linear(name string, inputs, outputs int) Linear {
	return Linear{p.New(name+".weight", inputs, outputs, FanIn(inputs)), p.New(name+".bias", 1, outputs, FanIn(inputs))}
}

// GlorotLinear adds a layer whose weights start at [Glorot] and whose biases start at zero.
func (p *Parameters) GlorotLinear(name string, inputs, outputs int) Linear {
	return Linear{p.New(name+".weight", inputs, outputs, Glorot()), p.New(name+".bias", 1, outputs, Fill(0))}
}

// Apply maps each row of x.
func (l Linear) Apply(x *autograd.Value) *autograd.Value { return x.MatMul(l.Weight).Add(l.Bias) }

// Summed returns the layer whose one output is the sum of l's outputs.
func (l Linear) Summed() Linear { return Linear{l.Weight.RowSum(), l.Bias.RowSum()} }

// Times returns the layer whose output is l's times m. On more rows than m has, it is cheaper than two products.
func (l Linear) Times(m *autograd.Value) Linear { return Linear{l.Weight.MatMul(m), l.Bias.MatMul(m)} }

// Perceptron is linear layers with a ReLU between each two.
type Perceptron []Linear

// Perceptron adds the layers that lead from each width to the next.
func (p *Parameters) Perceptron(name string, widths ...int) (layers Perceptron) {
	for i := 1; i < len(widths); i++ {
		layers = append(layers, p.Linear(fmt.Sprint(name, i), widths[i-1], widths[i]))
	}
	return layers
}

// Apply maps each row of x.
func (layers Perceptron) Apply(x *autograd.Value) *autograd.Value {
	for i, layer := range layers {
		if i > 0 {
			x = x.ReLU()
		}
		x = layer.Apply(x)
	}
	return x
}

// RowNorm standardises each row, with one gain and one bias for each row.
type RowNorm struct {
	Gain, Bias *autograd.Value
}

// RowNorm adds a norm that starts with gains of one and biases of zero.
func (p *Parameters) RowNorm(name string, rows int) RowNorm {
	return RowNorm{p.New(name+".gain", rows, 1, Fill(1)), p.New(name+".bias", rows, 1, Fill(0))}
}

// Apply normalises x.
func (n RowNorm) Apply(x *autograd.Value) *autograd.Value { return x.Norm(n.Gain, n.Bias) }

// NormaliseL1 divides each row by the sum of its absolute values. A row of zeros stays so.
func NormaliseL1(x *autograd.Value) *autograd.Value {
	return x.Div(x.Abs().RowSum().Add(autograd.Scalar(1e-12)))
}
