package models

import (
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/tensor"
)

// BalancedPairs returns the known pairs, labelled 1, and as many unknown ones drawn without repeats, labelled 0.
// None of those is in excluded, which holds at least the known pairs.
func BalancedPairs(known, excluded *tensor.CSR, key kernels.Key) (pairs [][2]int, labels []int) {
	for e := range known.Entries() {
		pairs, labels = append(pairs, [2]int{e.Row, e.Col}), append(labels, 1)
	}
	cells := known.Rows * known.Cols
	for draw := 0; draw < cells && len(pairs) < 2*known.Count(); draw++ {
		if cell := key.Permute(draw, cells); !excluded.Has(cell/known.Cols, cell%known.Cols) {
			pairs, labels = append(pairs, [2]int{cell / known.Cols, cell % known.Cols}), append(labels, 0)
		}
	}
	return pairs, labels
}
