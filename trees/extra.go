package trees

import (
	"cmp"
	"context"
	"math"

	"github.com/lncast/lncast/kernels"
)

// ExtraTrees is the extremely randomised trees of Geurts, Ernst and Wehenkel. Each node draws some features, draws
// one threshold for each, and keeps the split with the least Gini impurity. Every tree sees every sample.
// A field that is zero takes scikit-learn's default.
type ExtraTrees struct {
	// Trees is 100 by default.
	Trees int
	// Candidates is the number of features that a node draws: by default the square root of all.
	// Those that are constant in the node count, but drawing goes on until one is not.
	Candidates int
	// MinLeaf is the fewest samples in a leaf: 1 by default.
	MinLeaf int
	// Seed decides every random choice.
	Seed uint64
	// Progress, if set, is told of each finished tree, from any of the pool's threads.
	Progress func(done, total int)
}

// Fit grows a forest. Labels count from 0.
func (e ExtraTrees) Fit(ctx context.Context, pool *kernels.Pool, samples Samples, labels []int) (*Forest, error) {
	if err := samples.check(labels, maxClasses); err != nil {
		return nil, err
	}
	ordered, classSizes := samples.byClass(labels)
	e.Trees, e.MinLeaf = cmp.Or(e.Trees, 100), cmp.Or(e.MinLeaf, 1)
	e.Candidates = min(cmp.Or(e.Candidates, int(math.Sqrt(float64(samples.features)))), samples.features)
	if min(e.Trees, e.MinLeaf, e.Candidates) < 0 {
		return nil, errNegative
	}
	set, err := kernels.Default()
	if err != nil {
		return nil, err
	}

	table := samples.table(set, pool)
	forest := &Forest{Features: samples.features, Classes: len(classSizes), Trees: make([]Tree, e.Trees)}
	return forest.growApart(ctx, pool, e.Progress, func() func(int) Tree {
		s := newRandomSplitter(e, set, table, len(ordered), len(classSizes))
		return func(tree int) Tree { return s.tree(ordered, classSizes, kernels.NewKey(e.Seed).Derive(uint64(tree))) }
	})
}
