package baseline

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
)

func TestDegree(t *testing.T) {
	data, err := dataset.FromPairs([][2]string{{"a", "x"}, {"a", "y"}, {"b", "x"}})
	require.NoError(t, err)
	trained, err := Degree{}.Fit(t.Context(), data, models.Run{})
	require.NoError(t, err)

	all, err := trained.Score(t.Context(), models.Run{}, nil, nil)
	require.NoError(t, err)
	assert.Equal(t, []float32{2.5 * 2.5, 2.5 * 1.5, 1.5 * 2.5, 1.5 * 1.5}, all.Data)
	some, err := trained.Score(t.Context(), models.Run{}, []int{1, 0}, []int{1})
	require.NoError(t, err)
	assert.Equal(t, []float32{1.5 * 1.5, 2.5 * 1.5}, some.Data)
}
