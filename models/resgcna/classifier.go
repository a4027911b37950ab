package resgcna

import (
	"context"
	"errors"
	"fmt"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
	"github.com/lncast/lncast/trees"
)

// Classifier is a way to learn from pairs of embeddings.
type Classifier string

// The paper's classifier, and the five that it compares. Each has the defaults of scikit-learn or XGBoost.
const (
	ExtraTrees   Classifier = "extra-trees"
	RandomForest Classifier = "random-forest"
	AdaBoost     Classifier = "adaboost"
	GBDT         Classifier = "gbdt"
	XGBoost      Classifier = "xgboost"
	Logistic     Classifier = "logistic"
)

type embeddings struct {
	lncRNAs, diseases *tensor.Dense
}

// secondStage is equation 21: a model whose embeddings are already learned.
type secondStage struct {
	Model
	embeddings
	embedded *tensor.CSR // the pairs that the embeddings learned from, which are no examples of unknown ones
}

func (s *secondStage) Fit(ctx context.Context, data *dataset.Dataset, run models.Run) (models.Trained, error) {
	known := data.Associations
	if known.Rows != s.lncRNAs.Rows || known.Cols != s.diseases.Rows {
		return nil, errors.New("the embeddings are of other lncRNAs or diseases")
	}
	pairs, labels := models.BalancedPairs(known, s.embedded, kernels.NewKey(run.Seed).Derive(1))
	return s.Classify(ctx, run, s.lncRNAs, s.diseases, pairs, labels)
}

// Classify trains only the classifier, on embeddings of one width and pairs of their rows, labelled 0 or 1.
func (m *Model) Classify(ctx context.Context, run models.Run, lncRNAs, diseases *tensor.Dense, pairs [][2]int, labels []int) (_ models.Trained, err error) {
	if lncRNAs.Cols != diseases.Cols || len(pairs) != len(labels) {
		return nil, fmt.Errorf("embeddings of widths %d and %d, and %d labels for %d pairs", lncRNAs.Cols, diseases.Cols, len(labels), len(pairs))
	}
	t := &trained{embeddings: embeddings{lncRNAs, diseases}}
	if m.Classifier == Logistic {
		t.linear, err = fitLogistic(ctx, t.embeddings, pairs, labels)
	} else {
		t.forest, err = m.ensemble(run).Fit(ctx, run.Pool, trees.Pairs(lncRNAs, diseases, pairs), labels)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

func (m *Model) ensemble(run models.Run) trees.Ensemble {
	seed := run.Seed + 1<<63 // a stream apart from the pairs'
	progress := func(done, total int) { run.Report("trees", done, total) }
	boosting := trees.GBDT()
	switch m.Classifier {
	case ExtraTrees:
		return trees.ExtraTrees{Trees: m.Trees, Seed: seed, Progress: progress}
	case RandomForest:
		return trees.RandomForest{Trees: m.Trees, Seed: seed, Progress: progress}
	case AdaBoost:
		return trees.AdaBoost{Trees: (m.Trees + 1) / 2, Progress: progress}
	case XGBoost:
		boosting = trees.SecondOrder()
	}
	boosting.Trees, boosting.Progress = m.Trees, progress
	return boosting
}

// trained has either a forest or linear weights.
type trained struct {
	embeddings
	forest *trees.Forest
	linear *tensor.Dense
}

func (t *trained) Score(ctx context.Context, run models.Run, lncRNAs, diseases []int) (*tensor.Dense, error) {
	chosen := embeddings{
		t.lncRNAs.SelectRows(models.OrAll(lncRNAs, t.lncRNAs.Rows)),
		t.diseases.SelectRows(models.OrAll(diseases, t.diseases.Rows)),
	}
	if t.forest == nil {
		return scoreLogistic(chosen, t.linear.Data), ctx.Err()
	}
	return t.forest.PredictPairs(ctx, run.Pool, chosen.lncRNAs, chosen.diseases, 1)
}
