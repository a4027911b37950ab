package trees

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/lncast/lncast/kernels"
)

// RandomForest is Breiman's, for two classes: each tree is grown in full on a bootstrap sample, and each
// node takes the best Gini split among the square root of the features. Thresholds come from 256 bins.
type RandomForest struct {
	// Trees is 100 by default.
	Trees    int
	Seed     uint64
	Progress func(done, total int)
}

var errNegative = errors.New("trees: no setting may be negative")

// Fit grows a forest. Labels are 0 and 1.
func (r RandomForest) Fit(ctx context.Context, pool *kernels.Pool, samples Samples, labels []int) (*Forest, error) {
	if err := samples.check(labels, 2); err != nil {
		return nil, err
	}
	if r.Trees < 0 {
		return nil, errNegative
	}
	bins, forest := samples.binned(pool), &Forest{Features: samples.features, Classes: 2, Trees: make([]Tree, cmp.Or(r.Trees, 100))}
	return forest.growApart(ctx, pool, r.Progress, func() func(int) Tree {
		s := newHistogramSplitter(bins, nil)
		s.maxDepth, s.minWeight, s.candidates = math.MaxInt, 1, int(math.Sqrt(float64(samples.features)))
		s.leaf = func(_ []int32, total sums) (float32, float32) {
			return 1 - total.pull/total.weight, total.pull / total.weight
		}
		var drawn []int32
		return func(tree int) Tree {
			s.random, drawn = rand.New(rand.NewPCG(r.Seed, uint64(tree))), drawn[:0]
			clear(s.stats)
			for range labels {
				i := s.random.IntN(len(labels))
				s.stats[i] = sums{s.stats[i].pull + float32(labels[i]), s.stats[i].weight + 1}
			}
			for i, stats := range s.stats {
				if stats.weight > 0 {
					drawn = append(drawn, int32(i))
				}
			}
			return s.tree(drawn)
		}
	})
}
