//go:build linux && cgo

package cuda

// #include "ops.h"
import "C"

import (
	"fmt"
	"math"
	"slices"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/kernels"
)

type cOp = C.Op // cgo embeds a C type only under a Go name

// op is a C.Op whose operands have no addresses yet.
type op struct {
	cOp
	out, in []view
	pieces  int // the blocks that it takes, unless it is part of a chain of rows
}

func (o *op) kernel() kernel {
	switch o.code {
	case C.OP_PRODUCT:
		return productKernel
	case C.OP_ASSIGN, C.OP_ADAM, C.OP_RMSPROP:
		return updateKernel
	}
	return rowKernel
}

// view is a way to read or write a matrix. The zero view is an absent operand.
type view struct {
	*matrix
	offset, rowStep, colStep int
	whole                    bool // a row of the result may need any of its rows
}

// view repeats a matrix of one row or one column.
func (m *matrix) view() view {
	return view{matrix: m, rowStep: min(m.rows-1, 1) * m.cols, colStep: min(m.cols-1, 1)}
}

func (v view) asWhole() view {
	v.whole = true
	return v
}

func (v view) transposed() view {
	v.rowStep, v.colStep = v.colStep, v.rowStep
	return v.asWhole()
}

func (v view) fromColumn(j int) view {
	v.offset += j
	return v
}

func temporary(rows, cols int) view { return (&matrix{rows: rows, cols: cols}).view() }

// lowering turns the nodes of one plan into ops.
type lowering struct {
	backend  *backend
	matrices map[*autograd.Value]*matrix
	ops      []*op
}

func (b *backend) lower(plan *autograd.Plan) (setup, step []*op) {
	l := &lowering{backend: b, matrices: map[*autograd.Value]*matrix{}}
	kept := slices.Clone(plan.Outputs)
	for _, n := range plan.Setup {
		for _, v := range n.Out {
			if slices.ContainsFunc(plan.Step, func(reader *autograd.Node) bool { return slices.Contains(reader.In, v) }) {
				kept = append(kept, v)
			}
		}
	}
	for _, v := range kept {
		l.matrices[v] = b.keep(v)
	}
	for _, n := range plan.Setup {
		l.node(n)
	}
	setup, l.ops = l.ops, nil
	for _, n := range plan.Step {
		l.node(n)
	}
	return setup, l.ops
}

func (l *lowering) views(values []*autograd.Value) []view {
	views := make([]view, len(values))
	for i, v := range values {
		switch {
		case v == nil:
			continue
		case v.IsLeaf():
			l.matrices[v] = l.backend.keep(v)
		case l.matrices[v] == nil:
			l.matrices[v] = &matrix{rows: v.Rows(), cols: v.Cols()}
		}
		views[i] = l.matrices[v].view()
	}
	return views
}

// emit adds an op with the shape of its first output.
func (l *lowering) emit(code C.int, out []view, in ...view) *op {
	o := &op{cOp: C.Op{code: code, rows: C.int(out[0].rows), cols: C.int(out[0].cols)}, out: out, in: in}
	l.ops = append(l.ops, o)
	return o
}

func (l *lowering) node(n *autograd.Node) {
	in, out := l.views(n.In), l.views(n.Out)
	switch kind := n.Op.(type) {
	case autograd.OpBinary:
		l.emit([...]C.int{
			kernels.Add: C.OP_ADD, kernels.Sub: C.OP_SUB, kernels.Mul: C.OP_MUL, kernels.Div: C.OP_DIV, kernels.Gate: C.OP_GATE,
			kernels.TimesSign: C.OP_TIMES_SIGN, kernels.SigmoidGrad: C.OP_SIGMOID_GRAD,
		}[kind.F], out, in...)
	case autograd.OpSigmoid:
		l.emit(C.OP_SIGMOID, out, in...)
	case autograd.OpBroadcast:
		l.emit(C.OP_COPY, out, in...)
	case autograd.OpColumns:
		l.emit(C.OP_COPY, out, in[0].fromColumn(kind.From))
	case autograd.OpConcat:
		from := 0
		for _, part := range in {
			l.emit(C.OP_COPY, []view{out[0].fromColumn(from)}, part).cols = C.int(part.cols)
			from += part.cols
		}
	case autograd.OpRowSum:
		l.emit(C.OP_ROW_SUM, out, in...).cols = C.int(in[0].cols)
	case autograd.OpRowDot:
		l.emit(C.OP_ROW_DOT, out, in...).cols = C.int(in[0].cols)
	case autograd.OpCutoff:
		o := l.emit(C.OP_CUTOFF, out, in...)
		o.cols, o.count = C.int(in[0].cols), C.int(min(kind.K, math.MaxInt32))
	case autograd.OpNorm:
		l.emit(C.OP_NORM, out, in...).relu = flag(kind.ReLU)
	case autograd.OpNormGrad:
		l.emit(C.OP_NORM_GRAD, out, in...)
	case autograd.OpUniform:
		l.emit(C.OP_UNIFORM, out, in...).key = key(kind.Key)
	case autograd.OpChoose:
		o := l.emit(C.OP_CHOOSE, out, in...)
		o.key, o.count = key(kind.Key), C.int(kind.N)
	case autograd.OpMatMul:
		l.product(kind, out[0], in)
	case autograd.OpSparseMul:
		l.sparseProduct(kind.A.CSR(), out, in[0].asWhole(), in[1])
	case autograd.OpScatter:
		l.emitSparse(C.OP_SCATTER, l.sparse(kind.A.CSR()), out, in[0].asWhole(), in[1].asWhole()).depth = C.int(in[0].rows)
	case autograd.OpSparseRows:
		l.emit(C.OP_ZERO, out)
		l.emitSparse(C.OP_ADD_SPARSE_ROW, l.sparse(kind.A.CSR()), out, view{}, in[0]).factor = 1
	case autograd.OpCrossEntropy:
		targets := l.sparse(kind.Targets.CSR())
		l.emitSparse(C.OP_CROSS_ENTROPY, targets, out, in[0], view{}).cols = C.int(in[0].cols)
		l.emitSparse(C.OP_ADD_SPARSE_ROW, targets, out[1:], view{}, view{}).factor = -1
	case autograd.OpAssign:
		l.update(C.OP_ASSIGN, in, kind.Writes(), kernels.Adam{}, 0)
	case autograd.OpAdam:
		l.update(C.OP_ADAM, in, kind.Writes(), kind.Adam, 0)
	case autograd.OpRMSprop:
		l.update(C.OP_RMSPROP, in, kind.Writes(), kernels.Adam{Rate: kind.Rate, Beta2: kind.Decay, Epsilon: kind.Epsilon}, kind.Clip)
	default:
		panic(fmt.Sprintf("cuda: there is no kernel for %T", kind))
	}
}

func (l *lowering) update(code C.int, operands []view, written int, a kernels.Adam, clip float64) {
	if clip <= 0 {
		clip = math.Inf(1)
	}
	o := l.emit(code, operands[:written], operands[written:]...)
	o.pieces = ceilDiv(operands[0].rows*operands[0].cols, C.UPDATE_SPAN)
	o.optimiser = C.Optimiser{
		rate: C.float(a.Rate), epsilon: C.float(a.Epsilon), clip: C.float(clip),
		beta1: C.float(a.Beta1), rest1: C.float(1 - a.Beta1), log_beta1: C.float(math.Log(a.Beta1)),
		beta2: C.float(a.Beta2), rest2: C.float(1 - a.Beta2), log_beta2: C.float(math.Log(a.Beta2)),
	}
}

func key(k kernels.Key) [2]C.uint { return [2]C.uint{C.uint(k[0]), C.uint(k[1])} }

func flag(set bool) C.int {
	if set {
		return 1
	}
	return 0
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
