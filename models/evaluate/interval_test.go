package evaluate

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/tensor"
)

func outcomesOf(aucs ...float64) (outcomes []Outcome) {
	for _, auc := range aucs {
		outcomes = append(outcomes, Outcome{Metrics: Metrics{AUC: auc}, Train: 300, HeldOut: 100})
	}
	return outcomes
}

func TestIntervals(t *testing.T) {
	const t3, t1 = 3.182446, 12.706205 // Student's t at 97.5%
	folds := outcomesOf(0.6, 0.7, 0.8, 0.9)
	e := Summarise(folds)
	assert.InDelta(t, 0.75, e.Mean.AUC, 1e-12)
	assert.InDelta(t, t3*math.Sqrt(0.05/3*(1.0/4+1.0/3)), e.Margin.AUC, 1e-6)
	assert.InDelta(t, t1*0.1, OverRepeats(folds, 2).Margin.AUC, 1e-6)
	assert.Nil(t, Summarise(folds[:1]).Margin)

	gain := Difference(folds, outcomesOf(0.59, 0.69, 0.79, 0.89))
	assert.InDelta(t, 0.01, gain.Mean.AUC, 1e-12)
	assert.InDelta(t, 0, gain.Margin.AUC, 1e-9, "pairing cancels what the folds share")

	for i := range folds {
		folds[i].Lone = true
	}
	assert.Nil(t, Summarise(folds).Margin, "repeats of one split differ in the seed alone")
}

// Each lncRNA here is easy or hard as a whole, which an interval over single pairs would miss.
func TestTheJackknifeCoversTheTruth(t *testing.T) {
	const rows, cols, draws = 100, 12, 25
	var pairs []tensor.Entry
	for cell := range rows * 4 {
		pairs = append(pairs, tensor.Entry{Row: cell / 4, Col: cell % 4, Value: 1})
	}
	split := Split{Train: tensor.NewCSR(rows, cols, nil), HeldOut: tensor.NewCSR(rows, cols, pairs)}
	random, b, covered, margins := rand.New(rand.NewPCG(1, 1)), split.block(), 0, 0.0
	for range draws {
		scores := tensor.NewDense(rows, cols)
		for row := range rows {
			copy(scores.Row(row), tensor.Full(1, 4, float32(random.NormFloat64())).Data)
			for col := 4; col < cols; col++ {
				scores.Set(row, col, float32(random.NormFloat64()))
			}
		}
		o, sample, scored := Outcome{Lone: true}, b.sample(1), rowsOf(t.Context(), models.Run{}, scoreMatrix{scores}, split, rows*cols)
		var err error
		o.Metrics, _, err = b.measure(sample, scored)
		require.NoError(t, err)
		o.Jackknife, err = b.jackknife(1, sample, scored)
		require.NoError(t, err)
		e := Summarise([]Outcome{o})
		if margins += e.Margin.AUC / draws; math.Abs(e.Mean.AUC-0.5) <= e.Margin.AUC {
			covered++
		}
	}
	assert.GreaterOrEqual(t, covered, draws*88/100)
	assert.InEpsilon(t, 2.093*math.Sqrt((1.0/rows+1.0/(8*rows))/12), margins, 0.1, "Mann and Whitney's variance, with a row as one draw")
}
