package hgcgan

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/nn"
	"github.com/lncast/lncast/tensor"
)

// generator is the graph layers and the G-network.
type generator struct {
	*nn.Parameters
	features [kinds]*autograd.Value // nil for a kind that has no nodes
	layers   []layer
	head     nn.Perceptron
	gain     float32 // of the embedding, on its way into the head
}

// layer has a map for each relation, and on the diagonal one for each kind's own features.
type layer [kinds][kinds]nn.Linear

// query is some lncRNAs as the generator sees them. They read from the graph, and do not change it.
type query struct {
	rows     *autograd.Value // a column of their numbers in the graph
	linked   *autograd.Value // a column, with 0 for those that are to have no links; nil keeps all
	features *autograd.Value
	profiles *autograd.Value // their rows of diseases
}

func (m *Model) newGenerator(g graph, features [kinds]*tensor.Dense, random *rand.Rand) *generator {
	n := &generator{Parameters: nn.NewParameters(random), layers: make([]layer, m.Layers), gain: 1}
	var widths [kinds]int
	for k, x := range features {
		if x != nil {
			n.features[k], widths[k] = autograd.Constant(x), x.Cols
		}
	}
	for depth := range n.layers {
		for to := range kinds {
			for from := range kinds {
				needed := to == lncRNA || depth < m.Layers-1
				if needed && (g[to][from] != nil || to == from && features[to] != nil) {
					n.layers[depth][to][from] = n.Linear(fmt.Sprintf("graph%d.%v.%v", depth+1, to, from), widths[from], m.Width)
				}
			}
		}
		widths = [kinds]int{m.Width, m.Width, m.Width}
	}
	diseases := features[disease].Rows
	n.head = n.Perceptron("generator", diseases+widths[lncRNA], m.Hidden, 2*m.Hidden, 4*m.Hidden, diseases)
	if m.Variant == Denoising {
		// An embedding's entries sum to 1. This makes it count about as much as one known disease.
		n.gain = float32(math.Sqrt(float64(widths[lncRNA])))
	}
	return n
}

// embed returns the query's embeddings. The planner drops what they do not need, so the
// last two layers are computed for no lncRNA but these.
func (n *generator) embed(g graph, q query) *autograd.Value {
	nodes, h := n.features, q.features
	for depth, l := range n.layers {
		h = l.update(g, lncRNA, h, nodes, q)
		if depth == len(n.layers)-1 {
			break
		}
		h = h.ReLU()
		previous := nodes
		for k, own := range previous {
			if own != nil {
				nodes[k] = l.update(g, kind(k), own, previous, query{}).ReLU()
			}
		}
	}
	return nn.NormaliseL1(h)
}

// update is equations 5 to 9 for nodes of one kind: all of them, or those of a query.
func (l *layer) update(g graph, to kind, own *autograd.Value, nodes [kinds]*autograd.Value, q query) *autograd.Value {
	sum := l[to][to].Apply(own)
	for from, relation := range g[to] {
		if relation != nil {
			messages := relation.MulRows(nodes[from], q.rows)
			if q.linked != nil {
				messages = messages.Where(q.linked)
			}
			sum = l[to][from].Apply(messages).Add(sum)
		}
	}
	return sum
}

// generate returns the query's logits for each disease, and its embeddings.
func (n *generator) generate(g graph, q query) (logits, embeddings *autograd.Value) {
	embeddings = n.embed(g, q)
	return n.head.Apply(q.profiles.Concat(embeddings.Scale(n.gain))), embeddings
}

// gan is the generator with its critic and the two networks.
type gan struct {
	*generator
	critic       *nn.Parameters
	judge        nn.Perceptron
	truth, noisy graph
}

func (m *Model) newGAN(truth, noisy graph, features [kinds]*tensor.Dense, random *rand.Rand) *gan {
	n := &gan{generator: m.newGenerator(truth, features, random), critic: nn.NewParameters(random), truth: truth, noisy: noisy}
	n.judge = n.critic.Perceptron("critic", n.head[0].Weight.Rows(), 4*m.Hidden, m.Hidden/2, m.Hidden/16, 1)
	return n
}

// realism is the critic's mean opinion of some rows.
func (n *gan) realism(rows, embeddings *autograd.Value) *autograd.Value {
	return n.judge.Apply(rows.Concat(embeddings)).Mean()
}

// generatorLoss is equation 10. The denoising variant measures the error by cross-entropy,
// whose gradient does not fade as the sigmoid nears zero, where almost all scores lie.
func (n *gan) generatorLoss(b batch, variant Variant, alpha float32) *autograd.Value {
	logits, embeddings := n.generate(n.noisy, b.query)
	filtered := b.filter(logits.Sigmoid())
	mistake := nn.SquaredDistance(filtered, b.target)
	if variant == Denoising {
		mistake = nn.RowCrossEntropy(b.filter(logits), b.target) // a masked cell adds a constant
	}
	return mistake.Scale(alpha).Sub(n.realism(filtered, embeddings))
}

// criticLoss is equation 11.
func (n *gan) criticLoss(b batch) *autograd.Value {
	logits, embeddings := n.generate(n.noisy, b.query)
	return n.realism(b.filter(logits.Sigmoid()), embeddings).Sub(n.realism(b.target, n.embed(n.truth, b.query)))
}
