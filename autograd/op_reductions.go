package autograd

import "github.com/lncast/lncast/tensor"

// OpRowSum sums each row.
type OpRowSum struct{}

// RowSum returns the column of each row's sum.
func (v *Value) RowSum() *Value {
	if v.cols == 1 {
		return v
	}
	return record("row sum", true, OpRowSum{}, v.rows, 1, v)
}

func (OpRowSum) backward(n *Node, grad *Value) []*Value {
	return []*Value{grad.Broadcast(grad.rows, n.In[0].cols)}
}

// OpRowDot takes the dot product of each row of its first input with the same row of its second.
type OpRowDot struct{}

// RowDot returns the column of the dot products of v's rows with b's.
func (v *Value) RowDot(b *Value) *Value {
	return record("row dot", b.is(v.rows, v.cols), OpRowDot{}, v.rows, 1, v, b)
}

func (OpRowDot) backward(n *Node, grad *Value) []*Value {
	return []*Value{n.In[1].Mul(grad), n.In[0].Mul(grad)}
}

// ColumnSum returns the row of each column's sum.
func (v *Value) ColumnSum() *Value {
	if v.rows == 1 {
		return v
	}
	return Constant(tensor.Full(1, max(v.rows, 0), 1)).MatMul(v)
}

// Sum returns the sum of all elements.
func (v *Value) Sum() *Value { return v.RowSum().ColumnSum() }

// Mean returns the mean of all elements.
func (v *Value) Mean() *Value { return v.Sum().Scale(1 / float32(v.rows*v.cols)) }

// sumTo undoes the repetition of like to the shape of v.
func (v *Value) sumTo(like *Value) *Value {
	if like.cols == 1 {
		v = v.RowSum()
	}
	if like.rows == 1 {
		v = v.ColumnSum()
	}
	return v
}

// dotTo is v.Mul(b).sumTo(like), without the product in between where it can be avoided.
func (v *Value) dotTo(b, like *Value) *Value {
	if like.cols == 1 && v.cols > 1 {
		return v.RowDot(b).sumTo(like)
	}
	return v.Mul(b).sumTo(like)
}

// OpCutoff finds for each row a value that just its K largest elements exceed.
type OpCutoff struct {
	noGradient
	K int
}

// TopK returns a mask with 1 at the k largest elements of each row. Elements that tie for the last place are left out.
func (v *Value) TopK(k int) *Value {
	cutoff := record("top k", k >= 0, OpCutoff{K: k}, v.rows, 1, v)
	return Scalar(1).Broadcast(v.rows, v.cols).Where(v.Sub(cutoff))
}

// OpNorm standardises each row of its first input, and then scales and shifts it by its second and third.
// The planner may fold in a residual, as its fourth input, and a ReLU.
// Its by-product holds each row's mean and reciprocal deviation.
type OpNorm struct{ ReLU bool }

// Norm standardises each row (biased variance, epsilon 1e-5), with one gain and one bias for each row.
func (v *Value) Norm(gain, bias *Value) *Value {
	return record("norm", gain.is(v.rows, 1) && bias.is(v.rows, 1), OpNorm{}, v.rows, v.cols, v, gain, bias, nil).withByProduct(2)
}

func (OpNorm) backward(n *Node, grad *Value) []*Value {
	dx := record("norm gradient", true, OpNormGrad{}, grad.rows, grad.cols, grad, n.In[0], n.Out[1], n.In[1])
	if dx.withByProduct(1).withByProduct(1).err != nil {
		return []*Value{dx}
	}
	return dx.node.Out
}

// OpNormGrad takes the gradient of a norm's result, its input, its by-product and its gain.
// It makes the gradients of the input, the gain and the bias.
type OpNormGrad struct{ backwardOnly }

// OpCrossEntropy sums each row's binary cross-entropy between the sigmoid of its input and Targets.
// Its by-product is the derivative by each input element.
type OpCrossEntropy struct{ Targets *Sparse }

// CrossEntropy takes v for logits, and returns the column of each row's summed binary cross-entropy.
func (v *Value) CrossEntropy(targets *Sparse) *Value {
	fits := v.is(targets.csr.Rows, targets.csr.Cols)
	return targets.record("cross-entropy", fits, OpCrossEntropy{targets}, v.rows, 1, v).withByProduct(v.cols)
}

func (OpCrossEntropy) backward(n *Node, grad *Value) []*Value {
	return []*Value{n.Out[1].Mul(grad)}
}
