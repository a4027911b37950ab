package autograd

import (
	"fmt"
	"slices"
)

// OpBroadcast copies its input, repeating it if it is a row, a column or one value.
type OpBroadcast struct{ stopsGradient bool }

// Broadcast repeats a row, a column or one value to the given shape.
func (v *Value) Broadcast(rows, cols int) *Value {
	return record(fmt.Sprintf("broadcast to %dx%d", rows, cols), v.spreadsTo(rows, cols), OpBroadcast{}, rows, cols, v)
}

// StopGradient returns v as a value through which no gradient flows.
func (v *Value) StopGradient() *Value {
	return record("stop gradient", true, OpBroadcast{stopsGradient: true}, v.rows, v.cols, v)
}

func (op OpBroadcast) backward(n *Node, grad *Value) []*Value {
	if op.stopsGradient {
		return nil
	}
	return []*Value{grad.sumTo(n.In[0])}
}

// OpConcat sets its inputs side by side.
type OpConcat struct{}

// Concat returns v with the others to its right.
func (v *Value) Concat(others ...*Value) *Value {
	cols, fits := v.cols, true
	for _, other := range others {
		cols, fits = cols+other.cols, fits && other.rows == v.rows
	}
	return record("concat", fits, OpConcat{}, v.rows, cols, slices.Concat([]*Value{v}, others)...)
}

func (OpConcat) backward(n *Node, grad *Value) (grads []*Value) {
	from := 0
	for _, part := range n.In {
		grads = append(grads, grad.Columns(from, from+part.cols))
		from += part.cols
	}
	return grads
}

// OpColumns copies the columns of its input that start at From.
type OpColumns struct{ From int }

// Columns returns columns [from, to).
func (v *Value) Columns(from, to int) *Value {
	return record(fmt.Sprintf("columns [%d, %d)", from, to), 0 <= from && to <= v.cols, OpColumns{from}, v.rows, to-from, v)
}

func (op OpColumns) backward(n *Node, grad *Value) []*Value {
	if after := n.In[0].cols - op.From - grad.cols; after > 0 {
		grad = grad.Concat(Scalar(0).Broadcast(grad.rows, after))
	}
	if op.From > 0 {
		grad = Scalar(0).Broadcast(grad.rows, op.From).Concat(grad)
	}
	return []*Value{grad}
}
