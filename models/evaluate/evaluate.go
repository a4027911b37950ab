// Package evaluate judges models by how they rank known pairs that were kept from them.
package evaluate

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
)

// Protocol says how much of a model is kept from the held-out pairs.
type Protocol string

const (
	// HeldOut hands a model the training part alone.
	HeldOut Protocol = "held-out"
	// Paper lets the embeddings of a [models.TwoStage] see every known pair, and cross-validates only its
	// classifier. That is optimistic, and serves to reproduce published figures. Other models stay held out.
	Paper Protocol = "paper"
)

// MaxSplits is the most folds x repeats of one plan.
const MaxSplits = 100_000

// Plan describes a repeated k-fold cross-validation over the known pairs.
type Plan struct {
	Folds, Repeats int
	Protocol       Protocol
}

// Validate reports what is wrong with a plan, whatever the data.
func (p Plan) Validate() error {
	switch {
	case p.Folds < 2:
		return fmt.Errorf("folds must be at least 2, not %d", p.Folds)
	case p.Repeats < 1:
		return fmt.Errorf("repeats must be at least 1, not %d", p.Repeats)
	case p.Folds > MaxSplits/p.Repeats:
		return fmt.Errorf("%d folds x %d repeats is above the limit of %d", p.Folds, p.Repeats, MaxSplits)
	case p.Protocol != HeldOut && p.Protocol != Paper:
		return fmt.Errorf("protocol must be %s or %s, not %q", HeldOut, Paper, p.Protocol)
	}
	return nil
}

// Result is how one model did.
type Result struct {
	Model string
	// Protocol is the one that applied to this model.
	Protocol Protocol
	Mean     Metrics
	// Folds has each fold's metrics, repeat after repeat. The same place is the same fold in every Result.
	Folds []Metrics
}

// CrossValidate trains and measures each model on the same folds, side by side where the pool has threads.
// A model's result depends on run.Seed, but not on the threads or on the other models.
func CrossValidate(ctx context.Context, run models.Run, data *dataset.Dataset, plan Plan, candidates ...models.Model) ([]Result, error) {
	if err := plan.Validate(); err != nil {
		return nil, err
	}
	known := data.Associations
	if known.Count() < plan.Folds {
		return nil, fmt.Errorf("%d known pairs are too few for %d folds", known.Count(), plan.Folds)
	}
	if known.Count() == known.Rows*known.Cols {
		return nil, errNoUnknownPair
	}

	splits := plan.Folds * plan.Repeats
	results := make([]Result, len(candidates))
	candidates = slices.Clone(candidates)
	for i, model := range candidates {
		results[i] = Result{Model: model.Name(), Protocol: HeldOut, Folds: make([]Metrics, splits)}
		if twoStage, ok := model.(models.TwoStage); ok && plan.Protocol == Paper {
			classifier, err := twoStage.Embed(ctx, data, run)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", model.Name(), err)
			}
			candidates[i], results[i].Protocol = classifier, Paper
		}
	}

	progress := newTally(run, len(candidates)*splits)
	err := run.Pool.Each(ctx, len(candidates)*splits, func(ctx context.Context, task int) error {
		which, index := task/splits, task%splits
		split := Fold(known, plan.Folds, index, run.Seed)
		random := stream(run.Seed, foldStream, index)
		foldRun := models.Run{Seed: random.Uint64(), Pool: run.Pool, Progress: progress.listener(task)}
		trained, err := candidates[which].Fit(ctx, data.WithAssociations(split.Train), foldRun)
		if err == nil {
			results[which].Folds[index], err = Measure(ctx, models.Run{Seed: random.Uint64(), Pool: run.Pool}, trained, split)
		}
		if err != nil {
			return fmt.Errorf("%s, fold %d: %w", results[which].Model, index+1, err)
		}
		progress.set(task, taskUnits)
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i := range results {
		results[i].Mean = mean(results[i].Folds)
	}
	return results, nil
}

// The purposes for which random numbers are drawn.
const (
	shuffleStream = iota + 1
	foldStream
	sampleStream
)

func stream(seed uint64, purpose, index int) *rand.Rand {
	return rand.New(rand.NewPCG(seed, uint64(purpose)<<32|uint64(index)))
}
