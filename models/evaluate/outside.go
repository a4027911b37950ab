package evaluate

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

// Outside returns a stand-in for another method on one split. Its Fit calls read for that method's scores,
// lncRNAs x diseases of the folds' data. NaN marks a missing score, which is an error if the split ranks that pair.
func (f *Folds) Outside(name string, index int, read func(context.Context) (*tensor.Dense, error)) models.Model {
	return outside{name, f, index, read}
}

type outside struct {
	name  string
	folds *Folds
	index int
	read  func(context.Context) (*tensor.Dense, error)
}

func (o outside) Name() string             { return o.name }
func (outside) Settings() []models.Setting { return nil }

func (outside) Restore(*dataset.Dataset, models.State) (models.Trained, error) {
	return nil, errors.New("outside scores cannot be restored")
}

func (o outside) Fit(ctx context.Context, data *dataset.Dataset, _ models.Run) (models.Trained, error) {
	all, err := o.read(ctx)
	if err != nil {
		return nil, err
	}
	split := o.folds.Split(o.index)
	b, scores := split.block(), tensor.NewDense(len(data.LncRNAs), len(data.Diseases))
	lncRNAs, diseases := split.Ranked()
	for i, lncRNA := range lncRNAs {
		b.eachCandidate(i, func(j int, _ bool) {
			score := all.At(lncRNA, diseases[j])
			if scores.Set(lncRNA, diseases[j], score); err == nil && math.IsNaN(float64(score)) {
				err = fmt.Errorf("there is no score for %q and %q, and every pair that the fold ranks needs one",
					data.LncRNAs[lncRNA], data.Diseases[diseases[j]])
			}
		})
	}
	return scoreMatrix{scores}, err
}

type scoreMatrix struct{ all *tensor.Dense }

func (scoreMatrix) State() models.State { return models.State{} }

func (m scoreMatrix) Score(_ context.Context, _ models.Run, lncRNAs, diseases []int) (*tensor.Dense, error) {
	lncRNAs, diseases = models.OrAll(lncRNAs, m.all.Rows), models.OrAll(diseases, m.all.Cols)
	scores := tensor.NewDense(len(lncRNAs), len(diseases))
	for i, lncRNA := range lncRNAs {
		for j, disease := range diseases {
			scores.Set(i, j, m.all.At(lncRNA, disease))
		}
	}
	return scores, nil
}
