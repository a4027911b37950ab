// Package autograd records computations on matrices, differentiates them, and replays them.
//
// Calling the methods of a [Value] computes nothing: it records a graph. [Gradients] adds the backward pass as more
// of the same graph, and optimiser steps add updates of its variables. [Compile] then plans all that some values
// need and hands the plan to a [Backend], which returns a [Program] that can be run any number of times without
// allocating. Programs of one backend share its variables, so several losses can train the same parameters.
//
// A mistake such as a wrong shape does not panic. It marks the result, and every value made from that,
// and Compile returns it.
//
// To add an op, give it a type, a method of Value and a backward rule in one of the op files,
// a case in each backend (cpu_kernels.go here; lower.go and a kernel in package cuda),
// and a row in the table that they all must pass, internal/conformance/ops.go.
package autograd
