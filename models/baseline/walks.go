package baseline

import (
	"context"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/internal/gram"
	"github.com/lncast/lncast/tensor"
)

// Walk scores a pair by the chance that three random steps along known pairs lead from the lncRNA to the disease,
// times the lncRNA's number of known diseases.
type Walk struct{ voting }

// Name returns "walk".
func (Walk) Name() string { return "walk" }

// Settings returns none.
func (Walk) Settings() []models.Setting { return nil }

// Fit implements [models.Model].
func (w Walk) Fit(ctx context.Context, data *dataset.Dataset, _ models.Run) (models.Trained, error) {
	return fitVotes(ctx, w.Name(), data, func(known *tensor.CSR) (*tensor.Dense, error) {
		byDisease := known.Transpose()
		return mapTable(gram.SharedByDegree(known), func(from, _ int, shared float32) float32 {
			return shared / float32(max(byDisease.Degree(from), 1))
		}), nil
	})
}

// RWR is a random walk with restart along known pairs. A pair's score is in proportion to the time that a
// walker from the lncRNA spends at the disease, times the lncRNA's number of known diseases.
type RWR struct {
	voting
	Restart float64
}

// NewRWR returns the default settings.
func NewRWR() *RWR { return &RWR{Restart: 0.5} }

// Name returns "rwr".
func (*RWR) Name() string { return "rwr" }

// Settings implements [models.Model].
func (r *RWR) Settings() []models.Setting {
	return []models.Setting{models.Float("restart", &r.Restart, 0.01, 0.99, "the walker's chance, at each step, of going back to the start")}
}

// Fit sums the walks of every length at once, by inverting a matrix.
func (r *RWR) Fit(ctx context.Context, data *dataset.Dataset, _ models.Run) (models.Trained, error) {
	if err := models.Validate(r); err != nil {
		return nil, err
	}
	return fitVotes(ctx, r.Name(), data, func(known *tensor.CSR) (*tensor.Dense, error) {
		byDisease := known.Transpose()
		degree := func(disease int) float64 { return float64(max(byDisease.Degree(disease), 1)) }
		twoSteps := (1 - r.Restart) * (1 - r.Restart)
		inverse, err := gram.Invert(gram.SharedByDegree(known), -twoSteps, degree)
		if err != nil {
			return nil, err
		}
		return mapTable(inverse, func(_, to int, value float32) float32 { return value * float32(degree(to)) }), nil
	})
}
