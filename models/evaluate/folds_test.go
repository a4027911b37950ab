package evaluate

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

func TestUnseenNodesHaveNoTrainingPair(t *testing.T) {
	data := dataset.Synthetic(40, 30, 300, 1)
	for scheme, unseen := range map[Scheme][2]bool{ByLncRNA: {true, false}, ByDisease: {false, true}, ByBoth: {true, true}} {
		folds, err := Plan{3, 2, HeldOut, scheme}.Cut(data, 1)
		require.NoError(t, err)
		var dealt [2][]int
		for index := range 3 {
			split := folds.Split(index)
			dealt[0], dealt[1] = append(dealt[0], split.LncRNAs...), append(dealt[1], split.Diseases...)
			for pair := range data.Associations.Entries() {
				row, column := slices.Contains(split.LncRNAs, pair.Row), slices.Contains(split.Diseases, pair.Col)
				assert.Equal(t, !row && !column, split.Train.Has(pair.Row, pair.Col))
				assert.Equal(t, [2]bool{row, column} == unseen, split.HeldOut.Has(pair.Row, pair.Col))
			}
		}
		for side, count := range []int{40, 30} {
			if unseen[side] {
				assert.ElementsMatch(t, models.OrAll(nil, count), dealt[side], scheme)
			}
		}
		assert.NotEqual(t, folds.Split(0), folds.Split(3), "another repeat")
	}
}

func TestAnEmptyRowGivesNothingAway(t *testing.T) {
	emptiness := fitFunc{fit: func(data *dataset.Dataset, _ models.Run) (models.Trained, error) {
		return scoreFunc(func(lncRNA, _ int) float32 { return -float32(data.Associations.Degree(lncRNA)) }), nil
	}}
	results, err := CrossValidate(t.Context(), models.Run{}, dataset.Synthetic(40, 30, 300, 1), Plan{4, 1, HeldOut, ByLncRNA}, emptiness)
	require.NoError(t, err)
	assert.InDelta(t, 0.5, results[0].Mean.AUC, 1e-12)
}

func TestSplitByYear(t *testing.T) {
	years := [][]int{ // -1 is undated
		{2010, 2019, 0, 0},
		{0, 2018, 2001, 2020},
		{2020, 0, 0, 0},
		{-1, 2000, 0, 0},
	}
	data := &dataset.Dataset{LncRNAs: dataset.Numbered("l", 4), Diseases: dataset.Numbered("d", 4), LncRNAAliases: map[string]int{"new": 2, "old": 3}}
	var pairs []tensor.Entry
	for i, row := range years {
		for j, year := range row {
			if year != 0 {
				pairs, data.Evidence = append(pairs, tensor.Entry{Row: i, Col: j, Value: 1}), append(data.Evidence, dataset.Evidence{Year: max(year, 0)})
			}
		}
	}
	data.Associations = tensor.NewCSR(4, 4, pairs)

	folds, err := Plan{Repeats: 1, Protocol: HeldOut, Split: ByYear(2018)}.Cut(data, 1)
	require.NoError(t, err)
	require.NoError(t, folds.Data.Validate())
	assert.Equal(t, []string{"l1", "l2", "l4", "d1", "d2", "d3"}, slices.Concat(folds.Data.LncRNAs, folds.Data.Diseases))
	assert.Equal(t, map[string]int{"old": 2}, folds.Data.LncRNAAliases)
	split, want := folds.Split(0), drawnSplit("th.", ".tt", ".t.")
	assert.Equal(t, [2]*tensor.CSR{want.Train, want.HeldOut}, [2]*tensor.CSR{split.Train, split.HeldOut})
	assert.Contains(t, folds.Notes[0], "2 later pairs with a new name and 1 undated")

	metrics, err := Measure(t.Context(), models.Run{}, scoreFunc(func(lncRNA, disease int) float32 {
		return [][]float32{{0, 1, 0}, {0, 0, 0}, {9, 0, 0}}[lncRNA][disease]
	}), split)
	require.NoError(t, err)
	assert.Equal(t, 1.0, metrics.AP, "the undated pair counts against no model")

	_, err = Plan{Repeats: 1, Protocol: HeldOut, Split: ByYear(2020)}.Cut(data, 1)
	assert.ErrorContains(t, err, "7 pairs are dated up to 2020 and 0 later")
}

func TestCurveFollowsTheRanking(t *testing.T) {
	split := drawnSplit("h.h...")
	scorer := scoreFunc(func(_, disease int) float32 { return []float32{3, 2, 1, 1, 1, 0}[disease] })
	_, curve, err := split.block().measure([]int{0}, rowsOf(t.Context(), models.Run{}, scorer, split, 0))
	require.NoError(t, err)
	for quarter, want := range [][2]float32{{0, 1}, {0, 1}, {0.5, 1.5 / 3.5}, {0.75, 0.4}} {
		step := (quarter+1)*CurveSteps/4 - 1
		assert.Equal(t, want, [2]float32{curve.FalsePositiveRate[step], curve.Precision[step]})
	}
}
