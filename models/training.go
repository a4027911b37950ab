package models

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

// Network is a model whose learning is mostly epochs of gradient descent.
type Network interface {
	Model
	// NewTraining prepares those epochs without running any, so that they can be timed or watched.
	NewTraining(ctx context.Context, data *dataset.Dataset, run Run) (*Training, error)
}

// Training is a network on a backend, with the steps that make one epoch. Close it after use.
type Training struct {
	autograd.Backend

	steps    []Step
	programs []autograd.Program // of one epoch, in order
}

// Step is one kind of optimiser step.
type Step struct {
	Loss    *autograd.Value
	Updates []*autograd.Value
	// PerEpoch is how many times in a row an epoch takes it.
	PerEpoch int
}

func (s Step) values() []*autograd.Value { return append([]*autograd.Value{s.Loss}, s.Updates...) }

// NewBackend returns the device that the run computes on.
func (r Run) NewBackend() (autograd.Backend, error) {
	if r.Backend != nil {
		return r.Backend()
	}
	return r.Profiler.NewCPU(r.Pool)
}

// NewTraining compiles the steps of an epoch.
func (r Run) NewTraining(steps ...Step) (*Training, error) {
	backend, err := r.NewBackend()
	if err != nil {
		return nil, err
	}
	t := &Training{Backend: backend, steps: steps}
	for _, step := range steps {
		program, err := autograd.Compile(backend, step.values()...)
		if err != nil {
			return nil, errors.Join(err, backend.Close())
		}
		t.programs = append(t.programs, slices.Repeat([]autograd.Program{program}, step.PerEpoch)...)
	}
	return t, nil
}

// Epoch runs one epoch. It allocates nothing.
func (t *Training) Epoch(ctx context.Context) error {
	for _, step := range t.programs {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := step.Run(); err != nil {
			return err
		}
	}
	return nil
}

// Cost returns the work of one epoch. Its working set is that of the largest step.
func (t *Training) Cost() (epoch autograd.Cost, err error) {
	for _, step := range t.steps {
		cost, err := autograd.CostOf(step.values()...)
		if err != nil {
			return epoch, err
		}
		epoch.FLOPs += float64(step.PerEpoch) * cost.FLOPs
		epoch.Bytes += float64(step.PerEpoch) * cost.Bytes
		epoch.WorkingSet = max(epoch.WorkingSet, cost.WorkingSet)
	}
	return epoch, nil
}

// checkEvery is the number of epochs between looks at the loss, each of which has to wait for the device.
const checkEvery = 10

// Run runs many epochs and reports their progress. A loss that stops being finite is an error.
func (t *Training) Run(ctx context.Context, run Run, epochs int) error {
	for epoch := 1; epoch <= epochs; epoch++ {
		if err := t.Epoch(ctx); err != nil {
			return err
		}
		if epoch%checkEvery == 0 || epoch == epochs {
			losses := make([]float32, len(t.steps))
			for i, step := range t.steps {
				value, err := finite(t.Read(step.Loss))
				if err != nil {
					return fmt.Errorf("by epoch %d, %w", epoch, err)
				}
				losses[i] = value.Data[0]
			}
			if run.Loss != nil {
				run.Loss(epoch, losses)
			}
		}
		run.Report("training", epoch, epochs)
	}
	return nil
}

// Result computes a value from the trained weights. It is an error if that is not finite.
func (t *Training) Result(v *autograd.Value) (*tensor.Dense, error) {
	return finite(autograd.Evaluate(t.Backend, v))
}

// ErrDiverged says that a training has run away.
var ErrDiverged = errors.New("the training's loss or weights stopped being finite; try a lower rate")

func finite(m *tensor.Dense, err error) (*tensor.Dense, error) {
	if err == nil && CheckFinite(m) != nil {
		return nil, ErrDiverged
	}
	return m, err
}
