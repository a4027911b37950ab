package stack

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/nn"
	"github.com/lncast/lncast/tensor"
)

// network is a trained perceptron: the weights and then the biases of each layer.
type network []*tensor.Dense

const (
	batchSize = 256
	rate      = 0.008
	// weightPenalty is on the squared weights, beside the cross-entropy summed over all examples.
	weightPenalty = 2
)

// widths returns those of the two networks. The second, with no hidden layer, is a logistic regression.
func (m *Model) widths() [2][]int {
	return [2][]int{{featureCount, m.Width, m.Width / 2, 1}, {featureCount, 1}}
}

func (m *Model) fitNetwork(ctx context.Context, run models.Run, e examples, widths []int) (_ network, err error) {
	p := nn.NewParameters(rand.New(rand.NewPCG(run.Seed, 0)))
	layers, labels := p.Perceptron("layer", widths...), tensor.NewDense(len(e.labels), 1)
	for i, label := range e.labels {
		labels.Data[i] = float32(label)
	}
	step, advance := nn.Counter()
	rows := autograd.Choose(min(batchSize, labels.Rows), labels.Rows, kernels.NewKey(run.Seed).Derive(0), step)
	loss := nn.RowCrossEntropy(layers.Apply(autograd.Constant(e.features).Gather(rows)), autograd.Constant(labels).Gather(rows))
	for _, layer := range layers {
		loss = loss.Add(layer.Weight.RowDot(layer.Weight).Sum().Scale(weightPenalty / float32(labels.Rows)))
	}
	// What is kept is a running mean of the weights over about the last sixth of the steps, which is steadier.
	updates, means := append(p.Adam(loss, rate), advance), make([]*autograd.Value, len(p.Values))
	for i, v := range p.Values {
		means[i] = autograd.Variable(v.Initial())
		updates = append(updates, means[i].Assign(v.Sub(means[i]).Scale(min(1, 6/float32(m.Steps))).Add(means[i])))
	}

	training, err := run.NewTraining(models.Step{Loss: loss, Updates: updates, PerEpoch: 1})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, training.Close()) }()
	if err := training.Run(ctx, run, m.Steps); err != nil {
		return nil, err
	}
	n := make(network, len(means))
	for i, v := range means {
		if n[i], err = training.Result(v); err != nil {
			return nil, err
		}
	}
	return n, nil
}

// newLayers returns room for each layer's results on at most the given rows.
func (n network) newLayers(rows int) (layers []kernels.Matrix) {
	for i := 0; i < len(n); i += 2 {
		layers = append(layers, kernels.NewMatrix(rows, n[i].Cols))
	}
	return layers
}

// logOdds returns the network's verdict for each row of x. It calls the kernels itself,
// since the rows come a few at a time, in any number, on every thread.
func (n network) logOdds(set *kernels.Set, x kernels.Matrix, layers []kernels.Matrix) []float32 {
	for i, layer := range layers {
		y := layer.RowRange(0, x.Rows)
		set.Gemm(y, kernels.Product{A: x, B: n[2*i].Matrix(), Bias: n[2*i+1].Matrix(), ReLU: i+1 < len(layers)})
		x = y
	}
	return x.Data[:x.Rows]
}
