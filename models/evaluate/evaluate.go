// Package evaluate judges models by how they rank known pairs that were kept from them.
package evaluate

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/tasks"
)

// Result is how one model did.
type Result struct {
	Model string
	// Protocol is the one that applied to this model.
	Protocol Protocol
	Estimate
	// Folds has each fold's outcome, repeat after repeat. The same place is the same fold in every Result,
	// as [Difference] needs.
	Folds []Outcome
}

// CrossValidate trains and measures each model on the same folds, side by side where the pool has threads.
// A model's result depends on run.Seed, but not on the threads or on the other models.
func CrossValidate(ctx context.Context, run models.Run, data *dataset.Dataset, plan Plan, candidates ...models.Model) ([]Result, error) {
	folds, err := plan.Cut(data, run.Seed)
	if err != nil {
		return nil, err
	}
	var trials []Trial
	results := make([]Result, len(candidates))
	for i, model := range candidates {
		results[i] = Result{Model: model.Name(), Protocol: plan.Protocol.Applied(model), Folds: make([]Outcome, folds.Len())}
		for index := range folds.Len() {
			trials = append(trials, Trial{fmt.Sprint(len(trials)), model, plan.Protocol, folds, index})
		}
	}
	records, err := tasks.Run(ctx, run, Batches(trials), nil)
	if err != nil {
		return nil, err
	}
	for i, t := range trials {
		if err := records.Decode(t.Key, &results[i/folds.Len()].Folds[t.Index]); err != nil {
			return nil, err
		}
	}
	for i := range results {
		results[i].Estimate = Summarise(results[i].Folds)
	}
	return results, nil
}

// The purposes for which random numbers are drawn.
const (
	shuffleStream = iota + 1
	foldStream
	sampleStream
	nodeStream
	groupStream
)

func stream(seed uint64, purpose, index int) *rand.Rand {
	return rand.New(rand.NewPCG(seed, uint64(purpose)<<32|uint64(index)))
}
