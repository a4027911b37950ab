package topk

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for k := 1; k < 40; k++ {
		set := New(k)
		for n := range 35 { // one set serves again after Drain
			var all []Item
			for _, index := range random.Perm(n + 1) {
				all = append(all, Item{float64(random.IntN(6) - 3), index})
				set.Offer(all[len(all)-1].Score, index)
			}
			slices.SortFunc(all, func(a, b Item) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Index-b.Index) })
			require.Equal(t, all[:min(k, len(all))], set.Drain())
		}
	}
}
