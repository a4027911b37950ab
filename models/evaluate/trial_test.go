package evaluate

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/resgcna"
)

// counting counts its embeddings.
type counting struct {
	*resgcna.Model
	embeddings *int
}

func (c counting) Embed(ctx context.Context, data *dataset.Dataset, run models.Run) (models.Model, error) {
	*c.embeddings++
	return c.Model.Embed(ctx, data, run)
}

func TestClassifiersShareEmbeddingsAndNothingElse(t *testing.T) {
	data, embeddings := dataset.Synthetic(30, 20, 100, 1), 0
	model := func(classifier resgcna.Classifier, width int) models.Model {
		m := resgcna.New()
		m.Classifier, m.Width, m.Epochs, m.Trees = classifier, width, 25, 5
		return counting{m, &embeddings}
	}
	all := []models.Model{model(resgcna.Logistic, 8), model(resgcna.ExtraTrees, 8), model(resgcna.ExtraTrees, 4)}
	for protocol, want := range map[Protocol]int{HeldOut: 6, Paper: 2} {
		plan := Plan{Folds: 3, Repeats: 1, Protocol: protocol}
		embeddings = 0
		together, err := CrossValidate(t.Context(), models.Run{Seed: 1}, data, plan, all...)
		require.NoError(t, err)
		assert.Equal(t, want, embeddings, protocol)
		for i, m := range all {
			alone, err := CrossValidate(t.Context(), models.Run{Seed: 1}, data, plan, m)
			require.NoError(t, err)
			assert.Equal(t, alone[0], together[i])
		}
		losses := together[1].Folds[0].Losses
		require.Len(t, losses, 3)
		assert.Equal(t, 25, losses[2].Epoch)
		assert.Less(t, losses[2].Values[0], losses[0].Values[0])
	}
}
