package autograd

import "github.com/lncast/lncast/kernels"

// OpBinary applies F to its two inputs. The second has the shape of the first,
// or is a row, a column or one value, which is repeated.
type OpBinary struct{ F kernels.BinaryOp }

// Add returns v + b. Here and in Sub, Mul, Div and Where, b may be a row, a column or one value.
func (v *Value) Add(b *Value) *Value { return v.binary(kernels.Add, b) }

// Sub returns v - b.
func (v *Value) Sub(b *Value) *Value { return v.binary(kernels.Sub, b) }

// Mul returns the element-wise product.
func (v *Value) Mul(b *Value) *Value { return v.binary(kernels.Mul, b) }

// Div returns the element-wise quotient.
func (v *Value) Div(b *Value) *Value { return v.binary(kernels.Div, b) }

// Scale returns v times a number.
func (v *Value) Scale(factor float32) *Value { return v.Mul(Scalar(factor)) }

// Where returns v where mask is above 0, and 0 elsewhere.
func (v *Value) Where(mask *Value) *Value { return v.binary(kernels.Gate, mask) }

// ReLU returns max(v, 0).
func (v *Value) ReLU() *Value { return v.Where(v) }

// Abs returns |v|.
func (v *Value) Abs() *Value { return v.binary(kernels.TimesSign, v) }

func (v *Value) binary(f kernels.BinaryOp, b *Value) *Value {
	return record(f.String(), b.spreadsTo(v.rows, v.cols), OpBinary{f}, v.rows, v.cols, v, b)
}

func (v *Value) spreadsTo(rows, cols int) bool {
	return (v.rows == rows || v.rows == 1) && (v.cols == cols || v.cols == 1)
}

func (op OpBinary) backward(n *Node, grad *Value) []*Value {
	a, b, result := n.In[0], n.In[1], n.Out[0]
	switch op.F {
	case kernels.Add:
		return []*Value{grad, grad.sumTo(b)}
	case kernels.Sub:
		return []*Value{grad, grad.sumTo(b).Scale(-1)}
	case kernels.Mul:
		return []*Value{grad.Mul(b), grad.dotTo(a, b)}
	case kernels.Div:
		return []*Value{grad.Div(b), grad.dotTo(result, b).Div(b).Scale(-1)}
	case kernels.Gate:
		if a == b {
			// A ReLU's result tells as much as its input, which the planner can then fuse away.
			b = result
		}
		return []*Value{grad.Where(b)}
	case kernels.TimesSign:
		return []*Value{grad.binary(op.F, b)}
	}
	return backwardOnly{}.backward(n, grad)
}

// OpSigmoid applies the logistic function.
type OpSigmoid struct{}

// Sigmoid returns 1/(1+exp(-v)).
func (v *Value) Sigmoid() *Value { return record("sigmoid", true, OpSigmoid{}, v.rows, v.cols, v) }

func (OpSigmoid) backward(n *Node, grad *Value) []*Value {
	return []*Value{grad.binary(kernels.SigmoidGrad, n.Out[0])}
}
