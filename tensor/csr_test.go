package tensor

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCSR(t *testing.T) {
	m := NewCSR(3, 4, []Entry{{2, 3, 5}, {0, 1, 7}, {2, 0, 6}, {2, 3, 9}})
	assert.Equal(t, []float32{0, 7, 0, 0, 0, 0, 0, 0, 6, 0, 0, 5}, m.Dense().Data, "the first of two entries at one place stands")
	assert.Equal(t, []int32{0, 3}, m.Row(2))
	assert.Equal(t, []int{3, 0}, []int{m.Count(), m.Degree(1)})
	assert.Equal(t, []bool{true, false}, []bool{m.Has(0, 1), m.Has(1, 0)})
	assert.Equal(t, []float32{0, 0, 6, 7, 0, 0, 0, 0, 0, 0, 0, 5}, m.Transpose().Dense().Data)
	assert.Equal(t, []float32{6, 0, 0, 5, 0, 7, 0, 0}, m.Dense().SelectRows([]int{2, 0}).Data)
	assert.PanicsWithValue(t, "tensor: entry (3, 0) in a 3x4 matrix", func() { NewCSR(3, 4, []Entry{{3, 0, 1}}) })
}
