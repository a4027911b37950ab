package stack

import (
	"context"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/baseline"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/evaluate"
	"github.com/lncast/lncast/tensor"
)

func small() *Model { return &Model{Examples: 700, Trees: 10, Width: 16, Steps: 150} }

func fit(t *testing.T, m models.Model, data *dataset.Dataset, run models.Run) (models.Trained, *tensor.Dense) {
	trained, err := m.Fit(t.Context(), data, run)
	require.NoError(t, err)
	scores, err := trained.Score(t.Context(), run, nil, nil)
	require.NoError(t, err)
	require.NoError(t, models.CheckFinite(scores))
	return trained, scores
}

func TestItBeatsPopularityOnPlantedGroups(t *testing.T) {
	data := dataset.Synthetic(150, 120, 1500, 1)
	split := evaluate.Fold(data.Associations, 5, 0, 1)
	var metrics []evaluate.Metrics
	for _, m := range []models.Model{small(), baseline.Degree{}} {
		trained, _ := fit(t, m, data.WithAssociations(split.Train), models.Run{})
		measured, err := evaluate.Measure(t.Context(), models.Run{}, trained, split)
		require.NoError(t, err)
		metrics = append(metrics, measured)
	}
	assert.Greater(t, metrics[0].AUC, metrics[1].AUC+0.05)
	assert.Greater(t, metrics[0].AP, metrics[1].AP)
}

// Most lncRNAs have one pair, so in training an empty row nearly always hides one.
func TestAnLncRNAWithNoKnownDiseaseNeverHeadsAList(t *testing.T) {
	data := dataset.Synthetic(400, 12, 520, 1)
	const empty = 7
	known := slices.DeleteFunc(slices.Collect(data.Associations.Entries()), func(e tensor.Entry) bool { return e.Row == empty })
	data = data.WithAssociations(tensor.NewCSR(400, 12, known))
	model, scores := fit(t, small(), data, models.Run{})
	raw, err := model.(*trained).classify(t.Context(), models.Run{}, models.OrAll(nil, 400), models.OrAll(nil, 12))
	require.NoError(t, err)

	above := func(scores *tensor.Dense, disease int) (count int) {
		for lncRNA := range scores.Rows {
			if !data.Associations.Has(lncRNA, disease) && scores.At(lncRNA, disease) > scores.At(empty, disease) {
				count++
			}
		}
		return count
	}
	tempted := 0
	for disease := range scores.Cols {
		assert.Greater(t, above(scores, disease), 20)
		if above(raw, disease) == 0 {
			tempted++
		}
	}
	assert.Positive(t, tempted, "the classifiers alone fall into the trap")
}

func TestScoresDependOnNeitherThreadsNorCompany(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	data := dataset.Synthetic(60, 80, 500, 1)
	data.MiRNAs = dataset.Numbered("mir-", 20)
	data.LncRNAMiRNA, data.MiRNADisease = dataset.Synthetic(60, 20, 90, 2).Associations, dataset.Synthetic(20, 80, 150, 3).Associations
	_, want := fit(t, small(), data, models.Run{Seed: 1})
	for _, threads := range []int{2, 7} {
		run := models.Run{Seed: 1, Pool: kernels.NewPool(threads)}
		trained, got := fit(t, small(), data, run)
		assert.Equal(t, want, got)
		some, err := trained.Score(t.Context(), run, []int{41, 3}, []int{9})
		require.NoError(t, err)
		assert.Equal(t, []float32{want.At(41, 9), want.At(3, 9)}, some.Data)
		run.Pool.Close()
	}
}

func TestEASEFromTheLncRNAsSideNeedsNoInverseOfItsOwn(t *testing.T) {
	for _, data := range []*dataset.Dataset{dataset.Synthetic(9, 14, 40, 1), dataset.Synthetic(14, 9, 40, 1)} {
		known := data.Associations
		side, err := newSide(t.Context(), nil, data)
		require.NoError(t, err)
		inverses, err := invert(known)
		require.NoError(t, err)
		d := newView(known, inverses, side).newDescriber()

		a := mat.NewDense(known.Rows, known.Cols, nil)
		for e := range known.Entries() {
			a.Set(e.Row, e.Col, 1)
		}
		var gram, inverse, fitted mat.Dense
		gram.Mul(a, a.T())
		for i := range known.Rows {
			gram.Set(i, i, gram.At(i, i)+ridges[1])
		}
		require.NoError(t, inverse.Inverse(&gram))
		fitted.Mul(&inverse, a)
		for i := range known.Rows {
			d.turnTo(i)
			for j := range known.Cols {
				if features := d.fromKnown(nil, j); !known.Has(i, j) {
					assert.InDelta(t, -fitted.At(i, j)/inverse.At(i, i), ridges[1]*float64(features[len(features)-1]), 1e-5)
				}
			}
		}
	}
}

func TestTheSmallestDataWorksAndTooManyDiseasesAreRefused(t *testing.T) {
	for _, shape := range [][3]int{{1, 1, 1}, {1, 2, 1}, {2, 2, 3}, {3, 1, 2}} {
		fit(t, small(), dataset.Synthetic(shape[0], shape[1], shape[2], 1), models.Run{})
	}
	_, err := New().Fit(t.Context(), dataset.Synthetic(2, 3001, 5, 1), models.Run{})
	assert.ErrorContains(t, err, "at most 3000 diseases")

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = New().Fit(cancelled, dataset.Sample(), models.Run{})
	assert.ErrorIs(t, err, context.Canceled)
}
