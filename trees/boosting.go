package trees

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/tensor"
)

// Boosting is gradient boosting of the logistic loss, for two classes. Thresholds come from 256 bins.
// [GBDT] and [SecondOrder] give the usual settings.
type Boosting struct {
	Trees, Depth int
	Rate         float64
	// Newton chooses splits by the loss's curvature as well as its gradient. Leaves always use both.
	Newton bool
	// Lambda is the L2 penalty on a leaf's value.
	Lambda float64
	// MinWeight is the least that a leaf holds: of curvature with Newton, and otherwise of samples.
	MinWeight float64
	Progress  func(done, total int)
}

// GBDT returns the defaults of scikit-learn's GradientBoostingClassifier, which is Friedman's method.
func GBDT() Boosting { return Boosting{Trees: 100, Depth: 3, Rate: 0.1, MinWeight: 1} }

// SecondOrder returns the defaults of XGBoost.
func SecondOrder() Boosting {
	return Boosting{Trees: 100, Depth: 6, Rate: 0.3, Newton: true, Lambda: 1, MinWeight: 1}
}

// Fit grows the trees, one after another. Labels are 0 and 1.
func (b Boosting) Fit(ctx context.Context, pool *kernels.Pool, samples Samples, labels []int) (*Forest, error) {
	set, err := kernels.Default()
	if err := cmp.Or(err, samples.check(labels, 2)); err != nil {
		return nil, err
	}
	if b.Trees < 1 || b.Depth < 1 || !(b.Rate > 0 && b.Lambda >= 0 && b.MinWeight > 0) {
		return nil, fmt.Errorf("trees: cannot boost with %d trees of depth %d, rate %v, lambda %v and least weight %v",
			b.Trees, b.Depth, b.Rate, b.Lambda, b.MinWeight)
	}
	positives := 0.5
	for _, label := range labels {
		positives += float64(label)
	}
	prior := float32(math.Log(positives / (float64(len(labels)+1) - positives)))
	margins, chances := tensor.Full(1, len(labels), prior), tensor.NewDense(1, len(labels))

	s := newHistogramSplitter(samples.binned(pool), pool)
	s.maxDepth, s.lambda, s.minWeight = b.Depth, float32(b.Lambda), float32(b.MinWeight)
	s.leaf = func(members []int32, total sums) (float32, float32) {
		curvature := float64(total.weight)
		if !b.Newton {
			curvature = 0
			for _, i := range members {
				curvature += float64(chances.Data[i] * (1 - chances.Data[i]))
			}
		}
		step := float32(b.Rate * float64(total.pull) / max(curvature+b.Lambda, 1e-12))
		for _, i := range members {
			margins.Data[i] += step
		}
		return -step - prior, step + prior
	}
	return s.boost(ctx, b.Trees, b.Progress, func(all []int32) (Tree, bool) {
		set.Sigmoid(chances.Matrix(), margins.Matrix())
		for i, p := range chances.Data {
			if s.stats[i] = (sums{float32(labels[i]) - p, 1}); b.Newton {
				s.stats[i].weight = p * (1 - p)
			}
		}
		tree := s.tree(all)
		prior = 0 // the first tree carries it
		return tree, true
	})
}

// AdaBoost is Freund and Schapire's, on trees of one split, for two classes.
type AdaBoost struct {
	// Trees is 50 by default.
	Trees    int
	Progress func(done, total int)
}

// Fit grows the trees, one after another, and stops early if one is perfect or useless. Labels are 0 and 1.
func (a AdaBoost) Fit(ctx context.Context, pool *kernels.Pool, samples Samples, labels []int) (*Forest, error) {
	if err := samples.check(labels, 2); err != nil {
		return nil, err
	}
	if a.Trees < 0 {
		return nil, errNegative
	}
	weights, missed := slices.Repeat([]float64{1}, len(labels)), make([]bool, len(labels))
	s := newHistogramSplitter(samples.binned(pool), pool)
	s.maxDepth, s.minWeight = 1, 1e-6*float32(len(labels))
	s.leaf = func(members []int32, total sums) (float32, float32) {
		class := bit(2*total.pull > total.weight)
		for _, i := range members {
			missed[i] = labels[i] != class
		}
		return float32(1 - 2*class), float32(2*class - 1)
	}
	return s.boost(ctx, cmp.Or(a.Trees, 50), a.Progress, func(all []int32) (Tree, bool) {
		for i, weight := range weights {
			s.stats[i] = sums{float32(weight) * float32(labels[i]), float32(weight)}
		}
		tree, mistake := s.tree(all), 0.0
		for i, weight := range weights {
			mistake += weight * float64(bit(missed[i])) / float64(len(labels))
		}
		for i := range tree.Votes {
			tree.Votes[i] *= float32(math.Log((1-mistake)/max(mistake, 1e-6)) / 2)
		}
		// The missed samples get half of all the weight.
		shares := [2]float64{2 * (1 - mistake), 2 * mistake}
		for i := range weights {
			weights[i] /= shares[bit(missed[i])]
		}
		return tree, mistake > 0 && mistake < 0.5
	})
}

// boost adds trees until there are enough, or round says that no more should follow.
func (s *histogramSplitter) boost(ctx context.Context, trees int, progress func(done, total int), round func(all []int32) (Tree, bool)) (*Forest, error) {
	forest := &Forest{Features: s.features, Classes: 2, Boosted: true}
	all, scratch := sequence(len(s.stats)), make([]int32, len(s.stats))
	for more := true; more && len(forest.Trees) < trees; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var tree Tree
		copy(scratch, all)
		tree, more = round(scratch)
		if forest.Trees = append(forest.Trees, tree); progress != nil {
			progress(len(forest.Trees), trees)
		}
	}
	return forest, nil
}
