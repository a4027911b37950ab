package rank

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

// Newcomers returns data with the given records in place of its lncRNAs, to be ranked with [BySequence].
// A record that bears the name of an lncRNA of data takes over its known pairs, so that those are not listed.
func Newcomers(data *dataset.Dataset, records []dataset.Record) (*dataset.Dataset, error) {
	if len(records) == 0 {
		return nil, errors.New("there is no sequence")
	}
	lncRNAs := make(map[string]int, len(data.LncRNAs)+len(data.LncRNAAliases))
	for alias, lncRNA := range data.LncRNAAliases {
		lncRNAs[alias] = lncRNA
	}
	for lncRNA, name := range data.LncRNAs {
		lncRNAs[dataset.Fold(name)] = lncRNA
	}
	newcomers := &dataset.Dataset{
		Diseases: data.Diseases, DiseaseAliases: data.DiseaseAliases, DiseaseTitles: data.DiseaseTitles,
		DiseaseSimilarity: data.DiseaseSimilarity, Hierarchy: data.Hierarchy,
	}
	var pairs []tensor.Entry
	for i, record := range slices.SortedStableFunc(slices.Values(records), func(a, b dataset.Record) int {
		return strings.Compare(dataset.Fold(a.Name), dataset.Fold(b.Name))
	}) {
		newcomers.LncRNAs = append(newcomers.LncRNAs, record.Name)
		newcomers.Sequences = append(newcomers.Sequences, record.Transcripts)
		if lncRNA, found := lncRNAs[dataset.Fold(record.Name)]; found {
			for _, disease := range data.Associations.Row(lncRNA) {
				pairs = append(pairs, tensor.Entry{Row: i, Col: int(disease), Value: 1})
			}
		}
	}
	newcomers.Associations = tensor.NewCSR(len(records), len(data.Diseases), pairs)
	return newcomers, nil
}

// BySequence returns a scorer for the lncRNAs of [Newcomers] that knows nothing of them but their sequences.
func BySequence(model models.SequenceScorer, newcomers *dataset.Dataset) models.Scorer {
	return bySequence{model, newcomers}
}

type bySequence struct {
	model     models.SequenceScorer
	newcomers *dataset.Dataset
}

func (s bySequence) Score(ctx context.Context, run models.Run, lncRNAs, diseases []int) (*tensor.Dense, error) {
	lncRNAs, diseases = models.OrAll(lncRNAs, len(s.newcomers.LncRNAs)), models.OrAll(diseases, len(s.newcomers.Diseases))
	scores, done := tensor.NewDense(len(lncRNAs), len(diseases)), 0
	for batch := range slices.Chunk(lncRNAs, models.SequenceBatch) {
		frequencies, err := models.Frequencies(s.newcomers, batch, s.model.K())
		if err != nil {
			return nil, err
		}
		all, err := s.model.ScoreNew(ctx, run, frequencies)
		if err != nil {
			return nil, err
		}
		for i := range batch {
			for j, disease := range diseases {
				scores.Set(done+i, j, all.At(i, disease))
			}
		}
		done += len(batch)
	}
	return scores, nil
}
