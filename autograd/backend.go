package autograd

import "github.com/lncast/lncast/tensor"

// Backend is a device with its memory. It holds the variables and the outputs of all its programs.
// One goroutine at a time may use it and its programs.
type Backend interface {
	// Load prepares a plan for running, and runs its setup.
	Load(plan *Plan) (Program, error)
	// Read returns a copy of a variable, or of a program's output as the last run left it.
	Read(v *Value) (*tensor.Dense, error)
	// Write sets a variable.
	Write(v *Value, matrix *tensor.Dense) error
	// Close frees all that the backend holds.
	Close() error
}

// Program is a loaded plan.
type Program interface {
	// Run carries out the plan's step once. It may return before the work is done; [Backend.Read] waits.
	Run() error
}

// Compile returns a program that computes the given values and makes the given updates.
func Compile(backend Backend, values ...*Value) (Program, error) {
	plan, err := newPlan(values)
	if err != nil {
		return nil, err
	}
	return backend.Load(plan)
}

// Evaluate computes one value once.
func Evaluate(backend Backend, v *Value) (*tensor.Dense, error) {
	program, err := Compile(backend, v)
	if err != nil {
		return nil, err
	}
	if err := program.Run(); err != nil {
		return nil, err
	}
	return backend.Read(v)
}
