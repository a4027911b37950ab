package evaluate

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lncast/lncast/internal/topk"
)

// bucketShift leaves a score's sign, exponent and nine more bits, which narrow a search to very few levels.
const bucketShift = 14

// levels are the distinct scores of the held-out pairs, in rising order. Only the place of an unknown pair among
// them matters to AUC and AP, so the many unknown pairs are counted and never sorted.
type levels struct {
	scores    []float32
	positives []float64 // how many held-out pairs have each score
	before    []int32   // for each bucket of scores, the number of levels below it
}

func newLevels(heldOut []float32) *levels {
	l := &levels{before: make([]int32, 1<<(32-bucketShift)+1)}
	for i, score := range slices.Sorted(slices.Values(heldOut)) {
		if i == 0 || score != l.scores[len(l.scores)-1] {
			l.scores, l.positives = append(l.scores, score), append(l.positives, 0)
			l.before[topk.Key(score)>>bucketShift+1]++
		}
		l.positives[len(l.positives)-1]++
	}
	for bucket := 1; bucket < len(l.before); bucket++ {
		l.before[bucket] += l.before[bucket-1]
	}
	return l
}

// histogram has the weight of unknown pairs just below level i at 2i, and that of those which tie with it at 2i+1.
// Its last element is for those above all levels.
type histogram []float64

func (l *levels) newHistogram() histogram { return make(histogram, 2*len(l.scores)+1) }

func (l *levels) bin(score float32) int {
	bucket := topk.Key(score) >> bucketShift
	first := int(l.before[bucket])
	below, tied := slices.BinarySearch(l.scores[first:l.before[bucket+1]], score)
	if tied {
		return 2*(first+below) + 1
	}
	return 2 * (first + below)
}

// auc is the chance that a held-out pair outscores an unknown one, a tie counting half.
// If no unknown pair has any weight, it is that of a guess.
func (l *levels) auc(unknown histogram) float64 {
	var wins, positives, negatives float64
	for i, count := range l.positives {
		wins += count * (negatives + unknown[2*i] + unknown[2*i+1]/2)
		positives, negatives = positives+count, negatives+unknown[2*i]+unknown[2*i+1]
	}
	if negatives += unknown[len(unknown)-1]; negatives == 0 {
		return 0.5
	}
	return wins / (positives * negatives)
}

// averagePrecision is the mean, over the held-out pairs, of the precision among all that score at least as high.
func (l *levels) averagePrecision(unknown histogram) float64 {
	var sum, positives, negatives float64
	for i, count := range slices.Backward(l.positives) {
		positives, negatives = positives+count, negatives+unknown[2*i+1]+unknown[2*i+2]
		sum += count * positives / (positives + negatives)
	}
	return sum / positives
}

// CurveSteps is the number of equal steps of recall at which a [Curve] is known.
const CurveSteps = 200

// Curve is the ROC and the precision-recall curve against every unknown pair. Element i is at recall (i+1)/CurveSteps.
type Curve struct {
	FalsePositiveRate, Precision [CurveSteps]float32
}

// curve takes tied pairs to be evenly mixed.
func (l *levels) curve(unknown histogram) *Curve {
	allPositives, allNegatives := floats.Sum(l.positives), floats.Sum(unknown)
	var c Curve
	var positives, negatives float64
	step := 0
	for i, count := range slices.Backward(l.positives) {
		negatives += unknown[2*i+2]
		for ; step < CurveSteps && float64(step+1)*allPositives <= (positives+count)*CurveSteps; step++ {
			found := float64(step+1) * allPositives / CurveSteps
			mistaken := negatives + unknown[2*i+1]*(found-positives)/count
			c.FalsePositiveRate[step], c.Precision[step] = float32(mistaken/allNegatives), float32(found/(found+mistaken))
		}
		positives, negatives = positives+count, negatives+unknown[2*i+1]
	}
	return &c
}
