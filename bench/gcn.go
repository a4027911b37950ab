package bench

import (
	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/nn"
	"github.com/lncast/lncast/tensor"
)

func gcnKind() kind {
	return kind{"gcn/epoch", "NODES,FEATURES,HIDDEN,CLASSES,LINKS", [][]int{{2708, 256, 64, 7, 10556}}, func(m machine, shape []int) (Work, error) {
		training, err := gcnTraining(m.run, shape[0], shape[1], shape[2], shape[3], shape[4])
		if err != nil {
			return Work{}, err
		}
		return m.epochs(training, 0)
	}}
}

// gcnTraining is a model that is not ours, written with nn alone: the two-layer node classifier of peers/gcn.py.
func gcnTraining(run models.Run, nodes, features, hidden, classes, links int) (*models.Training, error) {
	adjacency, err := skewedLinks(nodes, nodes, links)
	if err != nil {
		return nil, err
	}
	labels := make([]tensor.Entry, nodes)
	for i := range nodes {
		labels[i] = tensor.Entry{Row: i, Col: i % classes, Value: 1}
		for p := range adjacency.Degree(i) {
			adjacency.RowValues(i)[p] = 1 / float32(adjacency.Degree(i))
		}
	}
	graph, x := autograd.NewSparse(adjacency), autograd.Constant(nn.Normal().Draw(nodes, features, newRandom()))

	p := nn.NewParameters(newRandom())
	first, second := p.GlorotLinear("first", features, hidden), p.GlorotLinear("second", hidden, classes)
	logits := graph.Mul(first.Apply(graph.Mul(x)).ReLU().MatMul(second.Weight)).Add(second.Bias)
	loss := nn.BinaryCrossEntropy(logits, autograd.NewSparse(tensor.NewCSR(nodes, classes, labels)))
	return run.NewTraining(models.Step{Loss: loss, Updates: p.Adam(loss, 0.01), PerEpoch: 1})
}
