package catalog

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNew(t *testing.T) {
	model, err := New(" ResGCN-A")
	require.NoError(t, err)
	assert.Equal(t, "resgcna", model.Name())
	_, err = New("oracle")
	assert.ErrorContains(t, err, "the models are "+Default+", ")
}
