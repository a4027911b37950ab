// Package stack is lncast's own model. It describes a pair by what the known pairs, the ontology and the miRNAs
// say about it, and averages four classifiers that have learned from pairs hidden on purpose.
package stack

import (
	"context"
	"errors"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/internal/gram"
	"github.com/lncast/lncast/trees"
)

// Model holds the settings. [Model.Settings] describes each.
type Model struct {
	Examples, Trees, Width, Steps int
}

// New returns the default settings, which serve all datasets.
func New() *Model { return &Model{Examples: 8000, Trees: 60, Width: 64, Steps: 2000} }

// Name implements [models.Model].
func (*Model) Name() string { return "stack" }

// Settings implements [models.Model].
func (m *Model) Settings() []models.Setting {
	return []models.Setting{
		models.Int("examples", &m.Examples, 1, 50_000, "known pairs to hide and learn from, a tenth at a time"),
		models.Int("trees", &m.Trees, 1, 10_000, "Extra-Trees, and as many boosted trees"),
		models.Int("width", &m.Width, 2, 2048, "the perceptron's first hidden layer"),
		models.Int("steps", &m.Steps, 1, 1_000_000, "training steps of the perceptron and of the logistic regression"),
	}
}

// Fit implements [models.Model].
func (m *Model) Fit(ctx context.Context, data *dataset.Dataset, run models.Run) (models.Trained, error) {
	if err := errors.Join(models.Validate(m), data.Validate()); err != nil {
		return nil, err
	}
	if err := gram.Check(m.Name(), data.Associations); err != nil {
		return nil, err
	}
	side, err := newSide(ctx, run.Pool, data)
	if err != nil {
		return nil, err
	}
	e, err := m.crossFit(ctx, run, data.Associations, side)
	if err != nil {
		return nil, err
	}
	t := &trained{scaling: newScaling(run.Pool, e.features)}
	threads, rows := run.Pool.Threads(), e.features.Rows
	run.Pool.Run(threads, func(_, block int) {
		t.scaling.apply(e.features.Data[rows*block/threads*featureCount : rows*(block+1)/threads*featureCount])
	})

	fitForest := func(i int, ensemble trees.Ensemble) func(context.Context) error {
		return func(ctx context.Context) (err error) {
			t.forests[i], err = ensemble.Fit(ctx, run.Pool, trees.Rows(e.features), e.labels)
			return err
		}
	}
	fitNetwork := func(i int) func(context.Context) error {
		return func(ctx context.Context) (err error) {
			run := run
			if i > 0 {
				run.Progress, run.Loss = nil, nil // one training is enough to follow
			}
			t.networks[i], err = m.fitNetwork(ctx, run, e, m.widths()[i])
			return err
		}
	}
	jobs := []func(context.Context) error{
		// Small leaves would memorise the sampled unknown pairs.
		fitForest(0, trees.ExtraTrees{Trees: m.Trees, Candidates: 16, MinLeaf: 60, Seed: run.Seed + 1<<63}),
		fitForest(1, trees.Boosting{Trees: m.Trees, Depth: 3, Rate: 0.15, Newton: true, Lambda: 10, MinWeight: 10}),
		fitNetwork(0),
		fitNetwork(1),
		func(context.Context) error {
			inverses, err := invert(data.Associations)
			if err == nil {
				t.view = newView(data.Associations, inverses, side)
			}
			return err
		},
	}
	if err := run.Pool.Each(ctx, len(jobs), func(ctx context.Context, i int) error { return jobs[i](ctx) }); err != nil {
		return nil, err
	}
	if t.ceilings, err = t.averageScores(ctx, run); err != nil {
		return nil, err
	}
	return t, nil
}
