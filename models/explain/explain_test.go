package explain

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

// formula is a model whose score for disease 1 is a known function of the frequencies, plus 10 for having links.
type formula struct {
	models.Trained
	k     int
	score func(frequencies []float32) float32
}

func (f formula) K() int { return f.k }

func (f formula) ScoreNew(_ context.Context, _ models.Run, frequencies *tensor.Dense) (*tensor.Dense, error) {
	scores := tensor.NewDense(frequencies.Rows, 2)
	for i := range scores.Rows {
		scores.Set(i, 1, f.score(frequencies.Row(i)))
	}
	return scores, nil
}

func (f formula) ScoreVariants(ctx context.Context, run models.Run, _ int, frequencies *tensor.Dense) (*tensor.Dense, error) {
	return formula{score: func(row []float32) float32 { return 10 + f.score(row) }}.ScoreNew(ctx, run, frequencies)
}

// bases has, for lncRNA 0, the levels 0.5, 0.1, 0.3 and 0.1 of A, C, G and T. The typical levels are all 0.25.
func bases() *dataset.Dataset {
	return &dataset.Dataset{
		LncRNAs: []string{"own", "other", "none"}, Diseases: []string{"x", "y"},
		Sequences: [][]string{{"AAAAACGGGT"}, {"CCCCGGTTTT"}, nil},
	}
}

func names(kmers []Kmer) (list []string) {
	for _, kmer := range kmers {
		list = append(list, kmer.Name)
	}
	return list
}

func TestAWeightIsWhatTheOwnLevelAddsAgainstTheTypical(t *testing.T) {
	// C is rare and raises the score, so its level opposes. T is rare and lowers it, so its level supports.
	linear := formula{k: 1, score: func(f []float32) float32 { return 4*f[0] + 2*f[1] - f[2] - 3*f[3] }}
	e, err := Sequence(t.Context(), models.Run{Seed: 1}, bases(), linear, Question{Disease: 1})
	require.NoError(t, err)
	assert.Equal(t, []string{"A", "T"}, names(e.Supporting(0)))
	assert.Equal(t, []string{"C", "G"}, names(e.Opposing(9)))
	assert.Equal(t, []string{"C"}, names(e.Opposing(1)))
	for i, want := range []float64{1, 0.45, -0.05, -0.3} {
		assert.InDelta(t, want, e.Kmers[i].Weight, 1e-5)
	}
	assert.InDeltaSlice(t, []float64{1, 11.6, 10.5}, []float64{e.R2, float64(e.Score), float64(e.TypicalScore)}, 1e-5)

	e, err = Sequence(t.Context(), models.Run{}, bases(), linear, Question{Newcomers: bases(), Disease: 1})
	require.NoError(t, err)
	assert.InDelta(t, 1.6, e.Score, 1e-5, "a newcomer has no links")
}

func TestR2ShowsAPoorSurrogate(t *testing.T) {
	exclusive := formula{k: 1, score: func(f []float32) float32 {
		if (f[0] > 0.4) != (f[1] < 0.2) {
			return 1
		}
		return 0
	}}
	e, err := Sequence(t.Context(), models.Run{Seed: 1}, bases(), exclusive, Question{Disease: 1})
	require.NoError(t, err)
	assert.InDelta(t, 0, e.R2, 0.1)

	e, err = Sequence(t.Context(), models.Run{}, bases(), formula{k: 1, score: func([]float32) float32 { return 1 }}, Question{Disease: 1})
	require.NoError(t, err)
	assert.Zero(t, e.R2)
	assert.Empty(t, append(e.Supporting(0), e.Opposing(0)...))
}

func TestLongKmersDoNotOutnumberTheSamples(t *testing.T) {
	data, random := &dataset.Dataset{Diseases: []string{"x", "y"}, LncRNAs: dataset.Numbered("L", 30)}, rand.New(rand.NewPCG(1, 1))
	for range data.LncRNAs {
		letters := make([]byte, 2000)
		for i := range letters {
			letters[i] = Bases[random.IntN(4)]
		}
		data.Sequences = append(data.Sequences, []string{string(letters)})
	}
	data.Sequences[0] = append(data.Sequences[0], "AAAAAAAAAAAAAAAAAAAA")
	e, err := Sequence(t.Context(), models.Run{}, data, formula{k: 5, score: func(f []float32) float32 { return 100 * f[0] }}, Question{Disease: 1})
	require.NoError(t, err)
	assert.Len(t, e.Kmers, DefaultSamples/samplesPerKmer)
	assert.Equal(t, "AAAAA", e.Kmers[0].Name)
}

func TestSequenceRefuses(t *testing.T) {
	broken := formula{k: 1, score: func([]float32) float32 { return float32(math.NaN()) }}
	for want, q := range map[string]Question{
		`"none" has no sequence`: {LncRNA: 2}, "samples must be": {Samples: 3}, "no pair (0, 2)": {Disease: 2}, "not a finite": {},
	} {
		_, err := Sequence(t.Context(), models.Run{}, bases(), broken, q)
		assert.ErrorContains(t, err, want)
	}
	_, err := Sequence(t.Context(), models.Run{}, bases(), formula{}, Question{})
	assert.ErrorIs(t, err, models.ErrNoSequences)
}

func TestSummaries(t *testing.T) {
	e := &Explanation{K: 2, Kmers: []Kmer{{Name: "AA", Weight: 4}, {Name: "AG", Weight: -2}}}
	assert.Equal(t, [4]float64{0.75, 0, 0.25, 0}, Composition(e.Kmers))
	assert.Equal(t, [4]float64{}, Composition(nil))
	assert.Equal(t, []float64{4, 1, -1, 0}, e.BaseWeights("AAGN"))
	assert.Equal(t, []float64{0}, e.BaseWeights("A"))
}
