package autograd

import (
	"fmt"

	"github.com/lncast/lncast/kernels"
)

// call is a node as the CPU runs it: a kernel that can make any range of the rows of its outputs.
type call struct {
	in      []input
	out     []*Value
	written int // how many inputs, from the first, it changes
	// units is the number of rows, or of panels if the call is alone in cutting its work by columns.
	units     int
	byColumns bool
	// sums says that its units are its inputs' rows, which it adds up in parts; see sumInParts.
	sums bool
	// cost is roughly the time of one unit, in multiply-adds of a matrix product.
	cost int
	run  func(t *tile)
	// node is what it computes. A call that only lays out an operand has none, and says how it rearranges that.
	node       *Node
	rearranges string
}

// input is a value that a call reads: the rows of its tile, or all of it.
type input struct {
	value *Value
	tiled bool
}

// tile is what a call sees of one range of units.
type tile struct {
	from, to int
	in, out  []kernels.Matrix
	err      error
	spans    []span // of this run, if it is profiled
}

// What an element costs beside a multiply-add in a matrix product.
const (
	lightCost = 4
	heavyCost = 24
)

func (c *cpu) lower(plan *Plan) (setup, step []*call) {
	constant := map[*Value]bool{}
	// Calls are sorted anew, since a product's constant operand can be packed once.
	emit := func(k *call) {
		fixed := k.written == 0
		for _, in := range k.in {
			fixed = fixed && (in.value == nil || constant[in.value] || in.value.initial != nil && !in.value.variable)
		}
		for _, o := range k.out {
			constant[o] = fixed
		}
		if fixed {
			setup = append(setup, k)
		} else {
			step = append(step, k)
		}
	}
	for _, nodes := range [][]*Node{plan.Setup, plan.Step} {
		for _, n := range nodes {
			if op, ok := n.Op.(OpMatMul); ok {
				c.lowerProduct(op, n, emit)
			} else {
				emit(c.lowerNode(n))
			}
		}
	}
	return setup, step
}

// newCall returns a call that reads, of each input with as many rows as the result, only its tile's rows.
func newCall(n *Node) *call {
	k := &call{node: n, out: n.Out, units: n.Out[0].rows, written: len(n.Written())}
	cols := n.Out[0].cols
	for _, v := range n.In {
		k.in = append(k.in, input{v, v != nil && v.rows == k.units})
		if v != nil {
			cols = max(cols, v.cols)
		}
	}
	if k.written > 0 {
		k.out = nil
	}
	k.cost = lightCost * cols
	return k
}

func (c *cpu) lowerNode(n *Node) *call {
	k, s := newCall(n), c.kernels
	heavy := k.cost / lightCost * heavyCost
	switch op := n.Op.(type) {
	case OpBinary:
		k.run = func(t *tile) { s.Binary(op.F, t.out[0], t.in[0], t.in[1]) }
	case OpSigmoid:
		k.cost, k.run = heavy, func(t *tile) { s.Sigmoid(t.out[0], t.in[0]) }
	case OpBroadcast:
		k.run = func(t *tile) { s.Broadcast(t.out[0], t.in[0]) }
	case OpColumns:
		k.run = func(t *tile) { s.Broadcast(t.out[0], t.in[0].ColRange(op.From, op.From+t.out[0].Cols)) }
	case OpConcat:
		k.run = func(t *tile) {
			from := 0
			for _, part := range t.in {
				s.Broadcast(t.out[0].ColRange(from, from+part.Cols), part)
				from += part.Cols
			}
		}
	case OpRowSum:
		k.run = func(t *tile) { s.RowSum(t.out[0], t.in[0]) }
	case OpRowDot:
		k.run = func(t *tile) { s.RowDot(t.out[0], t.in[0], t.in[1]) }
	case OpCutoff:
		k.cost, k.run = 2*heavy, func(t *tile) { s.Cutoff(t.out[0], t.in[0], op.K) }
	case OpNorm:
		k.cost, k.run = heavy/2, func(t *tile) { s.Norm(t.out[0], t.out[1], t.in[0], t.in[1], t.in[2], t.in[3], op.ReLU) }
	case OpNormGrad:
		k.cost, k.run = heavy/2, func(t *tile) { s.NormGrad(t.out[0], t.out[1], t.out[2], t.in[0], t.in[1], t.in[2], t.in[3]) }
	case OpCrossEntropy:
		k.cost, k.run = heavy, func(t *tile) { s.CrossEntropy(t.out[0], t.out[1], t.in[0], op.Targets.checked, t.from) }
	case OpUniform:
		k.cost, k.run = 2*heavy, func(t *tile) { s.Uniform(t.out[0], t.from, op.Key.Derive(uint64(t.in[0].Data[0]))) }
	case OpChoose:
		k.cost, k.run = 400*heavyCost, func(t *tile) {
			key := op.Key.Derive(uint64(t.in[0].Data[0]))
			for i := range t.to - t.from {
				t.out[0].Row(i)[0] = float32(key.Permute(t.from+i, op.N))
			}
		}
	case OpAssign:
		k.run = func(t *tile) { s.Broadcast(t.in[0], t.in[1]) }
	case OpAdam:
		k.cost, k.run = heavy, func(t *tile) { s.Adam(t.in[0], t.in[1], t.in[2], t.in[3], op.Adam, int(t.in[4].Data[0])) }
	case OpRMSprop:
		k.cost, k.run = heavy, func(t *tile) { s.RMSprop(t.in[0], t.in[1], t.in[2], op.RMSprop) }
	case OpSparseMul:
		k.in[0].tiled = false
		k.cost = lightCost * n.Out[0].cols * (1 + op.A.csr.Count()/op.A.csr.Rows)
		k.run = func(t *tile) { s.SpMM(t.out[0], op.A.checked, t.from, t.in[0]) }
		if n.In[1] != nil {
			k.run = func(t *tile) {
				t.eachNumbered(t.in[1], op.A, func(i, row int) { s.SpMM(t.out[0].RowRange(i, i+1), op.A.checked, row, t.in[0]) })
			}
		}
	case OpScatter:
		k.in[0].tiled, k.in[1].tiled = false, false
		k.run = func(t *tile) {
			clearRows(t.out[0])
			t.eachNumbered(t.in[1], op.A, func(i, row int) { s.AddSpMMT(t.out[0], t.from, op.A.checked, row, t.in[0].Row(i)) })
		}
	case OpSparseRows:
		k.run = func(t *tile) {
			clearRows(t.out[0])
			t.eachNumbered(t.in[0], op.A, func(i, row int) {
				columns, values := op.A.checked.Row(row)
				for p, j := range columns {
					t.out[0].Row(i)[j] = values[p]
				}
			})
		}
	default:
		panic(fmt.Sprintf("autograd: the CPU has no kernel for %T", op))
	}
	return k
}

// eachNumbered calls do with each place in the column numbers and the row of a that it names.
func (t *tile) eachNumbered(numbers kernels.Matrix, a *Sparse, do func(i, row int)) {
	for i := range numbers.Rows {
		number := numbers.Row(i)[0]
		if row := int(number); float32(row) == number && row >= 0 && row < a.csr.Rows {
			do(i, row)
		} else {
			t.err = fmt.Errorf("autograd: %v is not the number of one of %d rows", number, a.csr.Rows)
		}
	}
}

func clearRows(m kernels.Matrix) { clear(m.Data[:(m.Rows-1)*m.Stride+m.Cols]) }
