// Package models says what a predictor of lncRNA-disease associations is. The packages below it hold the
// data, the predictors and the means to judge them.
package models

import (
	"context"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

// Model is a method with its settings.
type Model interface {
	// Name is the word that selects the model on the command line.
	Name() string
	// Settings lists what can be changed, bound to this model's fields.
	Settings() []Setting
	// Fit learns from data and from nothing else. It does not change the model, so folds may share one.
	Fit(ctx context.Context, data *dataset.Dataset, run Run) (Trained, error)
	// Restore rebuilds what Fit returned for the same data and settings from its State, without training.
	// The state may come from a file: whatever does not fit is an error, here and not a panic in Score.
	Restore(data *dataset.Dataset, state State) (Trained, error)
}

// Scorer gives pairs their scores. It is safe for concurrent use.
type Scorer interface {
	// Score returns lncRNAs x diseases scores for the given nodes of the training data; nil means all.
	// Higher is likelier. A pair's score does not depend on which others are asked for.
	Score(ctx context.Context, run Run, lncRNAs, diseases []int) (*tensor.Dense, error)
}

// Trained is what a model has learned.
type Trained interface {
	Scorer
	// State returns all that [Model.Restore] needs to give the same scores, bit for bit.
	State() State
}

// TwoStage is a model that learns embeddings and then a classifier on them.
type TwoStage interface {
	Model
	// Embed runs the first stage on data, and returns a model whose Fit runs only the second.
	// That Fit may be given fewer pairs than data has; it still takes none of data's pairs for a negative example.
	// The two stages in a row, on the same data and run, equal Fit. The returned model has its own copy of the settings.
	Embed(ctx context.Context, data *dataset.Dataset, run Run) (Model, error)
}

// SequenceScorer is a trained model that takes an lncRNA's sequence into account.
type SequenceScorer interface {
	Trained
	// K is the length of the k-mers that it reads, or 0 if it was trained without sequences.
	K() int
	// ScoreNew scores every disease for lncRNAs of which only the k-mer frequencies, one row each, are known.
	ScoreNew(ctx context.Context, run Run, frequencies *tensor.Dense) (*tensor.Dense, error)
	// ScoreVariants scores every disease for one lncRNA of the training data, which keeps its links,
	// with each row of frequencies in turn in place of its own.
	ScoreVariants(ctx context.Context, run Run, lncRNA int, frequencies *tensor.Dense) (*tensor.Dense, error)
}

// Run says how a computation is carried out. The zero value uses one thread and reports nothing.
type Run struct {
	// Seed decides every random choice.
	Seed uint64
	// Pool does the parallel work. Its size never changes a result.
	Pool *kernels.Pool
	// Backend, if set, opens the device that neural networks run on, in place of the CPU. Folds call it concurrently.
	Backend func() (autograd.Backend, error)
	// Profiler, if set, times the ops of neural networks on the CPU.
	Profiler *autograd.Profiler
	// Progress, if set, is told that done of a stage's total units are finished.
	// Folds that run side by side call it concurrently.
	Progress func(stage string, done, total int)
	// Loss, if set, is told a network's losses every few epochs: one for each kind of its optimiser steps.
	// A model that trains several networks passes it on to one of them.
	Loss func(epoch int, losses []float32)
}

// Report passes progress on, if anyone listens.
func (r Run) Report(stage string, done, total int) {
	if r.Progress != nil {
		r.Progress(stage, done, total)
	}
}
