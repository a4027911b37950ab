// Package resgcna is ResGCN-A: a residual graph convolution with attention embeds
// lncRNAs and diseases, and Extra-Trees classifies pairs of embeddings.
package resgcna

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/similarity"
	"github.com/lncast/lncast/nn"
	"github.com/lncast/lncast/tensor"
)

// Model holds the settings. [Model.Settings] describes each.
type Model struct {
	Width, Layers, Epochs int
	Attention             bool
	Rate                  float64
	KL, KD                int
	WangWeight            float64
	Classifier            Classifier
	Trees                 int
}

// New returns the paper's settings.
func New() *Model {
	return &Model{
		Width: 128, Layers: 2, Epochs: 1000, Attention: true, Rate: 5e-5,
		KL: 20, KD: 10, WangWeight: similarity.DefaultWeight, Classifier: ExtraTrees, Trees: 100,
	}
}

// Limits on what settings and data ask for together. Each stands for several gigabytes.
const (
	maxTreePairs = 200_000_000 // trees times known pairs
	maxEmbedded  = 1 << 26     // width times nodes
)

// Name implements [models.Model].
func (*Model) Name() string { return "resgcna" }

// Settings implements [models.Model].
func (m *Model) Settings() []models.Setting {
	return []models.Setting{
		models.Int("width", &m.Width, 2, 2048, "features of an embedding"),
		models.Int("layers", &m.Layers, 0, 5, "graph convolutions"),
		models.Bool("attention", &m.Attention, "use attention; the paper trains without it at rate 0.001"),
		models.Int("epochs", &m.Epochs, 1, 1_000_000, "full-batch steps"),
		models.Float("rate", &m.Rate, 1e-9, 1, "Adam's learning rate"),
		models.Int("kl", &m.KL, 1, 1000, "neighbours of an lncRNA"),
		models.Int("kd", &m.KD, 1, 1000, "neighbours of a disease"),
		models.Float("wang", &m.WangWeight, 0, 1, "weight of an ontology edge in Wang's similarity"),
		models.Choice("classifier", &m.Classifier, []Classifier{ExtraTrees, RandomForest, AdaBoost, GBDT, XGBoost, Logistic}, "what learns from the embeddings"),
		models.Int("trees", &m.Trees, 1, 10_000, "trees in the classifier; adaboost has half as many"),
	}
}

// Fit implements [models.Model].
func (m *Model) Fit(ctx context.Context, data *dataset.Dataset, run models.Run) (models.Trained, error) {
	classifier, err := m.Embed(ctx, data, run)
	if err != nil {
		return nil, err
	}
	return classifier.Fit(ctx, data, run)
}

// Embed implements [models.TwoStage].
func (m *Model) Embed(ctx context.Context, data *dataset.Dataset, run models.Run) (_ models.Model, err error) {
	network, training, err := m.prepare(ctx, data, run)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, training.Close()) }()
	if err := training.Run(ctx, run, m.Epochs); err != nil {
		return nil, err
	}
	c := &secondStage{Model: *m, embedded: data.Associations}
	if c.lncRNAs, err = training.Result(network.lncRNAs); err != nil {
		return nil, err
	}
	if c.diseases, err = training.Result(network.diseases); err != nil {
		return nil, err
	}
	return c, nil
}

// NewTraining implements [models.Network].
func (m *Model) NewTraining(ctx context.Context, data *dataset.Dataset, run models.Run) (*models.Training, error) {
	_, training, err := m.prepare(ctx, data, run)
	return training, err
}

func (m *Model) prepare(ctx context.Context, data *dataset.Dataset, run models.Run) (*network, *models.Training, error) {
	if err := errors.Join(models.Validate(m), data.Validate()); err != nil {
		return nil, nil, err
	}
	if pairs := data.Associations.Count(); m.Trees*pairs > maxTreePairs {
		return nil, nil, fmt.Errorf("%d trees on %d known pairs would not fit in memory; trees may be at most %d here", m.Trees, pairs, maxTreePairs/pairs)
	}
	if nodes := len(data.LncRNAs) + len(data.Diseases); m.Width*nodes > maxEmbedded {
		return nil, nil, fmt.Errorf("width %d for %d nodes would not fit in memory; width may be at most %d here", m.Width, nodes, maxEmbedded/nodes)
	}
	lncRNAs, diseases, err := similarity.Graphs(ctx, run.Pool, data, m.WangWeight, m.KL, m.KD)
	if err != nil {
		return nil, nil, err
	}
	random := rand.New(rand.NewPCG(run.Seed, 0))
	withFeatures := func(graph *tensor.CSR) side { return side{graph, nn.Normal().Draw(graph.Rows, m.Width, random)} }
	n := m.newNetwork(withFeatures(lncRNAs), withFeatures(diseases), data.Associations, random)
	training, err := run.NewTraining(models.Step{Loss: n.loss, Updates: n.Adam(n.loss, m.Rate), PerEpoch: 1})
	return n, training, err
}
