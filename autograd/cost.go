package autograd

import "slices"

// Cost is the work of one run of a program, whatever the backend.
type Cost struct {
	// FLOPs counts a multiply-add as two, and an exponential, a logarithm or a root as one.
	FLOPs float64
	// Bytes is the least traffic: what the step is given is read once, and what it updates or puts out is written once.
	Bytes float64
	// WorkingSet is the size of that data. Values that pass from op to op are not in it.
	WorkingSet float64
}

// CostOf returns the cost of the step that [Compile] plans for the same values.
func CostOf(values ...*Value) (cost Cost, err error) {
	plan, err := newPlan(values)
	if err != nil {
		return cost, err
	}
	made, given := map[*Value]bool{}, map[any]float64{}
	for _, n := range plan.Step {
		cost.FLOPs += n.flops()
		n.reads(func(operand any, bytes float64) {
			if v, dense := operand.(*Value); !dense || !made[v] {
				given[operand] = max(given[operand], bytes)
			}
		})
		for _, v := range n.Written() {
			cost.Bytes += v.bytes()
		}
		for _, v := range n.Out {
			if made[v] = true; slices.Contains(plan.Outputs, v) {
				cost.WorkingSet += v.bytes()
			}
		}
	}
	for _, bytes := range given {
		cost.WorkingSet += bytes
	}
	cost.Bytes += cost.WorkingSet
	return cost, nil
}

func (v *Value) size() float64  { return float64(v.rows) * float64(v.cols) }
func (v *Value) bytes() float64 { return 4 * v.size() }

// links returns the node's sparse operand, if any, and how many of its entries a run meets.
// Rows that are chosen as the step runs are taken to be of average length.
func (n *Node) links() (a *Sparse, count float64) {
	rows := n.Out[0].rows
	switch op := n.Op.(type) {
	case OpSparseMul:
		a = op.A
	case OpSparseRows:
		a = op.A
	case OpCrossEntropy:
		a = op.Targets
	case OpScatter:
		a, rows = op.A, n.In[0].rows
	default:
		return nil, 0
	}
	return a, float64(a.csr.Count()) * float64(rows) / float64(a.csr.Rows)
}

// reads visits each *Value or *Sparse that the node reads, once, with how much of it.
func (n *Node) reads(visit func(operand any, bytes float64)) {
	a, links := n.links()
	if a != nil {
		visit(a, 8*links)
	}
	for i, v := range n.In {
		if v == nil || slices.Index(n.In, v) < i {
			continue
		}
		bytes := v.bytes()
		switch n.Op.(type) {
		case OpSparseMul:
			if i == 0 {
				bytes = min(bytes, 4*links*float64(v.cols))
			}
		case OpColumns:
			bytes = n.Out[0].bytes()
		}
		visit(v, bytes)
	}
}

// bytes is what the node reads and writes, in whichever cache.
func (n *Node) bytes() (total float64) {
	n.reads(func(_ any, bytes float64) { total += bytes })
	written := n.Written()
	if written == nil {
		written = n.Out
	}
	for _, v := range written {
		total += v.bytes()
	}
	return total
}

// flops counts the arithmetic of the op's formula. Copies and random numbers have none.
func (n *Node) flops() float64 {
	result := n.Out[0].size()
	fused := float64(len(n.fused())) * result
	switch op := n.Op.(type) {
	case OpMatMul:
		return 2*result*float64(op.depth(n)) + fused
	case OpSparseMul, OpScatter:
		_, links := n.links()
		return 2 * links * float64(n.Out[0].cols)
	case OpBinary:
		return result
	case OpSigmoid:
		return 3 * result
	case OpRowSum:
		return n.In[0].size()
	case OpRowDot:
		return 2 * n.In[0].size()
	case OpNorm:
		return 7*result + fused
	case OpNormGrad:
		return 9 * result
	case OpCrossEntropy:
		return 8 * n.In[0].size()
	case OpAdam:
		return 12 * result
	case OpRMSprop:
		return 9 * result
	}
	return 0
}

func (op OpMatMul) depth(n *Node) int {
	if op.TransA {
		return n.In[0].rows
	}
	return n.In[0].cols
}

// fused names the ops that the planner has folded into the node.
func (n *Node) fused() (names []string) {
	note := func(name string, present bool) {
		if present {
			names = append(names, name)
		}
	}
	switch op := n.Op.(type) {
	case OpMatMul:
		note("bias", n.In[2] != nil)
		note("add", n.In[3] != nil)
		note("relu", op.ReLU)
	case OpNorm:
		note("add", n.In[3] != nil)
		note("relu", op.ReLU)
	}
	return names
}
