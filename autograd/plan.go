package autograd

import (
	"errors"
	"slices"

	"github.com/lncast/lncast/kernels"
)

// Plan is the work that some values need, and no more. In each list a node follows those that it reads.
type Plan struct {
	// Setup depends on constants alone, and runs once.
	Setup []*Node
	// Step runs each time. Its updates come last.
	Step []*Node
	// Outputs can be read after a run.
	Outputs []*Value
}

func newPlan(values []*Value) (*Plan, error) {
	plan := &Plan{}
	for _, v := range values {
		switch {
		case v == nil:
			return nil, errors.New("autograd: cannot compile a nil value")
		case v.err != nil:
			return nil, v.err
		case v.IsLeaf() || v.node.Written() == nil:
			plan.Outputs = append(plan.Outputs, v)
		}
	}

	var updates []*Node
	varying, written, uses := map[*Node]bool{}, map[*Value]bool{}, map[*Value]int{}
	for _, n := range inOrder(values...) {
		for i, v := range n.In {
			if v == nil || slices.Index(n.In, v) < i && isReLU(n) {
				continue
			}
			if !v.IsLeaf() && v.node.Written() != nil {
				return nil, errors.New("autograd: an update has no result to compute with")
			}
			uses[v]++
			varying[n] = varying[n] || v.variable || varying[v.node]
		}
		for _, v := range n.Written() {
			if written[v] {
				return nil, errors.New("autograd: a variable is updated twice in one run")
			}
			written[v] = true
		}
		switch {
		case n.Written() != nil:
			updates = append(updates, n)
		case varying[n]:
			plan.Step = append(plan.Step, n)
		default:
			plan.Setup = append(plan.Setup, n)
		}
	}
	for _, v := range plan.Outputs {
		uses[v]++
	}
	plan.Setup, plan.Step = fuse(plan.Setup, uses), append(fuse(plan.Step, uses), updates...)
	return plan, nil
}

func isReLU(n *Node) bool { return n.Op == OpBinary{kernels.Gate} && n.In[0] == n.In[1] }

// fuse folds sums and ReLUs into the products and norms before them, where nothing else needs the value between.
// It leaves the graph's own nodes as they are, since other plans may need them so.
func fuse(nodes []*Node, uses map[*Value]int) []*Node {
	makers := map[*Value]*Node{}
	fused := make([]*Node, 0, len(nodes))
	for _, n := range nodes {
		for i, v := range n.In {
			if maker := makers[v]; maker != nil && v == maker.Out[0] && uses[v] == 1 {
				if both := absorb(maker, n, i); both != nil {
					fused = slices.DeleteFunc(fused, func(other *Node) bool { return other == maker })
					n = both
					break
				}
			}
		}
		// Moving a node later is safe only while no by-product of it has been read.
		for _, v := range n.In {
			if maker := makers[v]; maker != nil && v != maker.Out[0] {
				delete(makers, maker.Out[0])
			}
		}
		for _, v := range n.Out {
			makers[v] = n
		}
		fused = append(fused, n)
	}
	return fused
}

// absorb returns one node that does the work of maker and of next, whose ith input it makes. Else it returns nil.
func absorb(maker, next *Node, i int) *Node {
	result := next.Out[0]
	both := &Node{Op: maker.Op, In: slices.Clone(maker.In), Out: slices.Concat(next.Out, maker.Out[1:])}
	var other *Value // what next adds
	if next.Op == (OpBinary{kernels.Add}) && next.In[i].is(result.rows, result.cols) {
		other = next.In[1-i]
	}
	fill := func(slot, rows int) bool {
		fits := other != nil && both.In[slot] == nil && other.is(rows, result.cols)
		if fits {
			both.In[slot] = other
		}
		return fits
	}
	switch op := maker.Op.(type) {
	case OpMatMul:
		if !op.ReLU && (isReLU(next) || fill(2, 1) || fill(3, result.rows)) {
			op.ReLU = isReLU(next)
			both.Op = op
			return both
		}
	case OpNorm:
		if !op.ReLU && (isReLU(next) || fill(3, result.rows)) {
			both.Op = OpNorm{ReLU: isReLU(next)}
			return both
		}
	}
	return nil
}
