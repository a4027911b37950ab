package catalog

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/evaluate"
	"github.com/lncast/lncast/tensor"
)

func TestNew(t *testing.T) {
	model, err := New(" ResGCN-A")
	require.NoError(t, err)
	assert.Equal(t, Default, model.Name())
	_, err = New("oracle")
	assert.ErrorContains(t, err, "the models are resgcna, ")
}

// Where the pairs fall by chance alone, only a leak can find the held-out ones.
func TestNoModelBeatsChanceOnRandomPairs(t *testing.T) {
	const lncRNAs, diseases = 80, 60
	data := &dataset.Dataset{LncRNAs: dataset.Numbered("L", lncRNAs), Diseases: dataset.Numbered("D", diseases)}
	var pairs []tensor.Entry
	for _, cell := range rand.New(rand.NewPCG(1, 1)).Perm(lncRNAs * diseases)[:900] {
		pairs = append(pairs, tensor.Entry{Row: cell / diseases, Col: cell % diseases, Value: 1})
	}
	data.Associations = tensor.NewCSR(lncRNAs, diseases, pairs)
	all := All()
	require.NoError(t, models.Configure("epochs", "20", all...))
	require.NoError(t, models.Configure("width", "16", all...))

	results, err := evaluate.CrossValidate(t.Context(), models.Run{Seed: 1}, data, evaluate.Plan{Folds: 3, Repeats: 1, Protocol: evaluate.HeldOut}, all...)
	require.NoError(t, err)
	for _, r := range results {
		assert.InDelta(t, 0.5, r.Mean.AUC, 0.04, r.Model)
	}
}
