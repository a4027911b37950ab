package hgcgan

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/internal/golden"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/nn"
	"github.com/lncast/lncast/tensor"
)

var variants = []Variant{Denoising, Paper}

func small(variant Variant) *Model {
	m := New()
	m.Variant, m.Width, m.Hidden, m.Epochs = variant, 8, 64, 2
	return m
}

func withMiRNAs() *dataset.Dataset {
	data := dataset.Synthetic(90, 140, 600, 1)
	data.MiRNAs = dataset.Numbered("mir-", 30)
	data.LncRNAMiRNA, data.MiRNADisease = dataset.Synthetic(90, 30, 200, 2).Associations, dataset.Synthetic(30, 140, 300, 3).Associations
	return data
}

func scores(t *testing.T, m *Model, data *dataset.Dataset, run models.Run) *tensor.Dense {
	trained, err := m.Fit(t.Context(), data, run)
	require.NoError(t, err)
	all, err := trained.Score(t.Context(), run, nil, nil)
	require.NoError(t, err)
	require.NoError(t, models.CheckFinite(all))
	return all
}

func TestLossesAndGradientsMatchPyTorch(t *testing.T) {
	want := golden.Load(t, "hgcgan")
	graphOf := func(prefix string) graph {
		return newGraph(&dataset.Dataset{Associations: want.Sparse(prefix + "ld"), LncRNAMiRNA: want.Sparse(prefix + "lm"), MiRNADisease: want.Sparse("md")})
	}
	var features [kinds]*tensor.Dense
	for k := range kinds {
		features[k] = want.Dense(featuresName(k))
	}
	given := func(name string) *autograd.Value { return autograd.Variable(want.Dense(name)) }
	for _, variant := range variants {
		m := small(variant)
		m.Hidden = 16
		n := m.newGAN(graphOf(""), graphOf("noisy "), features, rand.New(rand.NewPCG(1, 1)))
		rows := given("rows")
		b := batch{query{rows, nil, n.features[lncRNA].Gather(rows), given("profiles")}, given("target"), given("mask")}
		for _, set := range kernels.Available() {
			t.Setenv("LNCAST_ISA", set.String())
			backend, err := autograd.NewCPU(nil)
			require.NoError(t, err)
			want.Set(backend, n.Parameters)
			want.Set(backend, n.critic)
			generatorLoss, criticLoss := n.generatorLoss(b, variant, 0.1), n.criticLoss(b)
			want.Check(backend, string(variant)+" generator loss", generatorLoss)
			want.Check(backend, string(variant)+" critic loss", criticLoss)
			want.CheckGradients(backend, string(variant)+" grad ", generatorLoss, n.Parameters)
			want.CheckGradients(backend, string(variant)+" grad ", criticLoss, n.critic)
		}
	}
}

func parts(m *Model, data *dataset.Dataset) (*gan, sampler) {
	random := rand.New(rand.NewPCG(1, 1))
	features, scaling := m.newFeatures(data, random)
	noisy := withNoise(data, random)
	n := m.newGAN(newGraph(data), newGraph(noisy), features, random)
	return n, sampler{m, data, noisy, n.features[lncRNA], scaling.Dense != nil}
}

// afterOne takes a step, and returns the names of the parameters that it changed and their largest size.
func afterOne(t *testing.T, step models.Step, sets ...*nn.Parameters) (changed []string, largest float32) {
	step.PerEpoch = 1
	training, err := models.Run{}.NewTraining(step)
	require.NoError(t, err)
	require.NoError(t, training.Epoch(t.Context()))
	for _, p := range sets {
		for i, v := range p.Values {
			weights, err := training.Read(v)
			require.NoError(t, err)
			if !slices.Equal(weights.Data, v.Initial().Data) {
				changed, largest = append(changed, p.Names[i]), max(largest, slices.Max(weights.Data), -slices.Min(weights.Data))
			}
		}
	}
	return changed, largest
}

func TestEachStepChangesItsOwnPart(t *testing.T) {
	for _, variant := range variants {
		for _, alpha := range []float64{0.1, 0} { // at 0, only the adversarial term is left
			m := small(variant)
			m.Alpha = alpha
			n, s := parts(m, withMiRNAs())
			generatorStep, criticStep := n.steps(s, kernels.NewKey(1))

			changed, _ := afterOne(t, generatorStep, n.Parameters, n.critic)
			assert.Equal(t, n.Names, changed)
			assert.Subset(t, changed, []string{"graph1.mirna.disease.weight", "graph3.lncrna.lncrna.bias", "generator4.weight"})

			changed, largest := afterOne(t, criticStep, n.Parameters, n.critic)
			assert.Equal(t, n.critic.Names, changed)
			assert.EqualValues(t, float32(criticClip), largest)
		}
	}
}

func drawn(t *testing.T, values ...*autograd.Value) (results []*tensor.Dense) {
	backend, err := autograd.NewCPU(nil)
	require.NoError(t, err)
	for _, v := range values {
		result, err := autograd.Evaluate(backend, v)
		require.NoError(t, err)
		results = append(results, result)
	}
	return results
}

func TestThePapersFilterPassesTheLinksAndSampledZeros(t *testing.T) {
	_, s := parts(small(Paper), withMiRNAs())
	b := s.draw(kernels.NewKey(1), autograd.Scalar(1), criticZeros)
	got := drawn(t, b.rows, b.mask, b.profiles)
	for i, row := range got[0].Data {
		zeros := 0
		for j, mask := range got[1].Row(i) {
			noisy := s.noisy.Associations.Has(int(row), j)
			require.Equal(t, noisy, got[2].At(i, j) == 1)
			if noisy || s.data.Associations.Has(int(row), j) {
				require.Positive(t, mask)
			} else if mask > 0 {
				zeros++
			}
		}
		assert.Equal(t, criticZeros, zeros)
	}
}

func TestDenoisingHidesAQuarterAndAsksForIt(t *testing.T) {
	m := small(Denoising)
	m.Batch = 90
	_, s := parts(m, withMiRNAs())
	b := s.draw(kernels.NewKey(1), autograd.Scalar(1), 0)
	got := drawn(t, b.profiles.Sum(), b.target.Sum(), b.profiles.Where(b.mask).Sum())
	assert.EqualValues(t, 600, got[0].Data[0]+got[1].Data[0])
	assert.InDelta(t, 150, got[1].Data[0], 35)
	assert.Zero(t, got[2].Data[0])
}

func TestEverySettingChangesTheModel(t *testing.T) {
	data, seen := withMiRNAs(), map[string]string{}
	for _, variant := range variants {
		for _, setting := range strings.Fields(`epochs=2 epochs=3 layers=0 layers=1 layers=2 layers=4 width=5 hidden=32
			filter=off alpha=1 rate=0.001 batch=7 batch=1 generator_steps=1 critic_steps=0`) {
			m := small(variant)
			name, value, _ := strings.Cut(setting, "=")
			require.NoError(t, models.Configure(name, value, m))
			score := fmt.Sprint(scores(t, m, data, models.Run{Seed: 1}).Row(0))
			assert.Empty(t, seen[score], "%s, %s", variant, setting)
			seen[score] = setting
		}
	}
}

func TestAnyOfTheMiRNAFilesMayBeMissing(t *testing.T) {
	seen := map[float32]bool{}
	for given := range 4 {
		data := withMiRNAs()
		if given&1 == 0 {
			data.LncRNAMiRNA = nil
		}
		if given&2 == 0 {
			data.MiRNADisease = nil
		}
		seen[scores(t, small(Denoising), data, models.Run{}).Data[0]] = true
	}
	assert.Len(t, seen, 4)
	for _, variant := range variants {
		scores(t, small(variant), dataset.Synthetic(1, 1, 1, 1), models.Run{})
	}
}

func TestThreadsChangeNoBit(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	for _, variant := range variants {
		m, data := New(), withMiRNAs()
		m.Variant, m.Epochs, m.GeneratorSteps, m.CriticSteps = variant, 2, 1, 1
		want := scores(t, m, data, models.Run{Seed: 1})
		for _, threads := range []int{2, 7} {
			pool := kernels.NewPool(threads)
			assert.Equal(t, want, scores(t, m, data, models.Run{Seed: 1, Pool: pool}))
			pool.Close()
		}
	}
}

func TestAnEpochAllocatesNothing(t *testing.T) {
	pool := kernels.NewPool(0)
	defer pool.Close()
	for _, variant := range variants {
		m := New()
		m.Variant = variant
		training, err := m.NewTraining(t.Context(), withMiRNAs(), models.Run{Pool: pool})
		require.NoError(t, err)
		assert.Zero(t, testing.AllocsPerRun(1, func() { err = training.Epoch(t.Context()) }))
		assert.NoError(t, err)
	}
}
