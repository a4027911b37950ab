package similarity

import (
	"cmp"
	"context"
	"slices"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

// DefaultWeight is the paper's contribution of an ontology edge to Wang's measure.
const DefaultWeight = 0.5

// Semantic returns the diseases' semantic similarity: the supplied matrix, or else Wang's measure with the
// given edge weight. It returns nil if the data has neither a matrix nor an ontology.
func Semantic(data *dataset.Dataset, weight float64) *Measure {
	switch {
	case data.DiseaseSimilarity != nil:
		return fromDense(data.DiseaseSimilarity)
	case data.Hierarchy != nil:
		return Wang(data.Hierarchy, weight)
	}
	return nil
}

// SemanticMatrix returns [Semantic] as a matrix, or nil. A supplied matrix is not copied.
func SemanticMatrix(ctx context.Context, pool *kernels.Pool, data *dataset.Dataset, weight float64) (*tensor.Dense, error) {
	if data.DiseaseSimilarity != nil || data.Hierarchy == nil {
		return data.DiseaseSimilarity, nil
	}
	return Wang(data.Hierarchy, weight).Dense(ctx, pool)
}

// contribution is how much a term adds to the meaning of a disease. One of the two is known from the context.
type contribution struct {
	index int
	value float64
}

// Wang returns Wang's measure (equations 5-7) for an edge weight in [0, 1].
// A disease that has no term is similar only to itself.
func Wang(hierarchy *dataset.Hierarchy, weight float64) *Measure {
	diseases := len(hierarchy.Terms)
	above := make([][]contribution, diseases)
	below := make([][]contribution, len(hierarchy.Parents))
	totals := make([]float64, diseases)
	reachedFrom := slices.Repeat([]int{-1}, len(hierarchy.Parents))
	for disease, term := range hierarchy.Terms {
		if term < 0 {
			continue
		}
		// Breadth first, so that each ancestor is met by its shortest path, which contributes most.
		terms := []contribution{{term, 1}}
		reachedFrom[term] = disease
		for next := 0; next < len(terms); next++ {
			for _, parent := range hierarchy.Parents[terms[next].index] {
				if reachedFrom[parent] != disease {
					reachedFrom[parent] = disease
					terms = append(terms, contribution{parent, weight * terms[next].value})
				}
			}
		}
		// One order of summation makes the matrix exactly symmetric.
		slices.SortFunc(terms, func(a, b contribution) int { return cmp.Compare(a.index, b.index) })
		above[disease] = terms
		for _, t := range terms {
			totals[disease] += t.value
			below[t.index] = append(below[t.index], contribution{disease, t.value})
		}
	}

	return &Measure{diseases, func(i int, row []float64) {
		clear(row)
		for _, term := range above[i] {
			for _, other := range below[term.index] {
				row[other.index] += term.value + other.value
			}
		}
		for j, shared := range row {
			if shared > 0 {
				row[j] = shared / (totals[i] + totals[j])
			}
		}
		row[i] = 1
	}}
}
