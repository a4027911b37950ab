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
	embedded *tensor.CSR // the pairs that the embeddings learned from, which are no examples of unknown ones
}

func (c *classifier) Fit(ctx context.Context, data *dataset.Dataset, run models.Run) (models.Trained, error) {
	known := data.Associations
	if known.Rows != c.lncRNAs.Rows || known.Cols != c.diseases.Rows {
		return nil, errors.New("the embeddings are of other lncRNAs or diseases")
	}
	key := kernels.NewKey(run.Seed)
	pairs, labels := models.BalancedPairs(known, c.embedded, key.Derive(1))
	forest, err := trees.ExtraTrees{
		Trees: c.Trees, Seed: run.Seed + 1<<63, // a stream apart from the pairs'
		Progress: func(done, total int) { run.Report("trees", done, total) },
	}.Fit(ctx, run.Pool, trees.Pairs(c.lncRNAs, c.diseases, pairs), labels)
	if err != nil {
		return nil, err
	}
	return &trained{c.embeddings, forest}, nil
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
