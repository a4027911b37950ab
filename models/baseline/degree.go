// Package baseline holds the simple predictors that a trained model has to beat.
package baseline

import (
	"context"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

// Degree scores a pair by popularity alone: (the lncRNA's known pairs + ½) x (the disease's + ½).
// Without the halves, every pair of a node that has no known pair would tie at zero.
type Degree struct{}

// Name returns "degree".
func (Degree) Name() string { return "degree" }

// Settings returns none.
func (Degree) Settings() []models.Setting { return nil }

// Fit counts the degrees.
func (d Degree) Fit(_ context.Context, data *dataset.Dataset, _ models.Run) (models.Trained, error) {
	return d.Restore(data, models.State{})
}

// Restore counts the degrees again, and so needs no state.
func (Degree) Restore(data *dataset.Dataset, _ models.State) (models.Trained, error) {
	known := data.Associations
	return degrees{known, known.Transpose()}, nil
}

type degrees struct{ byLncRNA, byDisease *tensor.CSR }

func (degrees) State() models.State { return models.State{} }

func (d degrees) Score(ctx context.Context, _ models.Run, lncRNAs, diseases []int) (*tensor.Dense, error) {
	lncRNAs, diseases = models.OrAll(lncRNAs, d.byLncRNA.Rows), models.OrAll(diseases, d.byDisease.Rows)
	scores := tensor.NewDense(len(lncRNAs), len(diseases))
	for i, lncRNA := range lncRNAs {
		row, popularity := scores.Row(i), float32(d.byLncRNA.Degree(lncRNA))+0.5
		for j, disease := range diseases {
			row[j] = popularity * (float32(d.byDisease.Degree(disease)) + 0.5)
		}
	}
	return scores, ctx.Err()
}
