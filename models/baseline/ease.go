package baseline

import (
	"context"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/internal/gram"
	"github.com/lncast/lncast/tensor"
)

// EASE is Steck's shallow autoencoder: a ridge regression of each disease's column on all the others.
type EASE struct {
	voting
	Ridge float64
}

// NewEASE returns the default settings.
func NewEASE() *EASE { return &EASE{Ridge: 50} }

// Name returns "ease".
func (*EASE) Name() string { return "ease" }

// Settings implements [models.Model].
func (e *EASE) Settings() []models.Setting {
	return []models.Setting{models.Float("ridge", &e.Ridge, 0.01, 1e6, "the penalty on the regression's weights")}
}

// Fit implements [models.Model].
func (e *EASE) Fit(ctx context.Context, data *dataset.Dataset, _ models.Run) (models.Trained, error) {
	if err := models.Validate(e); err != nil {
		return nil, err
	}
	return fitVotes(ctx, e.Name(), data, func(known *tensor.CSR) (*tensor.Dense, error) {
		inverse, err := gram.RidgeInverse(known, e.Ridge)
		if err != nil {
			return nil, err
		}
		diagonal := make([]float32, inverse.Rows)
		for j := range diagonal {
			diagonal[j] = inverse.At(j, j)
		}
		return mapTable(inverse, func(_, to int, value float32) float32 { return -value / diagonal[to] }), nil
	})
}
