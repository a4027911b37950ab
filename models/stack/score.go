package stack

import (
	"cmp"
	"context"
	"math"
	"sync/atomic"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/tensor"
	"github.com/lncast/lncast/trees"
)

type trained struct {
	*view
	scaling  scaling
	networks [2]network
	forests  [2]*trees.Forest
	// ceilings is a row with the most that an lncRNA with no known disease can score for each disease.
	ceilings *tensor.Dense
}

func (t *trained) Score(ctx context.Context, run models.Run, lncRNAs, diseases []int) (*tensor.Dense, error) {
	lncRNAs, diseases = models.OrAll(lncRNAs, t.byLncRNA.Rows), models.OrAll(diseases, t.diseases)
	scores, err := t.classify(ctx, run, lncRNAs, diseases)
	if err != nil {
		return nil, err
	}
	// In training, an empty row mostly means that its only pair was hidden, so the classifiers favour empty rows.
	// For a user it means that nothing is known. Such a row stays below the average lncRNA, and takes half of
	// its log score from that, since the classifiers may have seen no empty row that had a pair.
	for i, lncRNA := range lncRNAs {
		for j := 0; j < len(diseases) && t.byLncRNA.Degree(lncRNA) == 0; j++ {
			score, ceiling := scores.At(i, j), t.ceilings.Data[diseases[j]]
			scores.Set(i, j, ceiling*float32(math.Sqrt(float64(score/(score+ceiling)))))
		}
	}
	return scores, nil
}

// averageScores returns each disease's mean score over its candidates, in an even sample of the lncRNAs that have a pair.
func (t *trained) averageScores(ctx context.Context, run models.Run) (*tensor.Dense, error) {
	const sampleSize = 128
	var linked, sample []int
	for lncRNA := range t.byLncRNA.Rows {
		if t.byLncRNA.Degree(lncRNA) > 0 {
			linked = append(linked, lncRNA)
		}
	}
	for i, n := 0, min(sampleSize, len(linked)); i < n; i++ {
		sample = append(sample, linked[i*len(linked)/n])
	}
	scores, err := t.classify(ctx, run, sample, models.OrAll(nil, t.diseases))
	if err != nil {
		return nil, err
	}
	means := tensor.NewDense(1, t.diseases)
	for disease := range means.Data {
		var sum, candidates float32
		for i, lncRNA := range sample {
			if !t.byLncRNA.Has(lncRNA, disease) {
				sum, candidates = sum+scores.At(i, disease), candidates+1
			}
		}
		means.Data[disease] = max(sum/max(candidates, 1), 1e-12)
	}
	return means, nil
}

// least is the lowest probability that a forest is believed on. Trees that vote can give a flat 0.
func least(forest *trees.Forest) float32 {
	if forest.Boosted {
		return 1e-7
	}
	return 2e-4
}

// taskPairs is about how many pairs are described and classified together.
const taskPairs = 512

// classify returns the probability that goes with the mean of the classifiers' log-odds.
func (t *trained) classify(ctx context.Context, run models.Run, lncRNAs, diseases []int) (*tensor.Dense, error) {
	set, err := kernels.Default()
	if err != nil {
		return nil, err
	}
	type thread struct {
		*describer
		features []float32
		layers   [len(t.networks)][]kernels.Matrix
		err      error
	}
	threads, scores := make([]thread, run.Pool.Threads()), tensor.NewDense(len(lncRNAs), len(diseases))
	rows := max(1, min(taskPairs/max(len(diseases), 1), len(lncRNAs)/len(threads)))
	tasks := (len(lncRNAs) + rows - 1) / rows
	var done atomic.Int32
	run.Pool.Run(tasks, func(worker, task int) {
		w, from, to := &threads[worker], task*rows, min((task+1)*rows, len(lncRNAs))
		if w.err = cmp.Or(w.err, ctx.Err()); w.err != nil {
			return
		}
		if w.describer == nil {
			w.describer = t.newDescriber()
			for i, n := range t.networks {
				w.layers[i] = n.newLayers(rows * len(diseases))
			}
		}
		features := w.features[:0]
		for _, lncRNA := range lncRNAs[from:to] {
			w.turnTo(lncRNA)
			for _, disease := range diseases {
				features = w.describe(features, disease)
			}
		}
		w.features = features
		t.scaling.apply(features)
		x, sums := tensor.FromSlice(len(features)/featureCount, featureCount, features), scores.Data[from*len(diseases):to*len(diseases)]
		for i, n := range t.networks {
			for pair, logOdds := range n.logOdds(set, x.Matrix(), w.layers[i]) {
				sums[pair] += logOdds
			}
		}
		for _, forest := range t.forests {
			var chances *tensor.Dense
			if chances, w.err = forest.Predict(ctx, nil, x); w.err != nil {
				return
			}
			for pair := range sums {
				sums[pair] += float32(math.Log(float64(max(chances.At(pair, 1), least(forest)) / max(chances.At(pair, 0), least(forest)))))
			}
		}
		for pair := range sums {
			sums[pair] /= float32(len(t.networks) + len(t.forests))
		}
		mean := tensor.FromSlice(1, len(sums), sums).Matrix()
		set.Sigmoid(mean, mean)
		run.Report("scoring", int(done.Add(1)), tasks)
	})
	for _, w := range threads {
		err = cmp.Or(err, w.err)
	}
	return scores, err
}
