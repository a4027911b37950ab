package trees

import (
	"slices"

	"github.com/lncast/lncast/kernels"
)

const (
	maxBins = 256
	// edgeSamples is how many samples, evenly spread, decide a feature's bins.
	edgeSamples = 16 * maxBins
)

// binned is samples with each feature replaced by the number of its bin.
type binned struct {
	features int
	bins     []uint8 // samples x features
	// edges has each feature's rising thresholds. A value is in the first bin whose edge is not below it.
	edges [][]float32
}

func (s Samples) binned(pool *kernels.Pool) *binned {
	n := len(s.rows)
	b := &binned{s.features, make([]uint8, n*s.features), make([][]float32, s.features)}
	pool.Run(s.features, func(_, feature int) {
		values := make([]float32, min(n, edgeSamples))
		for i := range values {
			values[i] = s.at(i*n/len(values), feature)
		}
		b.edges[feature] = edgesOf(values)
	})
	const block = 256
	pool.Run((n+block-1)/block, func(_, task int) {
		for feature, edges := range b.edges {
			for i := task * block; i < min(n, (task+1)*block); i++ {
				b.bins[i*s.features+feature] = binOf(s.at(i, feature), edges)
			}
		}
	})
	return b
}

// edgesOf cuts between all distinct values if they are few, and otherwise into bins of like size.
func edgesOf(values []float32) (edges []float32) {
	slices.Sort(values)
	distinct := slices.Compact(slices.Clone(values))
	filled, last := 0, 0 // the bins so far, and where the open one starts
	for i := 1; i < len(values) && filled < maxBins-1; i++ {
		low, high := values[i-1], values[i]
		if low < high && (len(distinct) <= maxBins || (i-last)*(maxBins-filled) >= len(values)-last) {
			if middle := low/2 + high/2; low <= middle && middle < high {
				low = middle
			}
			edges, filled, last = append(edges, low), filled+1, i
		}
	}
	return edges
}

// binOf is a binary search with no branch on the data.
func binOf(value float32, edges []float32) uint8 {
	first := 0
	for n := len(edges); n > 0; n /= 2 {
		first += (n - n/2) & -bit(edges[first+n/2] < value)
	}
	return uint8(first)
}
