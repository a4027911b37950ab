package baseline

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
)

func product(factors ...mat.Matrix) *mat.Dense {
	var p mat.Dense
	p.Product(factors...)
	return &p
}

// steps returns the matrix with each row scaled to sum to 1.
func steps(m mat.Matrix) *mat.Dense {
	var scaled mat.Dense
	scaled.Apply(func(i, _ int, v float64) float64 { return v / max(1, floats.Sum(mat.Row(nil, i, m))) }, m)
	return &scaled
}

func TestScoresOfUnknownPairsMatchTheDefinitions(t *testing.T) {
	for _, data := range []*dataset.Dataset{dataset.Synthetic(9, 14, 40, 1), dataset.Synthetic(14, 9, 12, 1)} {
		known := data.Associations
		a := mat.NewDense(known.Rows, known.Cols, nil)
		for e := range known.Entries() {
			a.Set(e.Row, e.Col, 1)
		}
		walk, restarts := product(a, steps(a.T()), steps(a)), mat.DenseCopyOf(a)
		for at, n := a, 0; n < 40; n++ {
			at = product(at, steps(a.T()), steps(a))
			at.Scale(0.25, at)
			restarts.Add(restarts, at)
		}
		// EASE's weights for a disease are those of a ridge regression on all the other columns.
		ease := mat.NewDense(known.Rows, known.Cols, nil)
		for j := range known.Cols {
			others := mat.DenseCopyOf(a)
			others.SetCol(j, make([]float64, known.Rows))
			gram := product(others.T(), others)
			for k := range known.Cols {
				gram.Set(k, k, gram.At(k, k)+50)
			}
			var weights mat.Dense
			require.NoError(t, weights.Solve(gram, product(others.T(), a.ColView(j))))
			ease.SetCol(j, mat.Col(nil, 0, product(others, &weights)))
		}

		for model, want := range map[models.Model]*mat.Dense{Walk{}: walk, NewRWR(): restarts, NewEASE(): ease} {
			trained, err := model.Fit(t.Context(), data, models.Run{})
			require.NoError(t, err)
			got, err := trained.Score(t.Context(), models.Run{}, nil, nil)
			require.NoError(t, err)
			for n, score := range got.Data {
				if i, j := n/got.Cols, n%got.Cols; !known.Has(i, j) {
					assert.InDelta(t, want.At(i, j), score, 1e-5, model.Name())
				}
			}
		}
	}
}
