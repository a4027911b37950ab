package autograd

import "github.com/lncast/lncast/kernels"

// Update is an op that changes variables. It happens if its result is given to [Compile], and is of no other use.
// Everything else in the same run sees the variables as they were before it.
type Update interface {
	Op
	// Writes returns how many of the node's inputs, from the first, it changes.
	Writes() int
}

// OpAssign copies its second input to its first.
type OpAssign struct{ noGradient }

// OpAdam updates weights, their running mean and their running mean square, given a gradient and the step number.
type OpAdam struct {
	noGradient
	kernels.Adam
}

// OpRMSprop updates weights and their running mean square, given a gradient.
type OpRMSprop struct {
	noGradient
	kernels.RMSprop
}

// Writes implements [Update].
func (OpAssign) Writes() int { return 1 }

// Writes implements [Update].
func (OpAdam) Writes() int { return 3 }

// Writes implements [Update].
func (OpRMSprop) Writes() int { return 2 }

// Assign returns the update that sets the variable v to next.
func (v *Value) Assign(next *Value) *Value {
	return v.update("assign", next.is(v.rows, v.cols), OpAssign{}, next)
}

// Adam returns the update that moves the variable v against grad. The 1x1 step counts from 1.
func (v *Value) Adam(grad, step *Value, o kernels.Adam) *Value {
	return v.update("adam", grad.is(v.rows, v.cols) && step.is(1, 1), OpAdam{Adam: o}, grad, step)
}

// RMSprop returns the update that moves the variable v against grad.
func (v *Value) RMSprop(grad *Value, o kernels.RMSprop) *Value {
	return v.update("rmsprop", grad.is(v.rows, v.cols), OpRMSprop{RMSprop: o}, grad)
}

// update records op on v, on as many new variables as it keeps state in, and on the values that it reads.
func (v *Value) update(name string, fits bool, op Update, reads ...*Value) *Value {
	if !v.variable && v.err == nil {
		return failed("%s: only a variable can be updated", name)
	}
	in := []*Value{v}
	for len(in) < op.Writes() {
		in = append(in, Zeros(v.rows, v.cols))
	}
	for _, read := range reads {
		if read.variable {
			read = read.StopGradient() // a copy, so that the order of updates never matters
		}
		in = append(in, read)
	}
	return record(name, fits, op, v.rows, v.cols, in...)
}

// Written returns the variables that the node changes.
func (n *Node) Written() []*Value {
	if update, ok := n.Op.(Update); ok {
		return n.In[:update.Writes()]
	}
	return nil
}
