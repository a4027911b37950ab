package autograd

import "github.com/lncast/lncast/kernels"

// fewRows is the most rows at which reading a product's right operand costs about as much as multiplying by it.
const fewRows = 64

// lowerProduct chooses how to lay out and cut a matrix product, and emits the calls for it.
func (c *cpu) lowerProduct(op OpMatMul, n *Node, emit func(*call)) {
	s, a, b, result := c.kernels, n.In[0], n.In[1], n.Out[0]
	rows, cols, depth := result.rows, result.cols, op.depth(n)
	p := kernels.Product{ReLU: op.ReLU}
	if op.TransA {
		p.ALayout = kernels.Transposed
	}

	// Rather than transpose a large b for a few rows, compute (b·aᵀ)ᵀ. That also reads b by rows, as an
	// optimiser does, so a layer's backward pass and its update share one trip through the weights.
	bare := op == OpMatMul{TransB: true} && n.In[2] == nil && n.In[3] == nil
	if bare && rows <= fewRows && 2*rows*(depth+cols) < depth*cols {
		aT, resultT := &Value{rows: depth, cols: rows}, &Value{rows: cols, cols: rows}
		emit(c.transpose(aT, a))
		c.lowerProduct(OpMatMul{}, &Node{OpMatMul{}, []*Value{b, aT, nil, nil}, []*Value{resultT}}, emit)
		emit(c.transpose(result, resultT))
		return
	}

	if op == (OpMatMul{TransA: true}) && n.In[2] == nil && n.In[3] == nil && !a.IsLeaf() && a.rows*a.cols >= tallValues && depth >= 4*parts*cols {
		c.sumInParts(n, emit)
		return
	}

	k := newCall(n)
	k.in[0].tiled, k.in[1].tiled = !op.TransA, false
	k.cost = depth * max(cols, lightCost)
	if op.TransB {
		p.BLayout, k.in[1].value = kernels.Packed, c.pack(b, emit)
	}
	width := s.PanelWidth()
	operands := func(t *tile) kernels.Product {
		p := p
		p.A, p.B, p.Bias, p.Addend = t.in[0], t.in[1], t.in[2], t.in[3]
		return p
	}
	if rows <= fewRows && cols > fewRows && rows*k.cost > 2*leastTile {
		// Cut by rows, every tile would read all of b.
		k.byColumns, k.units, k.cost = true, (cols+width-1)/width, rows*depth*width
		for i := range k.in {
			k.in[i].tiled = false
		}
		k.run = func(t *tile) { s.GemmColumns(t.out[0], operands(t), t.from*width, min(t.to*width, cols)) }
	} else {
		k.run = func(t *tile) {
			p := operands(t)
			if op.TransA {
				p.A = p.A.ColRange(t.from, t.to)
			}
			s.Gemm(t.out[0], p)
		}
	}
	emit(k)
}

// A product along the rows of a tall operand is summed in a fixed number of parts, a fixed number of rows at a time.
// Since neither goes by the threads, nor do the bits of the result.
const (
	tallValues = 1 << 22
	parts      = 16
	partStep   = 48
)

func partRows(rows int) int { return (rows + parts*partStep - 1) / (parts * partStep) * partStep }

// sumInParts emits aᵀ·b so that it takes a tile by tile from the stage that makes it. A matrix that nothing
// else needs whole, such as the gradient of all pairs' scores, is then never stored.
func (c *cpu) sumInParts(n *Node, emit func(*call)) {
	a, b, result := n.In[0], n.In[1], n.Out[0]
	height := partRows(a.rows)
	count := (a.rows + height - 1) / height
	sums := &Value{rows: count * result.rows, cols: result.cols}
	emit(&call{node: n, sums: true, in: []input{{a, true}, {b, true}}, out: []*Value{sums}, units: a.rows, cost: result.rows * result.cols,
		run: func(t *tile) {
			part := t.from / height
			sum, p := t.out[0].RowRange(part*result.rows, (part+1)*result.rows), kernels.Product{A: t.in[0], ALayout: kernels.Transposed, B: t.in[1]}
			if t.from%height > 0 {
				p.Addend = sum
			}
			c.kernels.Gemm(sum, p)
		}})
	emit(&call{rearranges: "add parts", in: []input{{value: sums}}, out: n.Out, units: result.rows, cost: count * lightCost * result.cols,
		run: func(t *tile) {
			c.kernels.Broadcast(t.out[0], t.in[0].RowRange(t.from, t.to))
			for first := result.rows; first < sums.rows; first += result.rows {
				c.kernels.Binary(kernels.Add, t.out[0], t.out[0], t.in[0].RowRange(first+t.from, first+t.to))
			}
		}})
}

func (c *cpu) transpose(result, x *Value) *call {
	return &call{rearranges: "transpose", in: []input{{value: x}}, out: []*Value{result}, units: result.rows, cost: 2 * lightCost * result.cols,
		run: func(t *tile) { c.kernels.Transpose(t.out[0], t.in[0].ColRange(t.from, t.to)) }}
}

// pack returns the packed form of the transposed operand b.
func (c *cpu) pack(b *Value, emit func(*call)) *Value {
	panels, size := c.kernels.PackedShape(b.cols, b.rows)
	packed := &Value{rows: panels, cols: size}
	emit(&call{rearranges: "pack", in: []input{{value: b}}, out: []*Value{packed}, units: panels, byColumns: true, cost: 2 * lightCost * size,
		run: func(t *tile) { c.kernels.Pack(t.out[0], t.in[0], kernels.Transposed, t.from, t.to) }})
	return packed
}
