package evaluate

import (
	"context"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

// scoreFunc is a trained model that scores pair by pair.
type scoreFunc func(lncRNA, disease int) float32

func (scoreFunc) State() models.State { return models.State{} }

func (f scoreFunc) Score(_ context.Context, _ models.Run, lncRNAs, diseases []int) (*tensor.Dense, error) {
	scores := tensor.NewDense(len(lncRNAs), len(diseases))
	for i, lncRNA := range lncRNAs {
		for j, disease := range diseases {
			scores.Set(i, j, f(lncRNA, disease))
		}
	}
	return scores, nil
}

// drawnSplit reads rows in which t is a training pair and h a held-out one.
func drawnSplit(rows ...string) Split {
	entries := map[rune][]tensor.Entry{}
	for i, row := range rows {
		for j, kind := range row {
			entries[kind] = append(entries[kind], tensor.Entry{Row: i, Col: j, Value: 1})
		}
	}
	return Split{Train: tensor.NewCSR(len(rows), len(rows[0]), entries['t']), HeldOut: tensor.NewCSR(len(rows), len(rows[0]), entries['h'])}
}

func TestMetricsAgreeWithScikitLearn(t *testing.T) {
	text, err := os.ReadFile("testdata/metrics.json")
	require.NoError(t, err)
	var cases []struct {
		Name   string
		Kinds  []string
		Scores []float32
		Sample []int
		Want   Metrics
	}
	require.NoError(t, json.Unmarshal(text, &cases))
	require.NotEmpty(t, cases)
	for _, c := range cases {
		scores := tensor.FromSlice(len(c.Kinds), len(c.Kinds[0]), c.Scores)
		split := drawnSplit(c.Kinds...)
		got, _, err := split.block().measure(c.Sample, rowsOf(t.Context(), models.Run{}, scoreFunc(scores.At), split, models.TileCells))
		require.NoError(t, err)
		assert.InDeltaSlice(t, c.Want.Values(), got.Values(), 1e-12, c.Name)
	}
}

func TestTilesChangeNoMetric(t *testing.T) {
	const diseases = 1000
	lncRNAs := models.TileCells/diseases + 50
	split := Fold(dataset.Synthetic(lncRNAs, diseases, 20_000, 1).Associations, 500, 0, 1)
	scorer := scoreFunc(func(lncRNA, disease int) float32 { return float32((lncRNA*31 + disease*17) % 1009) })
	sample := []int{5, 70_000, models.TileCells + 100}

	tiled, _, err := split.block().measure(sample, rowsOf(t.Context(), models.Run{}, scorer, split, 2*models.TileCells))
	require.NoError(t, err)
	whole, _, err := split.block().measure(sample, func(visit func(int, []float32)) error {
		row := make([]float32, diseases)
		for lncRNA := range lncRNAs {
			for disease := range row {
				row[disease] = scorer(lncRNA, disease)
			}
			visit(lncRNA, row)
		}
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, whole, tiled)
}

func TestMeasureRefuses(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		_, err := Measure(t.Context(), models.Run{}, scoreFunc(func(_, disease int) float32 {
			return []float32{0, 1, float32(bad)}[disease]
		}), drawnSplit("th."))
		assert.ErrorIs(t, err, models.ErrNotFinite)
	}
	_, err := Measure(t.Context(), models.Run{}, nil, drawnSplit("th"))
	assert.ErrorContains(t, err, "every pair is known")
	_, err = Measure(t.Context(), models.Run{}, nil, drawnSplit("t."))
	assert.ErrorContains(t, err, "no pair is held out")
}

func TestSampleIsDistinctAndEven(t *testing.T) {
	random, hits := rand.New(rand.NewPCG(1, 1)), make([]float64, 10)
	for range 5000 {
		drawn := drawDistinct(random, 10, 4)
		require.Len(t, drawn, 4)
		for _, number := range drawn {
			hits[number]++
		}
	}
	assert.InDeltaSlice(t, slices.Repeat([]float64{2000}, 10), hits, 150)
}

func BenchmarkMeasure(b *testing.B) {
	split := Fold(dataset.Synthetic(5000, 1000, 20_000, 1).Associations, 5, 0, 1)
	scores, random := tensor.NewDense(5000, 1000), rand.New(rand.NewPCG(1, 1))
	for i := range scores.Data {
		scores.Data[i] = random.Float32()
	}
	for b.Loop() {
		_, err := Measure(b.Context(), models.Run{}, scoreFunc(scores.At), split)
		require.NoError(b, err)
	}
}
