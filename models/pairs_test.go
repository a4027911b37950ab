package models_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
)

func TestBalancedPairs(t *testing.T) {
	for _, count := range []int{10, 25} { // the second leaves too few unknown pairs
		known := dataset.Synthetic(5, 6, count, 1).Associations
		pairs, labels := models.BalancedPairs(known, known, kernels.NewKey(1))
		distinct := map[[2]int]bool{}
		for i, pair := range pairs {
			assert.Equal(t, labels[i] == 1, known.Has(pair[0], pair[1]))
			distinct[pair] = true
		}
		assert.Len(t, distinct, min(2*count, 30))
	}
}
