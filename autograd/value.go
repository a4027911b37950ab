package autograd

import (
	"fmt"
	"slices"

	"github.com/lncast/lncast/tensor"
)

// Value is a matrix in a graph: a constant, a variable, or the result of an op.
type Value struct {
	rows, cols int
	node       *Node // nil for constants and variables
	initial    *tensor.Dense
	variable   bool
	err        error
}

// Node is one use of an op. Its first output is the result; others are by-products for the backward pass.
type Node struct {
	Op      Op
	In, Out []*Value // optional inputs may be nil
}

// Op is one of this package's types whose name starts with Op. Backends switch over them.
type Op interface {
	// backward returns the gradient of each input, given that of the result. Those left off the end are zero.
	backward(n *Node, grad *Value) []*Value
}

// noGradient is embedded by ops through which no gradient flows.
type noGradient struct{}

func (noGradient) backward(*Node, *Value) []*Value { return nil }

// backwardOnly is embedded by ops that only backward rules make.
type backwardOnly struct{}

func (backwardOnly) backward(n *Node, _ *Value) []*Value {
	return slices.Repeat([]*Value{failed("gradients: %T has no derivative of its own", n.Op)}, len(n.In))
}

// Constant returns a value that never changes. The matrix must not change either.
func Constant(matrix *tensor.Dense) *Value {
	if matrix.Rows < 1 || matrix.Cols < 1 || len(matrix.Data) != matrix.Rows*matrix.Cols {
		return failed("a %dx%d matrix of %d values cannot enter a graph", matrix.Rows, matrix.Cols, len(matrix.Data))
	}
	return &Value{rows: matrix.Rows, cols: matrix.Cols, initial: matrix}
}

// Scalar returns a 1x1 constant.
func Scalar(x float32) *Value { return Constant(tensor.Full(1, 1, x)) }

// Variable returns a value that updates and [Backend.Write] can change: a parameter, a counter or an input.
// Each backend starts from its own copy of initial.
func Variable(initial *tensor.Dense) *Value {
	v := Constant(initial)
	v.variable = true
	return v
}

// Zeros returns a variable that starts at zero.
func Zeros(rows, cols int) *Value {
	if rows < 1 || cols < 1 {
		return failed("a %dx%d matrix cannot enter a graph", rows, cols)
	}
	return &Value{rows: rows, cols: cols, variable: true}
}

// Rows returns the number of rows.
func (v *Value) Rows() int { return v.rows }

// Cols returns the number of columns.
func (v *Value) Cols() int { return v.cols }

// Err returns the first mistake in the making of v.
func (v *Value) Err() error { return v.err }

// IsLeaf reports whether v is a constant or a variable, which no op computes.
func (v *Value) IsLeaf() bool { return v.node == nil }

// IsVariable reports whether v is a variable.
func (v *Value) IsVariable() bool { return v.variable }

// Initial returns what a leaf holds at first. nil means zeros.
func (v *Value) Initial() *tensor.Dense { return v.initial }

// String returns the shape.
func (v *Value) String() string { return fmt.Sprintf("%dx%d", v.rows, v.cols) }

func (v *Value) is(rows, cols int) bool { return v.rows == rows && v.cols == cols }

// record returns the rows x cols result of op. If fits is false, the inputs do not suit the op.
func record(name string, fits bool, op Op, rows, cols int, in ...*Value) *Value {
	var given []*Value
	for _, v := range in {
		if v != nil && v.err != nil {
			return &Value{rows: rows, cols: cols, err: v.err}
		}
		if v != nil {
			given = append(given, v)
		}
	}
	if !fits || rows < 1 || cols < 1 {
		return failed("%s: cannot take shapes %v", name, given)
	}
	n := &Node{Op: op, In: in}
	return n.addOutput(rows, cols)
}

func (n *Node) addOutput(rows, cols int) *Value {
	v := &Value{rows: rows, cols: cols, node: n}
	n.Out = append(n.Out, v)
	return v
}

// withByProduct gives the node of v one more output, with the same rows.
func (v *Value) withByProduct(cols int) *Value {
	if v.err == nil {
		v.node.addOutput(v.rows, cols)
	}
	return v
}

func failed(format string, args ...any) *Value {
	return &Value{rows: 1, cols: 1, err: fmt.Errorf("autograd: "+format, args...)}
}
