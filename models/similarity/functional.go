package similarity

import "github.com/lncast/lncast/tensor"

// Functional returns the lncRNAs' functional similarity (equations 8 and 9): the average of each disease's
// best match among the other lncRNA's diseases, or 0 if either has none. No match counts as less than 0.
func Functional(associations *tensor.CSR, semantic *tensor.Dense) *Measure {
	return &Measure{associations.Rows, func(i int, row []float64) {
		own := associations.Row(i)
		for j := range row {
			other := associations.Row(j)
			row[j] = (bestMatches(semantic, own, other) + bestMatches(semantic, other, own)) /
				float64(max(len(own)+len(other), 1))
		}
	}}
}

// bestMatches sums, over the diseases of from, the similarity to the most similar disease of to.
func bestMatches(semantic *tensor.Dense, from, to []int32) (sum float64) {
	for _, d := range from {
		row, best := semantic.Row(int(d)), float32(0)
		for _, e := range to {
			best = max(best, row[e])
		}
		sum += float64(best)
	}
	return sum
}
