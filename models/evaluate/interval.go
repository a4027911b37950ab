package evaluate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lncast/lncast/models"
)

// Estimate is the mean of each metric with its 95% interval.
type Estimate struct {
	Mean Metrics
	// Margin is half the width of the interval, or nil if the outcomes give no honest one.
	Margin *Metrics
}

// Summarise estimates how a model does on such splits.
//
// Folds share most of their training pairs, so the plain t interval would shrink to nothing as repeats are added.
// This one has Nadeau and Bengio's correction (2003): the variance of the mean is the folds' variance times
// 1/folds + held-out/training pairs. A lone split has no variance among folds, and its jackknife stands in.
func Summarise(outcomes []Outcome) Estimate {
	all := make([]Metrics, len(outcomes))
	var heldOut, train float64
	for i, o := range outcomes {
		all[i], heldOut, train = o.Metrics, heldOut+float64(o.HeldOut), train+float64(o.Train)
	}
	e := Estimate{Mean: mean(all)}
	switch {
	case slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Lone }):
		e.Margin = jackknifeMargin(outcomes)
	case len(outcomes) > 1 && train > 0:
		e.Margin = margin(all, 1/float64(len(all))+heldOut/train)
	}
	return e
}

// Difference estimates by how much one model beats another, from their outcomes on the same splits.
func Difference(ours, theirs []Outcome) Estimate {
	minus := func(a, b Metrics) Metrics {
		return combine([]Metrics{a, b}, func(pair []float64) float64 { return pair[0] - pair[1] })
	}
	gains := make([]Outcome, len(ours))
	for i, o := range ours {
		gains[i] = Outcome{Metrics: minus(o.Metrics, theirs[i].Metrics), Train: o.Train, HeldOut: o.HeldOut, Lone: o.Lone}
		for group := range min(len(o.Jackknife), len(theirs[i].Jackknife)) {
			gains[i].Jackknife = append(gains[i].Jackknife, minus(o.Jackknife[group], theirs[i].Jackknife[group]))
		}
	}
	return Summarise(gains)
}

// OverRepeats gives the plain t interval over the means of whole repeats, as papers do. It says how far the figure
// would move with other shuffles of these very pairs, and nothing about other pairs.
func OverRepeats(outcomes []Outcome, perRepeat int) Estimate {
	var means []Metrics
	for repeat := range slices.Chunk(outcomes, perRepeat) {
		means = append(means, Summarise(repeat).Mean)
	}
	e := Estimate{Mean: mean(means)}
	if len(means) > 1 {
		e.Margin = margin(means, 1/float64(len(means)))
	}
	return e
}

func mean(all []Metrics) Metrics {
	return combine(all, func(values []float64) float64 { return stat.Mean(values, nil) })
}

// margin is that of a t interval for an estimate whose variance is the samples' variance times scale.
func margin(samples []Metrics, scale float64) *Metrics {
	t := distuv.StudentsT{Sigma: 1, Nu: float64(len(samples) - 1)}.Quantile(0.975)
	m := combine(samples, func(values []float64) float64 { return t * math.Sqrt(scale*max(stat.Variance(values, nil), 0)) })
	return &m
}

// jackknifeGroups is the number of groups of lncRNAs that are left out in turn.
const jackknifeGroups = 20

// jackknife measures the block without each group of lncRNAs. Whole lncRNAs go, since one lncRNA's pairs stand or
// fall together. It returns nothing if too few have a held-out pair.
func (b block) jackknife(seed uint64, sample []int, rows scoreRows) ([]Metrics, error) {
	if len(linked(b.heldOut)) < jackknifeGroups {
		return nil, nil
	}
	groups, diseases := stream(seed, groupStream, 0).Perm(b.heldOut.Rows), models.OrAll(nil, b.heldOut.Cols)
	all := make([]Metrics, jackknifeGroups)
	for group := range all {
		rest := block{diseaseDegrees: b.diseaseDegrees}
		// The sample keeps its pairs: drawing it anew would pass for variance among the lncRNAs.
		var kept, keptSample []int
		next, end, gone := 0, 0, 0
		for row, degree := range b.lncRNADegrees {
			stays, unknown := groups[row]%jackknifeGroups != group, len(diseases)-b.unranked.Degree(row)-b.heldOut.Degree(row)
			for end += unknown; next < len(sample) && sample[next] < end; next++ {
				if stays {
					keptSample = append(keptSample, sample[next]-gone)
				}
			}
			if stays {
				kept, rest.lncRNADegrees = append(kept, row), append(rest.lncRNADegrees, degree)
			} else {
				gone += unknown
			}
		}
		rest.unranked, rest.heldOut = b.unranked.Select(kept, diseases), b.heldOut.Select(kept, diseases)
		if rest.heldOut.Count() == 0 || rest.unknown() == 0 {
			return nil, nil
		}
		var err error
		all[group], _, err = rest.measure(keptSample, func(visit func(int, []float32)) error {
			return rows(func(row int, scores []float32) {
				if place, found := slices.BinarySearch(kept, row); found {
					visit(place, scores)
				}
			})
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func jackknifeMargin(outcomes []Outcome) *Metrics {
	means := make([]Metrics, jackknifeGroups)
	for group := range means {
		var repeats []Metrics
		for _, o := range outcomes {
			if len(o.Jackknife) != jackknifeGroups {
				return nil
			}
			repeats = append(repeats, o.Jackknife[group])
		}
		means[group] = mean(repeats)
	}
	return margin(means, (jackknifeGroups-1)*(jackknifeGroups-1)/float64(jackknifeGroups))
}
