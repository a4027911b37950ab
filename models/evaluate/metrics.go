package evaluate

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/lncast/lncast/internal/topk"
	"github.com/lncast/lncast/models"
)

// Metrics say how well the held-out pairs were ranked. Each is from 0 to 1, and higher is better.
type Metrics struct {
	// AUC and AP (average precision) rank them against every unknown pair.
	AUC, AP float64
	// AUPRBalanced is the average precision against as many sampled unknown pairs as there are held-out ones.
	AUPRBalanced float64
	// RecallAt20 is their share in their disease's top 20, as expected when ties are broken at random.
	RecallAt20 float64
	// AUCDegreeMatched weighs each unknown pair by the product of its two degrees over all known pairs,
	// which takes away much of what popularity alone would earn.
	AUCDegreeMatched float64
}

// MetricNames returns the names that output gives the metrics, in the order of [Metrics.Values].
func MetricNames() []string {
	return []string{"auc", "ap", "aupr_balanced", "recall_at_20", "auc_degree_matched"}
}

// Values returns the metrics in the order of their fields.
func (m Metrics) Values() []float64 {
	return []float64{m.AUC, m.AP, m.AUPRBalanced, m.RecallAt20, m.AUCDegreeMatched}
}

// combine applies a statistic to each metric's values in turn.
func combine(all []Metrics, statistic func(values []float64) float64) Metrics {
	of := func(metric int) float64 {
		values := make([]float64, len(all))
		for i, m := range all {
			values[i] = m.Values()[metric]
		}
		return statistic(values)
	}
	return Metrics{of(0), of(1), of(2), of(3), of(4)}
}

const recallDepth = 20

// Measure judges a scorer that was trained on split.Train. It goes over the scores twice, tile by tile:
// first for the held-out pairs' scores, then to place the unknown pairs among them.
// The seed draws the sample behind AUPRBalanced.
func Measure(ctx context.Context, run models.Run, scorer models.Scorer, split Split) (Metrics, error) {
	b := split.block()
	if err := b.check(); err != nil {
		return Metrics{}, err
	}
	metrics, _, err := b.measure(b.sample(run.Seed), rowsOf(ctx, run, scorer, split, models.TileCells))
	return metrics, err
}

// sample draws as many of the unknown pairs as there are held-out ones.
func (b block) sample(seed uint64) []int {
	return drawDistinct(stream(seed, sampleStream, 0), b.unknown(), min(b.unknown(), b.heldOut.Count()))
}

// drawDistinct returns count numbers from [0, n) in rising order, by Floyd's method.
func drawDistinct(random *rand.Rand, n, count int) []int {
	drawn := make(map[int]bool, count)
	for last := n - count; last < n; last++ {
		if pick := random.IntN(last + 1); drawn[pick] {
			drawn[last] = true
		} else {
			drawn[pick] = true
		}
	}
	return slices.Sorted(maps.Keys(drawn))
}

// measure takes the sample as places in the row-by-row order of the unknown pairs.
func (b block) measure(sample []int, rows scoreRows) (Metrics, *Curve, error) {
	lists := make([]shortlist, b.heldOut.Cols)
	for disease := range lists {
		lists[disease].top = topk.New(recallDepth)
	}
	heldOut := make([]float32, 0, b.heldOut.Count())
	err := rows(func(lncRNA int, scores []float32) {
		for _, disease := range b.heldOut.Row(lncRNA) {
			heldOut = append(heldOut, scores[disease])
		}
		b.eachCandidate(lncRNA, func(disease int, _ bool) {
			lists[disease].top.Offer(float64(scores[disease]), lncRNA)
		})
	})
	if err != nil {
		return Metrics{}, nil, err
	}

	levels := newLevels(heldOut)
	all, sampled, matched := levels.newHistogram(), levels.newHistogram(), levels.newHistogram()
	place := 0
	err = rows(func(lncRNA int, scores []float32) {
		b.eachCandidate(lncRNA, func(disease int, isHeldOut bool) {
			lists[disease].count(scores[disease])
			if isHeldOut {
				return
			}
			bin := levels.bin(scores[disease])
			all[bin]++
			matched[bin] += b.lncRNADegrees[lncRNA] * b.diseaseDegrees[disease]
			if len(sample) > 0 && sample[0] == place {
				sampled[bin]++
				sample = sample[1:]
			}
			place++
		})
	})
	if err != nil {
		return Metrics{}, nil, err
	}

	var recalled float64
	for i, disease := range b.heldOut.Columns {
		recalled += lists[disease].chance(heldOut[i])
	}
	return Metrics{
		AUC:              levels.auc(all),
		AP:               levels.averagePrecision(all),
		AUPRBalanced:     levels.averagePrecision(sampled),
		RecallAt20:       recalled / float64(len(heldOut)),
		AUCDegreeMatched: levels.auc(matched),
	}, levels.curve(all), nil
}

// shortlist is one disease's best candidates, with the number of candidates above and at the lowest score on it.
type shortlist struct {
	top         *topk.Set
	above, tied int
}

func (s *shortlist) count(score float32) {
	if floor := s.top.Floor(); float64(score) > floor {
		s.above++
	} else if float64(score) == floor {
		s.tied++
	}
}

// chance is that of a candidate with this score to be on the list.
func (s *shortlist) chance(score float32) float64 {
	if floor := s.top.Floor(); float64(score) > floor {
		return 1
	} else if float64(score) == floor {
		return float64(recallDepth-s.above) / float64(s.tied)
	}
	return 0
}
