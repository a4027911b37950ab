package kernels

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The values are the known answers that Threefry's authors publish with Random123.
func TestThreefryKnownAnswers(t *testing.T) {
	assert.Equal(t, Key{0x6b200159, 0x99ba4efe}, Key{}.hash(0, 0))
	assert.Equal(t, Key{0xc4923a9c, 0x483df7a0}, Key{0x13198a2e, 0x03707344}.hash(0x243f6a88, 0x85a308d3))
}

func TestUniformDependsOnlyOnKeyAndPlace(t *testing.T) {
	onEachShape(t, func(t *trial, rows, cols int) {
		dst, key := t.matrix(rows, cols), NewKey(t.random.Uint64())
		t.Uniform(dst, 5, key)
		t.expect("uniform", dst, 0, func(i, j int) float64 { return float64(key.hash(uint32(j), uint32(5+i))[0]>>8) / (1 << 24) })
	})
}

func TestPermuteIsAFairPermutation(t *testing.T) {
	for _, n := range []int{1, 2, 5, 16, 17, 1000} {
		seen := map[int]bool{}
		for i := range n {
			image := NewKey(7).Permute(i, n)
			require.True(t, image >= 0 && image < n)
			seen[image] = true
		}
		assert.Len(t, seen, n)
	}

	const n, draws = 6, 30000
	var firstTwo [n][n]float64
	for draw := range uint64(draws) {
		key := NewKey(1).Derive(draw)
		firstTwo[key.Permute(0, n)][key.Permute(1, n)]++
	}
	for i := range n {
		for j := range n {
			if i != j {
				assert.InEpsilon(t, draws/(n*(n-1)), firstTwo[i][j], 0.15)
			}
		}
	}
}
