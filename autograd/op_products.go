package autograd

import (
	"fmt"
	"sync"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/tensor"
)

// OpMatMul multiplies its first two inputs, either of them transposed. The planner may fold in a row of biases
// and an addend, as its third and fourth inputs, and a ReLU.
type OpMatMul struct{ TransA, TransB, ReLU bool }

// MatMul returns v·b.
func (v *Value) MatMul(b *Value) *Value { return matMul(v, false, b, false) }

// MatMulT returns v·bᵀ.
func (v *Value) MatMulT(b *Value) *Value { return matMul(v, false, b, true) }

// TMatMul returns vᵀ·b.
func (v *Value) TMatMul(b *Value) *Value { return matMul(v, true, b, false) }

func matMul(a *Value, transA bool, b *Value, transB bool) *Value {
	rows, depth, depthOfB, cols := a.rows, a.cols, b.rows, b.cols
	if transA {
		rows, depth = depth, rows
	}
	if transB {
		depthOfB, cols = cols, depthOfB
	}
	return record("matmul", depth == depthOfB, OpMatMul{TransA: transA, TransB: transB}, rows, cols, a, b, nil, nil)
}

func (op OpMatMul) backward(n *Node, grad *Value) []*Value {
	a, b := n.In[0], n.In[1]
	switch {
	case op.TransA:
		return []*Value{b.MatMulT(grad), a.MatMul(grad)}
	case op.TransB:
		return []*Value{grad.MatMul(b), grad.TMatMul(a)}
	}
	return []*Value{grad.MatMulT(b), a.TMatMul(grad)}
}

// Sparse is a constant sparse matrix, such as a graph's adjacency.
type Sparse struct {
	csr        *tensor.CSR
	checked    *kernels.Sparse
	err        error
	transposed func() *Sparse
}

// NewSparse returns a constant. The matrix must not change.
func NewSparse(m *tensor.CSR) *Sparse {
	checked, err := kernels.NewSparse(m.Rows, m.Cols, m.Offsets, m.Columns, m.Values)
	return &Sparse{m, checked, err, sync.OnceValue(func() *Sparse { return NewSparse(m.Transpose()) })}
}

// CSR returns the matrix.
func (s *Sparse) CSR() *tensor.CSR { return s.csr }

func (s *Sparse) record(name string, fits bool, op Op, rows, cols int, in ...*Value) *Value {
	if s.err != nil {
		return failed("%s: %w", name, s.err)
	}
	return record(fmt.Sprintf("%s with a sparse %dx%d", name, s.csr.Rows, s.csr.Cols), fits, op, rows, cols, in...)
}

// OpSparseMul multiplies A by its first input. A second input, a column of row numbers, selects rows of A.
type OpSparseMul struct{ A *Sparse }

// Mul returns s·x.
func (s *Sparse) Mul(x *Value) *Value { return s.MulRows(x, nil) }

// MulRows returns the rows of s·x that the column rows numbers, and computes no others. nil means all.
func (s *Sparse) MulRows(x, rows *Value) *Value {
	count := s.csr.Rows
	if rows != nil {
		count = rows.rows
	}
	return s.record("product", s.csr.Cols == x.rows && (rows == nil || rows.cols == 1), OpSparseMul{s}, count, x.cols, x, rows)
}

func (op OpSparseMul) backward(n *Node, grad *Value) []*Value {
	x, rows := n.In[0], n.In[1]
	if rows == nil {
		return []*Value{op.A.transposed().Mul(grad)}
	}
	return []*Value{record("scatter", true, OpScatter(op), x.rows, x.cols, grad, rows)}
}

// OpScatter multiplies the transpose of the rows of A that its second input numbers by its first input.
type OpScatter struct{ A *Sparse }

func (op OpScatter) backward(n *Node, grad *Value) []*Value {
	return []*Value{op.A.MulRows(grad, n.In[1])}
}

// Gather returns the rows of v that the column rows numbers. nil means all.
func (v *Value) Gather(rows *Value) *Value {
	if rows == nil {
		return v
	}
	diagonal := make([]tensor.Entry, v.rows)
	for i := range diagonal {
		diagonal[i] = tensor.Entry{Row: i, Col: i, Value: 1}
	}
	return NewSparse(tensor.NewCSR(v.rows, v.rows, diagonal)).MulRows(v, rows)
}

// OpSparseRows writes out the rows of A that its input numbers.
type OpSparseRows struct {
	noGradient
	A *Sparse
}

// Gather returns the rows of s that the column rows numbers, with their zeros written out.
func (s *Sparse) Gather(rows *Value) *Value {
	return s.record("gather", rows.cols == 1, OpSparseRows{A: s}, rows.rows, s.csr.Cols, rows)
}
