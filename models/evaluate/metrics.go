package evaluate

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/lncast/lncast/internal/topk"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/tensor"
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

const recallDepth = 20

var errNoUnknownPair = errors.New("every pair is known, so there is nothing to rank the held-out pairs against")

func mean(folds []Metrics) (m Metrics) {
	for _, fold := range folds {
		n := float64(len(folds))
		m.AUC += fold.AUC / n
		m.AP += fold.AP / n
		m.AUPRBalanced += fold.AUPRBalanced / n
		m.RecallAt20 += fold.RecallAt20 / n
		m.AUCDegreeMatched += fold.AUCDegreeMatched / n
	}
	return m
}

// Measure judges a scorer that was trained on split.Train. It goes over the scores twice, tile by tile:
// first for the held-out pairs' scores, then to place the unknown pairs among them.
// The seed draws the sample behind AUPRBalanced.
func Measure(ctx context.Context, run models.Run, scorer models.Scorer, split Split) (Metrics, error) {
	unknown := split.Train.Rows*split.Train.Cols - split.Train.Count() - split.HeldOut.Count()
	switch {
	case split.HeldOut.Count() == 0:
		return Metrics{}, errors.New("no pair is held out")
	case unknown == 0:
		return Metrics{}, errNoUnknownPair
	}
	sample := drawDistinct(stream(run.Seed, sampleStream, 0), unknown, min(unknown, split.HeldOut.Count()))
	return measure(split, sample, rowsOf(ctx, run, scorer, split.Train.Rows, split.Train.Cols))
}

// scoreRows passes every lncRNA's scores to visit, in order.
type scoreRows func(visit func(lncRNA int, scores []float32)) error

// rowsOf scores only once if the scores fit in one tile, and otherwise anew at each call.
func rowsOf(ctx context.Context, run models.Run, scorer models.Scorer, rows, cols int) scoreRows {
	lncRNAs, diseases := models.OrAll(nil, rows), models.OrAll(nil, cols)
	var whole *tensor.Dense
	return func(visit func(int, []float32)) error {
		visitTile := func(tile []int, scores *tensor.Dense) {
			for i, lncRNA := range tile {
				visit(lncRNA, scores.Row(i))
			}
			if len(tile) == rows {
				whole = scores
			}
		}
		if whole != nil {
			visitTile(lncRNAs, whole)
			return nil
		}
		return models.ScoreTiles(ctx, run, scorer, lncRNAs, diseases, visitTile)
	}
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
func measure(split Split, sample []int, rows scoreRows) (Metrics, error) {
	lists := make([]shortlist, split.Train.Cols)
	for disease := range lists {
		lists[disease].top = topk.New(recallDepth)
	}
	heldOut := make([]float32, 0, split.HeldOut.Count())
	err := rows(func(lncRNA int, scores []float32) {
		for _, disease := range split.HeldOut.Row(lncRNA) {
			heldOut = append(heldOut, scores[disease])
		}
		split.eachCandidate(lncRNA, func(disease int, _ bool) {
			lists[disease].top.Offer(float64(scores[disease]), lncRNA)
		})
	})
	if err != nil {
		return Metrics{}, err
	}

	diseaseDegrees := make([]float64, split.Train.Cols)
	for _, disease := range slices.Concat(split.Train.Columns, split.HeldOut.Columns) {
		diseaseDegrees[disease]++
	}
	levels := newLevels(heldOut)
	all, sampled, matched := levels.newHistogram(), levels.newHistogram(), levels.newHistogram()
	place := 0
	err = rows(func(lncRNA int, scores []float32) {
		degree := float64(split.Train.Degree(lncRNA) + split.HeldOut.Degree(lncRNA))
		split.eachCandidate(lncRNA, func(disease int, isHeldOut bool) {
			lists[disease].count(scores[disease])
			if isHeldOut {
				return
			}
			bin := levels.bin(scores[disease])
			all[bin]++
			matched[bin] += degree * diseaseDegrees[disease]
			if len(sample) > 0 && sample[0] == place {
				sampled[bin]++
				sample = sample[1:]
			}
			place++
		})
	})
	if err != nil {
		return Metrics{}, err
	}

	var recalled float64
	for i, disease := range split.HeldOut.Columns {
		recalled += lists[disease].chance(heldOut[i])
	}
	return Metrics{
		AUC:              levels.auc(all),
		AP:               levels.averagePrecision(all),
		AUPRBalanced:     levels.averagePrecision(sampled),
		RecallAt20:       recalled / float64(len(heldOut)),
		AUCDegreeMatched: levels.auc(matched),
	}, nil
}

// eachCandidate visits, in order, the diseases that training does not give the lncRNA.
func (s Split) eachCandidate(lncRNA int, visit func(disease int, isHeldOut bool)) {
	train, heldOut := s.Train.Row(lncRNA), s.HeldOut.Row(lncRNA)
	for disease := range s.Train.Cols {
		switch {
		case len(train) > 0 && int(train[0]) == disease:
			train = train[1:]
		case len(heldOut) > 0 && int(heldOut[0]) == disease:
			heldOut = heldOut[1:]
			visit(disease, true)
		default:
			visit(disease, false)
		}
	}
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
