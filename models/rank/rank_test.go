package rank

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

type scoreFunc func(lncRNA, disease int) float32

func (f scoreFunc) Score(_ context.Context, _ models.Run, lncRNAs, diseases []int) (*tensor.Dense, error) {
	scores := tensor.NewDense(len(lncRNAs), len(diseases))
	for i, lncRNA := range lncRNAs {
		for j, disease := range diseases {
			scores.Set(i, j, f(lncRNA, disease))
		}
	}
	return scores, nil
}

func TestPairsAgreeWithSortingEverything(t *testing.T) {
	data := dataset.Synthetic(120, 50, 400, 1)
	for seed := range uint64(60) {
		random, scores := rand.New(rand.NewPCG(seed, 0)), tensor.NewDense(120, 50)
		levels := []int{1, 3, 40, 1 << 20}[seed%4]
		for i := range scores.Data { // both signs, and both zeros
			scores.Data[i] = float32(random.IntN(levels)) * float32(2*random.IntN(2)-1)
		}
		query := Query{Top: []int{0, 1, 20, 2500, 9000}[seed%5]}
		if seed%3 == 0 {
			query.LncRNAs, query.Diseases = append(random.Perm(120)[:90], 7, 7), random.Perm(50)[:30]
		}

		var all []Prediction
		for cell, score := range scores.Data {
			p := Prediction{LncRNA: cell / 50, Disease: cell % 50, Score: score}
			asked := query.LncRNAs == nil || slices.Contains(query.LncRNAs, p.LncRNA) && slices.Contains(query.Diseases, p.Disease)
			if asked && !data.Associations.Has(p.LncRNA, p.Disease) {
				all = append(all, p)
			}
		}
		slices.SortStableFunc(all, func(a, b Prediction) int { return cmp.Compare(b.Score, a.Score) })
		for i := range all {
			if all[i].Rank = i + 1; i > 0 && all[i].Score == all[i-1].Score {
				all[i].Rank = all[i-1].Rank
			}
		}
		want := all[:min(cmp.Or(query.Top, len(all)), len(all))]
		tied := slices.DeleteFunc(all[len(want):], func(p Prediction) bool { return p.Score != want[len(want)-1].Score })

		got, err := Pairs(t.Context(), models.Run{}, data, scoreFunc(scores.At), query)
		require.NoError(t, err)
		require.True(t, slices.Equal(want, slices.Collect(got.All())), "seed %d", seed)
		require.Equal(t, len(tied), got.TiedBeyond, "seed %d", seed)
	}
}

// family has a > b > c, with d beside b, and e outside the ontology.
func family(t *testing.T) *dataset.Dataset {
	data, err := dataset.FromPairs([][2]string{{"x", "c"}, {"x", "e"}, {"y", "a"}, {"z", "b"}, {"z", "d"}, {"z", "e"}})
	require.NoError(t, err)
	data.Hierarchy = &dataset.Hierarchy{Parents: [][]int{nil, {0}, {1}, {2}, {0}}, Terms: []int{0, 1, 3, 4, -1}}
	return data
}

func listed(t *testing.T, data *dataset.Dataset, scorer models.Scorer, query Query) (pairs []string, implied int) {
	ranking, err := Pairs(t.Context(), models.Run{}, data, scorer, query)
	require.NoError(t, err)
	for p := range ranking.All() {
		pairs = append(pairs, data.LncRNAs[p.LncRNA]+data.Diseases[p.Disease])
	}
	return pairs, ranking.Implied
}

func TestImpliedPairsAreLeftOutUnlessAskedFor(t *testing.T) {
	flat := scoreFunc(func(int, int) float32 { return 1 })
	pairs, implied := listed(t, family(t), flat, Query{})
	assert.Equal(t, []string{"xd", "yb", "yc", "yd", "ye", "zc"}, pairs)
	assert.Equal(t, 3, implied)
	pairs, implied = listed(t, family(t), flat, Query{Implied: true})
	assert.Equal(t, []string{"xa", "xb", "xd", "yb", "yc", "yd", "ye", "za", "zc"}, pairs)
	assert.Zero(t, implied)
}

func TestPairsRefuse(t *testing.T) {
	huge := &dataset.Dataset{Associations: tensor.NewCSR(70_000, 70_000, nil)}
	for want, query := range map[string]Query{
		"top must be":    {Top: -1},
		"a node beyond":  {Diseases: []int{70_000}},
		"for one query":  {Top: 1},
		"ask for fewer":  {Diseases: models.OrAll(nil, 2000)},
		"not a finite n": {Diseases: []int{0}},
	} {
		_, err := Pairs(t.Context(), models.Run{}, huge, scoreFunc(func(int, int) float32 { return float32(math.NaN()) }), query)
		assert.ErrorContains(t, err, want)
	}
}

func TestNearest(t *testing.T) {
	const a, b, c, d, e = 0, 1, 2, 3, 4
	data := family(t)
	check := func(disease int, among []int32, want int, wantValue float64) {
		t.Helper()
		nearest, value := NewNeighbours(data).Nearest(disease, among)
		assert.Equal(t, want, nearest)
		assert.InDelta(t, wantValue, value, 1e-6)
	}
	check(c, []int32{b, d, e}, b, (0.25+1+0.125+0.5)/(1.875+1.5))
	check(e, []int32{a, d}, d, 0) // outside the ontology, shared lncRNAs decide
	check(e, []int32{a}, -1, 0)
	check(a, nil, -1, 0)
	data.Hierarchy = nil
	check(b, []int32{a, d, e}, d, 1)
	check(c, []int32{b, d, e}, e, 0.5)
}

// baseCounter scores disease j by the frequency of base j.
type baseCounter struct{ models.SequenceScorer }

func (baseCounter) K() int { return 1 }

func (baseCounter) ScoreNew(_ context.Context, _ models.Run, frequencies *tensor.Dense) (*tensor.Dense, error) {
	scores := tensor.NewDense(frequencies.Rows, 5)
	for i := range scores.Rows {
		copy(scores.Row(i), frequencies.Row(i))
	}
	return scores, nil
}

func TestNewcomersAreRankedBySequenceAndKeepKnownPairsOut(t *testing.T) {
	newcomers, err := Newcomers(family(t), []dataset.Record{
		{Name: "Y", Transcripts: []string{"AAAAAAACCG"}}, {Name: "new", Transcripts: []string{"GGGGGGTTTA"}},
	})
	require.NoError(t, err)
	scorer := BySequence(baseCounter{}, newcomers)
	pairs, _ := listed(t, newcomers, scorer, Query{Top: 3})
	assert.Equal(t, []string{"newc", "newd", "Yb"}, pairs)
	pairs, _ = listed(t, newcomers, scorer, Query{Diseases: []int{2}})
	assert.Equal(t, []string{"newc", "Yc"}, pairs)
}
