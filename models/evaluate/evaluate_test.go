package evaluate

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/baseline"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

// fitFunc is a model made of its Fit.
type fitFunc struct {
	baseline.Degree
	fit func(data *dataset.Dataset, run models.Run) (models.Trained, error)
}

func (f fitFunc) Fit(_ context.Context, data *dataset.Dataset, run models.Run) (models.Trained, error) {
	return f.fit(data, run)
}

// memoriser scores 1 for each pair that it has been shown at any stage, so it shows any leak in full.
type memoriser struct {
	baseline.Degree
	embedded *dataset.Dataset
}

func (memoriser) Embed(_ context.Context, data *dataset.Dataset, _ models.Run) (models.Model, error) {
	return memoriser{embedded: data}, nil
}

func (m memoriser) Fit(_ context.Context, data *dataset.Dataset, _ models.Run) (models.Trained, error) {
	return scoreFunc(func(lncRNA, disease int) float32 {
		if data.Associations.Has(lncRNA, disease) || m.embedded != nil && m.embedded.Associations.Has(lncRNA, disease) {
			return 1
		}
		return 0
	}), nil
}

func TestEachRepeatHoldsEveryPairOutOnce(t *testing.T) {
	known := dataset.Synthetic(30, 20, 103, 1).Associations
	for repeat := range 2 {
		var heldOut []tensor.Entry
		for fold := range 5 {
			split := Fold(known, 5, 5*repeat+fold, 7)
			part := slices.Collect(split.HeldOut.Entries())
			assert.Contains(t, []int{20, 21}, len(part))
			assert.ElementsMatch(t, slices.Collect(known.Entries()), slices.AppendSeq(part, split.Train.Entries()))
			heldOut = append(heldOut, part...)
		}
		assert.ElementsMatch(t, slices.Collect(known.Entries()), heldOut)
	}
	assert.NotEqual(t, Fold(known, 5, 0, 7), Fold(known, 5, 5, 7), "another repeat")
	assert.NotEqual(t, Fold(known, 5, 0, 7), Fold(known, 5, 0, 8), "another seed")
}

func TestOnlyThePaperProtocolLeaks(t *testing.T) {
	data := dataset.Synthetic(30, 20, 100, 1)
	heldOut, err := CrossValidate(t.Context(), models.Run{}, data, Plan{5, 1, HeldOut, ByPairs}, memoriser{}, baseline.Degree{})
	require.NoError(t, err)
	paper, err := CrossValidate(t.Context(), models.Run{}, data, Plan{5, 1, Paper, ByPairs}, memoriser{}, baseline.Degree{})
	require.NoError(t, err)

	assert.InDelta(t, 0.5, heldOut[0].Mean.AUC, 1e-12)
	assert.InDelta(t, 1, paper[0].Mean.AUC, 1e-12)
	assert.Equal(t, []Protocol{HeldOut, Paper, HeldOut}, []Protocol{heldOut[0].Protocol, paper[0].Protocol, paper[1].Protocol})
	assert.Equal(t, heldOut[1], paper[1], "a model of one stage stays held out")
}

func TestAModelIsHandedTheTrainingPartAlone(t *testing.T) {
	data := dataset.Synthetic(30, 20, 100, 1)
	bare := *data
	data.Evidence = slices.Repeat([]dataset.Evidence{{Year: 2001}}, 100)
	var handed []dataset.Dataset
	seeds := map[uint64]bool{}
	_, err := CrossValidate(t.Context(), models.Run{Seed: 3}, data, Plan{4, 1, HeldOut, ByPairs}, fitFunc{
		fit: func(data *dataset.Dataset, run models.Run) (models.Trained, error) {
			handed, seeds[run.Seed] = append(handed, *data), true
			return baseline.Degree{}.Fit(t.Context(), data, run)
		},
	})
	require.NoError(t, err)
	assert.Len(t, seeds, 4)
	for fold, got := range handed {
		assert.Contains(t, []int{0, 75}, len(got.Evidence))
		got.Evidence, bare.Associations = nil, Fold(data.Associations, 4, fold, 3).Train
		assert.Equal(t, bare, got)
	}
}

func TestResultsDependOnNeitherThreadsNorCompany(t *testing.T) {
	data, plan := dataset.Synthetic(60, 40, 300, 1), Plan{3, 2, HeldOut, ByPairs}
	guesser := fitFunc{fit: func(_ *dataset.Dataset, run models.Run) (models.Trained, error) {
		return scoreFunc(func(lncRNA, disease int) float32 {
			return rand.New(rand.NewPCG(run.Seed, uint64(lncRNA<<16|disease))).Float32()
		}), nil
	}}
	alone, err := CrossValidate(t.Context(), models.Run{Seed: 1}, data, plan, guesser)
	require.NoError(t, err)
	pool := kernels.NewPool(0)
	defer pool.Close()
	together, err := CrossValidate(t.Context(), models.Run{Seed: 1, Pool: pool}, data, plan, baseline.Degree{}, guesser)
	require.NoError(t, err)
	assert.Equal(t, alone[0], together[1])
	assert.InDelta(t, 0.5, alone[0].Mean.AUC, 0.04)
}

func TestDegreeMatchingTakesPopularityAway(t *testing.T) {
	results, err := CrossValidate(t.Context(), models.Run{Seed: 1}, dataset.Sample(), Plan{5, 1, HeldOut, ByPairs}, baseline.Degree{})
	require.NoError(t, err)
	assert.Greater(t, results[0].Mean.AUC, 0.65)
	assert.InDelta(t, 0.5, results[0].Mean.AUCDegreeMatched, 0.08)
}

func TestProgressRisesToItsTotal(t *testing.T) {
	var reports []int
	run := models.Run{Progress: func(_ string, done, total int) {
		assert.Equal(t, 2000, total)
		reports = append(reports, done)
	}}
	_, err := CrossValidate(t.Context(), run, dataset.Synthetic(9, 9, 20, 1), Plan{2, 1, HeldOut, ByPairs}, fitFunc{
		fit: func(data *dataset.Dataset, run models.Run) (models.Trained, error) {
			run.Report("graphs", 1, 1)
			run.Report("epochs", 50, 100)
			run.Report("trees", 9, 10)
			return baseline.Degree{}.Fit(t.Context(), data, run)
		},
	})
	require.NoError(t, err)
	assert.Equal(t, []int{499, 1000, 1499, 2000}, reports)
}

func TestCrossValidateRefuses(t *testing.T) {
	data := dataset.Synthetic(5, 5, 8, 1)
	for want, plan := range map[string]Plan{
		"folds must be at least 2":              {1, 1, HeldOut, ByPairs},
		"repeats must be at least 1":            {2, 0, HeldOut, ByPairs},
		"above the limit":                       {1 << 30, 1 << 30, HeldOut, ByPairs},
		"protocol must be":                      {2, 1, "open", ByPairs},
		"split must be":                         {2, 1, HeldOut, "year=18"},
		"no pair is dated":                      {2, 1, HeldOut, ByYear(2018)},
		"lncRNAs with a known pair are too few": {6, 1, HeldOut, ByLncRNA},
		"use fewer folds":                       {5, 1, HeldOut, ByBoth},
		"too few for 9 folds":                   {9, 1, HeldOut, ByPairs},
	} {
		_, err := CrossValidate(t.Context(), models.Run{}, data, plan, baseline.Degree{})
		assert.ErrorContains(t, err, want)
	}
	_, err := CrossValidate(t.Context(), models.Run{}, data, Plan{2, 1, HeldOut, ByPairs}, fitFunc{
		fit: func(*dataset.Dataset, models.Run) (models.Trained, error) { return nil, errors.New("diverged") },
	})
	assert.EqualError(t, err, "degree, fold 1: diverged")
}
