package resgcna

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/nn"
	"github.com/lncast/lncast/tensor"
)

// network is the paper's equations 11 to 20.
type network struct {
	*nn.Parameters
	lncRNAs, diseases *autograd.Value // the embeddings
	loss              *autograd.Value
}

// side is what an encoder starts from.
type side struct {
	graph    *tensor.CSR
	features *tensor.Dense
}

func (m *Model) newNetwork(lncRNAs, diseases side, known *tensor.CSR, random *rand.Rand) *network {
	p := nn.NewParameters(random)
	n := &network{Parameters: p, lncRNAs: m.encode(p, "lncrna.", lncRNAs), diseases: m.encode(p, "disease.", diseases)}
	bilinear := p.New("bilinear", m.Width, m.Width, nn.FanIn(m.Width))
	logits := n.lncRNAs.MatMul(bilinear).MatMulT(n.diseases)          // equation 20
	n.loss = nn.BinaryCrossEntropy(logits, autograd.NewSparse(known)) // equation 19
	return n
}

func (m *Model) encode(p *nn.Parameters, name string, s side) *autograd.Value {
	nodes, width := s.graph.Rows, m.Width
	graph, h := autograd.NewSparse(normalise(s.graph)), autograd.Constant(s.features)

	for layer := 1; layer <= m.Layers; layer++ {
		convolution := p.GlorotLinear(fmt.Sprint(name, "gcn", layer), width, width)
		next := p.RowNorm(fmt.Sprint(name, "norm", layer), nodes).Apply(convolution.Apply(graph.Mul(h))) // equation 11
		if layer > 1 {
			next = next.Add(h) // equation 12
		}
		h = next.ReLU()
	}

	if m.Attention {
		query, value, out := p.Linear(name+"query", width, width), p.Linear(name+"value", width, width), p.Linear(name+"out", width, width)
		// Equations 13 to 15: (q ⊙ V)·W + b. As q only scales rows, W can join V's weights first.
		q := query.Summed().Apply(h)
		h = value.Times(out.Weight).Apply(h).Mul(q).Add(out.Bias)
	}
	return p.RowNorm(name+"norm", nodes).Apply(h).ReLU()
}

// normalise returns D^-1/2 · B · D^-1/2 for the graph B and its row sums D.
func normalise(graph *tensor.CSR) *tensor.CSR {
	scaled := *graph
	scaled.Values = slices.Clone(graph.Values)
	for i := range graph.Rows {
		for p, j := range graph.Row(i) {
			scaled.RowValues(i)[p] = float32(1 / math.Sqrt(float64(graph.Degree(i)*graph.Degree(int(j)))))
		}
	}
	return &scaled
}
