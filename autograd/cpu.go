package autograd

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/tensor"
)

// cpu is the backend for the host. It turns a plan into calls of kernels (cpu_kernels.go), chains those that
// work row by row into stages (cpu_schedule.go), gives their values memory (cpu_memory.go),
// and runs each stage one tile of rows at a time, while the tile is in the cache (cpu_program.go).
type cpu struct {
	kernels  *kernels.Set
	pool     *kernels.Pool
	kept     map[*Value]kernels.Matrix // what outlives a run
	profiler *Profiler                 // or nil
}

var errClosed = errors.New("autograd: the backend is closed")

// NewCPU returns a backend that runs on the threads of pool, with the kernels of [kernels.Default].
func NewCPU(pool *kernels.Pool) (Backend, error) {
	return (*Profiler)(nil).NewCPU(pool)
}

func (c *cpu) Load(plan *Plan) (Program, error) {
	if c.kept == nil {
		return nil, errClosed
	}
	setup, step := c.lower(plan)
	keep := slices.Clone(plan.Outputs)
	fromSetup := map[*Value]bool{}
	for _, call := range setup {
		for _, o := range call.out {
			fromSetup[o] = true
		}
	}
	for _, call := range slices.Concat(setup, step) {
		for _, in := range call.in {
			if v := in.value; v != nil && (v.initial != nil || v.variable || fromSetup[v] && slices.Contains(step, call)) {
				keep = append(keep, v)
			}
		}
	}
	for _, v := range keep {
		c.keep(v)
	}
	if err := c.newProgram(setup, keep).Run(); err != nil {
		return nil, err
	}
	return c.newProgram(step, keep), nil
}

// keep gives v memory of its own, if it has none yet.
func (c *cpu) keep(v *Value) kernels.Matrix {
	m, ok := c.kept[v]
	if !ok {
		m = kernels.NewMatrix(v.rows, v.cols)
		if v.initial != nil {
			c.kernels.Broadcast(m, v.initial.Matrix())
		}
		c.kept[v] = m
	}
	return m
}

func (c *cpu) Read(v *Value) (*tensor.Dense, error) {
	_, ok := c.kept[v]
	switch {
	case c.kept == nil:
		return nil, errClosed
	case v.err != nil:
		return nil, v.err
	case !ok && !v.IsLeaf():
		return nil, errors.New("autograd: read: the value is not an output of any program")
	}
	result := tensor.NewDense(v.rows, v.cols)
	c.kernels.Broadcast(result.Matrix(), c.keep(v))
	return result, nil
}

func (c *cpu) Write(v *Value, matrix *tensor.Dense) error {
	switch {
	case c.kept == nil:
		return errClosed
	case v.err != nil:
		return v.err
	case !v.variable:
		return errors.New("autograd: write: only a variable can be written")
	case !v.is(matrix.Rows, matrix.Cols):
		return fmt.Errorf("autograd: write: cannot put %dx%d into %v", matrix.Rows, matrix.Cols, v)
	}
	c.kernels.Broadcast(c.keep(v), matrix.Matrix())
	return nil
}

func (c *cpu) Close() error {
	c.kept = nil
	return nil
}
