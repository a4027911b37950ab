package study

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/tasks"
)

// invented is synthetic data that answers to the names in the papers' case studies.
func invented() *dataset.Dataset {
	data, random := dataset.Synthetic(40, 24, 240, 1), rand.New(rand.NewPCG(1, 1))
	data.LncRNAAliases, data.DiseaseAliases = map[string]int{"casc9": 0, "cytor": 1}, map[string]int{}
	for i, name := range strings.Split("colon cancer,prostate cancer,gastric adenocarcinoma,lung cancer,liver cancer,breast cancer,kidney cancer,"+
		"ovarian cancer,pancreatic cancer,acute kidney failure,human immunodeficiency virus infectious disease", ",") {
		data.DiseaseAliases[name] = i
	}
	for range data.LncRNAs {
		bases := make([]byte, 80)
		for i := range bases {
			bases[i] = "ACGT"[random.IntN(4)]
		}
		data.Sequences = append(data.Sequences, []string{string(bases)})
	}
	return data
}

func reproduction(t *testing.T, model string, quick bool, settings map[string]string) (*Study, []tasks.Batch) {
	paper, err := FindPaper(model)
	require.NoError(t, err)
	s, err := New(Spec{Kind: Reproduction, Seed: 1, Quick: quick, Models: []Candidate{{Name: model, Settings: settings}}})
	require.NoError(t, err)
	in := Inputs{Data: map[string]*dataset.Dataset{}}
	for _, name := range paper.Datasets {
		in.Data[name] = invented()
	}
	batches, err := s.Batches(in)
	require.NoError(t, err)
	return s, batches
}

func TestAFullReproductionDoesNothingTwice(t *testing.T) {
	const otherPoints = 5 + 5 + 5 + 1 // of rate, width, layers and attention
	for model, want := range map[string]int{
		// Held out; then the paper's protocol; then the case studies.
		"resgcna": (100 + 5*otherPoints + 3*35 + 5) + (4 + otherPoints + 35 + 1) + (1 + 10),
		// For each variant: the headline, three more datasets, two ablations, six other sizes, and the case studies.
		"hgcgan": 2 * (16 + 3*10 + 2*10 + 6*4 + 2),
	} {
		_, batches := reproduction(t, model, false, nil)
		var keys []string
		trainings := 0
		for _, batch := range batches {
			if keys = append(keys, batch.Keys...); !strings.HasPrefix(batch.Keys[0], baselineName) {
				trainings++
			}
		}
		assert.Equal(t, want, trainings, model)
		assert.Len(t, slices.Compact(slices.Sorted(slices.Values(keys))), len(keys))
	}
}

func TestQuickReproductionsFillEveryTable(t *testing.T) {
	for model, c := range map[string]struct {
		settings map[string]string
		tables   string
	}{
		"resgcna": {map[string]string{"epochs": "1", "trees": "2", "width": "4"},
			"headline interval rate width neighbours layers classifiers attention datasets rivals removed prostate colon"},
		"hgcgan": {map[string]string{"epochs": "1", "hidden": "16"}, "headline rivals datasets ablations layers width casc9 linc00152 breast"},
	} {
		s, batches := reproduction(t, model, true, c.settings)
		records, err := tasks.Run(t.Context(), models.Run{Seed: 1}, batches, nil)
		require.NoError(t, err)
		document, err := s.Present(records)
		require.NoError(t, err)
		assert.Equal(t, strings.Fields(c.tables), s.Tables())
		for _, section := range document.Sections {
			assert.NotEmpty(t, section.Rows, section.Name)
			for _, row := range section.Rows {
				assert.Len(t, row, len(section.Columns), section.Name)
			}
		}
		assert.Equal(t, model == "resgcna", strings.Contains(strings.Join(document.Notes, " "), "brwmc is left out"))

		if model == "resgcna" {
			removed := document.Sections[slices.Index(s.Tables(), "removed")].Rows[0]
			assert.Equal(t, []any{"colon cancer", invented().Associations.Transpose().Degree(0)}, removed[:2])
		}
		delete(records, batches[0].Keys[0])
		_, err = s.Present(records)
		assert.ErrorContains(t, err, "there is no result for")
	}
}
