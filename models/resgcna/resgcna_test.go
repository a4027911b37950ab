package resgcna

import (
	"context"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/internal/golden"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/evaluate"
	"github.com/lncast/lncast/tensor"
)

func small() *Model {
	m := New()
	m.Width, m.Epochs, m.Rate, m.Trees = 16, 30, 0.01, 20
	return m
}

func scores(t *testing.T, m *Model, data *dataset.Dataset, run models.Run) *tensor.Dense {
	trained, err := m.Fit(t.Context(), data, run)
	require.NoError(t, err)
	all, err := trained.Score(t.Context(), run, nil, nil)
	require.NoError(t, err)
	return all
}

func TestLossAndGradientsMatchPyTorch(t *testing.T) {
	want := golden.Load(t, "resgcna")
	sideOf := func(name string) side { return side{want.Sparse(name + ".graph"), want.Dense(name + ".features")} }
	n := small().newNetwork(sideOf("lncrna"), sideOf("disease"), want.Sparse("known"), rand.New(rand.NewPCG(1, 1)))
	require.Len(t, n.Names, 33)
	for _, set := range kernels.Available() {
		t.Setenv("LNCAST_ISA", set.String())
		backend, err := autograd.NewCPU(nil)
		require.NoError(t, err)
		want.Set(backend, n.Parameters)
		want.Check(backend, "loss", n.loss)
		want.CheckGradients(backend, "grad ", n.loss, n.Parameters)
	}
}

func TestEveryArchitectureLearnsPlantedGroups(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(1, 1)), map[float64]bool{}
	var pairs [][2]string
	for i, lncRNA := range dataset.Numbered("l", 63) {
		for j, disease := range dataset.Numbered("d", 45) {
			if i%3 == j%3 && random.IntN(4) > 0 {
				pairs = append(pairs, [2]string{lncRNA, disease})
			}
		}
	}
	data, err := dataset.FromPairs(pairs)
	require.NoError(t, err)
	for layers := range 6 {
		for _, attention := range []bool{false, true} {
			m := small()
			m.Layers, m.Attention = layers, attention
			results, err := evaluate.CrossValidate(t.Context(), models.Run{Seed: 1}, data, evaluate.Plan{Folds: 3, Repeats: 1, Protocol: evaluate.HeldOut}, m)
			require.NoError(t, err)
			if layers > 0 { // with none, the features are noise
				assert.Greater(t, results[0].Mean.AUC, 0.65, "%d layers, attention %v", layers, attention)
			}
			seen[results[0].Mean.AUC] = true
		}
	}
	assert.Len(t, seen, 12, "each setting changes the model")
}

func TestThreadsChangeNoBitAndTheSeedDoes(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	m, data := New(), dataset.Sample()
	m.Epochs, m.Trees = 3, 9
	want := scores(t, m, data, models.Run{Seed: 1})
	for _, threads := range []int{2, 7} {
		pool := kernels.NewPool(threads)
		assert.Equal(t, want, scores(t, m, data, models.Run{Seed: 1, Pool: pool}))
		pool.Close()
	}
	assert.NotEqual(t, want, scores(t, m, data, models.Run{Seed: 2}))
}

func TestAnEpochAllocatesNothing(t *testing.T) {
	pool := kernels.NewPool(0)
	defer pool.Close()
	training, err := New().NewTraining(t.Context(), dataset.Sample(), models.Run{Pool: pool})
	require.NoError(t, err)
	assert.Zero(t, testing.AllocsPerRun(3, func() { err = training.Epoch(t.Context()) }))
	assert.NoError(t, err)
}

func TestTheSmallestDataWorks(t *testing.T) {
	for _, shape := range [][3]int{{1, 2, 1}, {2, 1, 1}, {2, 2, 3}, {1, 1, 1}} {
		assert.NoError(t, models.CheckFinite(scores(t, small(), dataset.Synthetic(shape[0], shape[1], shape[2], 1), models.Run{})))
	}
}

func TestFitStopsAndRefuses(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var last int
	_, err := small().Fit(ctx, dataset.Sample(), models.Run{Progress: func(_ string, done, _ int) { last = done; cancel() }})
	assert.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, 1, last)

	m := small()
	m.Layers = 6
	_, err = m.Fit(t.Context(), dataset.Sample(), models.Run{})
	assert.ErrorContains(t, err, "layers")

	m, large := New(), dataset.Synthetic(40_000, 10, 40_000, 1)
	m.Trees = 10_000
	_, err = m.Fit(t.Context(), large, models.Run{})
	assert.ErrorContains(t, err, "trees may be at most 5000 here")
	m.Trees, m.Width = 1, 2048
	_, err = m.Fit(t.Context(), large, models.Run{})
	assert.ErrorContains(t, err, "width may be at most 1677 here")
}

func TestEveryClassifierLearnsAndIsRestored(t *testing.T) {
	data, run, seen := dataset.Sample(), models.Run{Seed: 1}, map[float64]bool{}
	split := evaluate.Fold(data.Associations, 4, 0, 1)
	data = data.WithAssociations(split.Train)
	for _, classifier := range []Classifier{ExtraTrees, RandomForest, AdaBoost, GBDT, XGBoost, Logistic} {
		m := small()
		m.Classifier = classifier
		trained, err := m.Fit(t.Context(), data, run)
		require.NoError(t, err)
		restored, err := m.Restore(data, trained.State())
		require.NoError(t, err)
		var metrics [2]evaluate.Metrics
		for i, scorer := range []models.Scorer{trained, restored} {
			metrics[i], err = evaluate.Measure(t.Context(), run, scorer, split)
			require.NoError(t, err)
		}
		assert.Equal(t, metrics[0], metrics[1], classifier)
		assert.Greater(t, metrics[0].AUC, 0.6, classifier)
		seen[metrics[0].AUC] = true
	}
	assert.Len(t, seen, 6)
}

func TestLogisticRegressionMatchesScikitLearn(t *testing.T) {
	want := golden.Load(t, "logistic")
	e := embeddings{want.Dense("left"), want.Dense("right")}
	var pairs [][2]int
	var labels []int
	for n, label := range want.Dense("labels").Data {
		pairs, labels = append(pairs, [2]int{n / e.diseases.Rows, n % e.diseases.Rows}), append(labels, int(label))
	}
	weights, err := fitLogistic(t.Context(), e, pairs, labels)
	require.NoError(t, err)
	assert.InDeltaSlice(t, want.Dense("chances").Data, scoreLogistic(e, weights.Data).Data, 2e-3)
}
