// Package hgcgan is HGC-GAN: graph layers over lncRNAs, miRNAs and diseases embed each lncRNA, and the generator
// of a Wasserstein GAN completes its row of diseases.
package hgcgan

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/nn"
)

// Variant is a way to train the same network.
type Variant string

const (
	// Denoising hides fresh links at every step and has the generator find them again.
	Denoising Variant = "denoising"
	// Paper is the method as published.
	Paper Variant = "paper"
)

// Model holds the settings. [Model.Settings] describes each.
type Model struct {
	Variant                     Variant
	Layers, Width, Hidden, K    int
	Filter                      bool
	Alpha, Rate                 float64
	Epochs, Batch               int
	GeneratorSteps, CriticSteps int
}

// New returns the paper's settings, with the denoising variant.
func New() *Model {
	return &Model{
		Variant: Denoising, Layers: 3, Width: 64, Hidden: 256, K: 3, Filter: true, Alpha: 0.1, Rate: 1e-4,
		Epochs: 150, Batch: 32, GeneratorSteps: 5, CriticSteps: 2,
	}
}

// What the paper fixes.
const (
	criticClip                  = 0.01
	generatorZeros, criticZeros = 100, 50 // the unknown cells of a row that its filter passes
)

// Name implements [models.Model].
func (*Model) Name() string { return "hgcgan" }

// Settings implements [models.Model].
func (m *Model) Settings() []models.Setting {
	return []models.Setting{
		models.Choice("variant", &m.Variant, []Variant{Denoising, Paper}, "the method as published, or the one that ranks better"),
		models.Int("layers", &m.Layers, 0, 4, "graph layers"),
		models.Int("width", &m.Width, 1, 1024, "features of an embedding"),
		models.Int("hidden", &m.Hidden, 16, 2048, "the generator's first hidden layer; the others and the critic's scale with it"),
		models.Int("k", &m.K, 1, 6, "length of the k-mers"),
		models.Bool("filter", &m.Filter, "mask the generator's rows in both losses"),
		models.Float("alpha", &m.Alpha, 0, 1000, "weight of the squared error beside the adversarial term"),
		models.Float("rate", &m.Rate, 1e-9, 1, "RMSprop's learning rate"),
		models.Int("epochs", &m.Epochs, 1, 100_000, "rounds of generator and critic steps"),
		models.Int("batch", &m.Batch, 1, 4096, "lncRNAs in a step"),
		models.Int("generator_steps", &m.GeneratorSteps, 1, 100, "generator steps in an epoch"),
		models.Int("critic_steps", &m.CriticSteps, 0, 100, "critic steps in an epoch"),
	}
}

// Fit implements [models.Model].
func (m *Model) Fit(ctx context.Context, data *dataset.Dataset, run models.Run) (_ models.Trained, err error) {
	t, training, err := m.prepare(data, run)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, training.Close()) }()
	if err := training.Run(ctx, run, m.Epochs); err != nil {
		return nil, err
	}
	for _, v := range t.Values {
		weights, err := training.Result(v)
		if err != nil {
			return nil, err
		}
		t.weights = append(t.weights, weights)
	}
	return t, nil
}

// NewTraining implements [models.Network].
func (m *Model) NewTraining(_ context.Context, data *dataset.Dataset, run models.Run) (*models.Training, error) {
	_, training, err := m.prepare(data, run)
	return training, err
}

// prepare returns the training, and the model that lacks only its weights.
func (m *Model) prepare(data *dataset.Dataset, run models.Run) (*trained, *models.Training, error) {
	if err := errors.Join(models.Validate(m), data.Validate()); err != nil {
		return nil, nil, err
	}
	random := rand.New(rand.NewPCG(run.Seed, 0))
	features, scaling := m.newFeatures(data, random)
	noisy := withNoise(data, random)
	n := m.newGAN(newGraph(data), newGraph(noisy), features, random)
	s := sampler{m, data, noisy, n.features[lncRNA], scaling.Dense != nil}
	generatorStep, criticStep := n.steps(s, kernels.NewKey(run.Seed))
	training, err := run.NewTraining(generatorStep, criticStep)
	return &trained{generator: n.generator, graph: n.truth, known: autograd.NewSparse(data.Associations), scaling: scaling}, training, err
}

func (n *gan) steps(s sampler, key kernels.Key) (generator, critic models.Step) {
	count, advance := nn.Counter()
	loss := n.generatorLoss(s.draw(key.Derive(0), count, generatorZeros), s.Variant, float32(s.Alpha))
	generator = models.Step{Loss: loss, Updates: append(n.RMSprop(loss, s.Rate, 0), advance), PerEpoch: s.GeneratorSteps}

	count, advance = nn.Counter()
	loss = n.criticLoss(s.draw(key.Derive(1), count, criticZeros))
	critic = models.Step{Loss: loss, Updates: append(n.critic.RMSprop(loss, s.Rate, criticClip), advance), PerEpoch: s.CriticSteps}
	return generator, critic
}
