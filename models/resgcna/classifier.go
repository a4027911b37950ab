package resgcna

import (
	"context"
	"errors"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
	"github.com/lncast/lncast/trees"
)

type embeddings struct {
	lncRNAs, diseases *tensor.Dense
}

// classifier is the second stage, equation 21: a model whose embeddings are already learned.
type classifier struct {
	Model
	embeddings
}

func (c *classifier) Fit(ctx context.Context, data *dataset.Dataset, run models.Run) (models.Trained, error) {
	known := data.Associations
	if known.Rows != c.lncRNAs.Rows || known.Cols != c.diseases.Rows {
		return nil, errors.New("the embeddings are of other lncRNAs or diseases")
	}
	key := kernels.NewKey(run.Seed)
	pairs, labels := balancedPairs(known, key.Derive(1))
	forest, err := trees.ExtraTrees{
		Trees: c.Trees, Seed: run.Seed + 1<<63, // a stream apart from the pairs'
		Progress: func(done, total int) { run.Report("trees", done, total) },
	}.Fit(ctx, run.Pool, trees.Pairs(c.lncRNAs, c.diseases, pairs), labels)
	if err != nil {
		return nil, err
	}
	return &trained{c.embeddings, forest}, nil
}

// balancedPairs returns the known pairs, labelled 1, and as many unknown ones drawn without repeats, labelled 0.
func balancedPairs(known *tensor.CSR, key kernels.Key) (pairs [][2]int, labels []int) {
	for e := range known.Entries() {
		pairs, labels = append(pairs, [2]int{e.Row, e.Col}), append(labels, 1)
	}
	cells := known.Rows * known.Cols
	for draw := 0; draw < cells && len(pairs) < 2*known.Count(); draw++ {
		if cell := key.Permute(draw, cells); !known.Has(cell/known.Cols, cell%known.Cols) {
			pairs, labels = append(pairs, [2]int{cell / known.Cols, cell % known.Cols}), append(labels, 0)
		}
	}
	return pairs, labels
}

type trained struct {
	embeddings
	forest *trees.Forest
}

func (t *trained) Score(ctx context.Context, run models.Run, lncRNAs, diseases []int) (*tensor.Dense, error) {
	left := t.lncRNAs.SelectRows(models.OrAll(lncRNAs, t.lncRNAs.Rows))
	right := t.diseases.SelectRows(models.OrAll(diseases, t.diseases.Rows))
	return t.forest.PredictPairs(ctx, run.Pool, left, right, 1)
}
