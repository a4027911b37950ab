package similarity

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWords(t *testing.T) {
	got := Words([]string{"Lung Neoplasms", "neoplasm, lung", "skin neoplasm", "gout", "17"})
	lung, neoplasm, skin := math.Log(5.0/2), math.Log(5.0/3), math.Log(5)
	assert.InDeltaSlice(t, []float64{1, 1, neoplasm / math.Sqrt((lung+neoplasm)*(skin+neoplasm)), 0, 0}, got.Row(0), 1e-6)
	assert.Equal(t, make([]float32, 5), got.Row(4))
}
