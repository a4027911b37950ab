package kernels

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSpMM(t *testing.T) {
	onEachShape(t, func(t *trial, rows, cols int) {
		const inner, first = 11, 2
		a, dense := t.sparse(rows+first, inner)
		x, dst := t.matrix(inner, cols), t.matrix(rows, cols)
		t.SpMM(dst, a, first, x)
		t.expect("product", dst, 1e-5, func(i, j int) float64 {
			return sum(inner, func(k int) float64 { return dense.at(first+i, k) * x.at(k, j) })
		})
	})
}

func TestSpMMT(t *testing.T) {
	onEachShape(t, func(t *trial, rows, cols int) {
		const inner, first = 11, 2
		a, dense := t.sparse(inner, first+rows+3)
		x, dst := t.matrix(inner, cols), t.matrix(rows, cols)
		before := dst.clone()
		for k := range inner {
			t.AddSpMMT(dst, first, a, k, x.Row(k))
		}
		t.expect("product", dst, 1e-5, func(i, j int) float64 {
			return before.at(i, j) + sum(inner, func(k int) float64 { return dense.at(k, first+i) * x.at(k, j) })
		})
	})
}

func TestNewSparseRefusesIndicesThatLeadOutside(t *testing.T) {
	for name, m := range map[string][2][]int32{
		"column too large": {{0, 1, 2}, {0, 3}},
		"negative column":  {{0, 1, 2}, {-1, 0}},
		"repeated column":  {{0, 2, 2}, {1, 1}},
		"falling offsets":  {{0, 3, 2}, {0, 1}},
		"too few offsets":  {{0, 2}, {0, 1}},
	} {
		_, err := NewSparse(2, 3, m[0], m[1], []float32{1, 1})
		assert.Error(t, err, name)
	}
}
