package catalog

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/evaluate"
	"github.com/lncast/lncast/models/tasks"
	"github.com/lncast/lncast/tensor"
)

const lncRNAs, diseases, miRNAs = 80, 60, 20

// allSmall returns every model, with the settings that cost time turned down.
func allSmall(t *testing.T) []models.Model {
	all := All()
	for key, value := range map[string]string{"epochs": "10", "width": "16", "hidden": "32", "trees": "10", "steps": "30", "examples": "200"} {
		require.NoError(t, models.Configure(key, value, all...))
	}
	return all
}

func links(rows, cols int, cells []int) *tensor.CSR {
	var entries []tensor.Entry
	for _, cell := range cells {
		entries = append(entries, tensor.Entry{Row: cell / cols, Col: cell % cols, Value: 1})
	}
	return tensor.NewCSR(rows, cols, entries)
}

// withPairs returns the given cells as known pairs, beside side information of every kind that is always the same noise.
func withPairs(cells []int) *dataset.Dataset {
	random := rand.New(rand.NewPCG(2, 2))
	data := &dataset.Dataset{
		LncRNAs: dataset.Numbered("L", lncRNAs), Diseases: dataset.Numbered("D", diseases), MiRNAs: dataset.Numbered("M", miRNAs),
		Associations: links(lncRNAs, diseases, cells),
		LncRNAMiRNA:  links(lncRNAs, miRNAs, random.Perm(lncRNAs * miRNAs)[:200]),
		MiRNADisease: links(miRNAs, diseases, random.Perm(miRNAs * diseases)[:200]),
		Hierarchy:    &dataset.Hierarchy{Parents: make([][]int, diseases), Terms: random.Perm(diseases)},
	}
	for term := 1; term < diseases; term++ {
		data.Hierarchy.Parents[term] = []int{random.IntN(term)}
	}
	for range lncRNAs {
		bases := make([]byte, 100)
		for i := range bases {
			bases[i] = "ACGT"[random.IntN(4)]
		}
		data.Sequences = append(data.Sequences, []string{string(bases)})
	}
	for pair := range data.Associations.Entries() {
		data.Evidence = append(data.Evidence, dataset.Evidence{PubMed: []int{1 + pair.Row}, Year: 1960 + pair.Col})
	}
	return data
}

// spy keeps all the scores of what it fits.
type spy struct {
	models.Model
	scores *[]float32
}

func (s spy) Fit(ctx context.Context, data *dataset.Dataset, run models.Run) (models.Trained, error) {
	trained, err := s.Model.Fit(ctx, data, run)
	if err != nil {
		return nil, err
	}
	scores, err := trained.Score(ctx, run, nil, nil)
	if err == nil {
		*s.scores = scores.Data
	}
	return trained, err
}

type twoStageSpy struct{ spy }

func (s twoStageSpy) Embed(ctx context.Context, data *dataset.Dataset, run models.Run) (models.Model, error) {
	rest, err := s.Model.(models.TwoStage).Embed(ctx, data, run)
	return spy{rest, s.scores}, err
}

func TestMovingTheHeldOutPairsChangesNoScore(t *testing.T) {
	cells := rand.New(rand.NewPCG(1, 1)).Perm(lncRNAs * diseases)
	train, here, elsewhere := cells[:500], cells[500:600], cells[600:750]
	scores := func(model models.Model, protocol evaluate.Protocol, heldOut []int) (all []float32) {
		split := evaluate.Split{Train: links(lncRNAs, diseases, train), HeldOut: links(lncRNAs, diseases, heldOut)}
		folds, err := evaluate.Given(withPairs(slices.Concat(train, heldOut)), 1, []evaluate.Split{split}, nil)
		require.NoError(t, err)
		trial := evaluate.Trial{Key: "trial", Model: spy{model, &all}, Protocol: protocol, Folds: folds}
		if _, twoStage := model.(models.TwoStage); twoStage {
			trial.Model = twoStageSpy{spy{model, &all}}
		}
		_, err = tasks.Run(t.Context(), models.Run{Seed: 1}, evaluate.Batches([]evaluate.Trial{trial}), nil)
		require.NoError(t, err)
		require.Len(t, all, lncRNAs*diseases)
		return all
	}
	for _, model := range allSmall(t) {
		assert.True(t, slices.Equal(scores(model, evaluate.HeldOut, here), scores(model, evaluate.HeldOut, elsewhere)), model.Name())
		if evaluate.Paper.Applied(model) == evaluate.Paper {
			assert.False(t, slices.Equal(scores(model, evaluate.Paper, here), scores(model, evaluate.Paper, elsewhere)), "a real leak must show")
		}
	}
}

// Where the pairs fall by chance alone, only a leak can find the held-out ones.
func TestNoModelBeatsChanceOnRandomPairs(t *testing.T) {
	data := withPairs(rand.New(rand.NewPCG(1, 1)).Perm(lncRNAs * diseases)[:900])
	for _, split := range []evaluate.Scheme{evaluate.ByPairs, evaluate.ByLncRNA, evaluate.ByDisease} {
		plan := evaluate.Plan{Folds: 2, Repeats: 1, Protocol: evaluate.HeldOut, Split: split}
		results, err := evaluate.CrossValidate(t.Context(), models.Run{Seed: 1}, data, plan, allSmall(t)...)
		require.NoError(t, err)
		for _, r := range results {
			assert.InDelta(t, 0.5, r.Mean.AUC, 0.04, "%s by %s", r.Model, split)
		}
	}
}
