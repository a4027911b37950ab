package autograd

import "slices"

// Gradients returns the gradient of the 1x1 loss by each of the given values, or nil where none reaches it.
func Gradients(loss *Value, by ...*Value) []*Value {
	if loss.err == nil && !loss.is(1, 1) {
		loss = failed("gradients: the loss is %v, not 1x1", loss)
	}
	if loss.err != nil {
		return slices.Repeat([]*Value{loss}, len(by))
	}
	grads := map[*Value]*Value{loss: Scalar(1)}
	for _, n := range slices.Backward(inOrder(loss)) {
		if grads[n.Out[0]] == nil {
			continue
		}
		// A gradient that nobody asked for costs nothing: no plan will include it.
		for i, grad := range n.Op.backward(n, grads[n.Out[0]]) {
			if earlier := grads[n.In[i]]; earlier != nil {
				grad = earlier.Add(grad)
			}
			grads[n.In[i]] = grad
		}
	}
	result := make([]*Value, len(by))
	for i, v := range by {
		result[i] = grads[v]
	}
	return result
}

// inOrder returns the nodes that the values need, each after those that it reads.
func inOrder(values ...*Value) (nodes []*Node) {
	seen := map[*Node]bool{nil: true}
	var visit func(values []*Value)
	visit = func(values []*Value) {
		for _, v := range values {
			if v != nil && !seen[v.node] {
				seen[v.node] = true
				visit(v.node.In)
				nodes = append(nodes, v.node)
			}
		}
	}
	visit(values)
	return nodes
}
