package bench

import (
	"slices"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/resgcna"
	"github.com/lncast/lncast/nn"
	"github.com/lncast/lncast/tensor"
	"github.com/lncast/lncast/trees"
)

func treeKinds() []kind {
	with := func(name string, work func(m machine, p *pairProblem, forest *trees.Forest) func() error) kind {
		return kind{name, pairAxes, paperShape(), func(m machine, shape []int) (Work, error) {
			p, err := newPairProblem(m, shape)
			if err != nil {
				return Work{}, err
			}
			forest, err := p.fit(m)
			return Work{Run: work(m, p, forest)}, err
		}}
	}
	kinds := []kind{
		with("trees/fit", func(m machine, p *pairProblem, _ *trees.Forest) func() error {
			return func() error { return failure(p.fit(m)) }
		}),
		with("trees/predict", func(m machine, p *pairProblem, forest *trees.Forest) func() error {
			return func() error { return failure(forest.PredictPairs(m.ctx, m.pool, p.left, p.right, 1)) }
		}),
		with("trees/rows", func(m machine, p *pairProblem, forest *trees.Forest) func() error {
			all := p.rows(models.OrAll(nil, p.left.Rows*p.right.Rows))
			return func() error { return failure(forest.Predict(m.ctx, m.pool, all)) }
		}),
	}
	for _, classifier := range []resgcna.Classifier{resgcna.RandomForest, resgcna.AdaBoost, resgcna.GBDT, resgcna.XGBoost, resgcna.Logistic} {
		kinds = append(kinds, with("classifiers/"+string(classifier), func(m machine, p *pairProblem, _ *trees.Forest) func() error {
			model := resgcna.New()
			model.Classifier = classifier
			return func() error {
				return failure(model.Classify(m.ctx, models.Run{Pool: m.pool}, p.left, p.right, p.pairs, p.labels))
			}
		}))
	}
	return kinds
}

func failure[T any](_ T, err error) error { return err }

// pairProblem is the data of peers/extratrees.py.
type pairProblem struct {
	left, right, features *tensor.Dense
	pairs                 [][2]int
	labels                []int
}

func newPairProblem(m machine, shape []int) (*pairProblem, error) {
	known, err := skewedLinks(shape[0], shape[1], shape[2])
	if err != nil {
		return nil, err
	}
	random, cells := newRandom(), known.Rows*known.Cols
	embed := func(links *tensor.CSR) *tensor.Dense {
		const width = 128
		centred, embeddings := links.Dense().Matrix(), tensor.NewDense(links.Rows, width)
		m.Binary(kernels.Sub, centred, centred, tensor.Full(1, 1, float32(links.Count())/float32(cells)).Matrix())
		m.Gemm(embeddings.Matrix(), kernels.Product{A: centred, B: nn.Normal().Draw(links.Cols, width, random).Matrix(), ReLU: true})
		return embeddings
	}
	p := &pairProblem{left: embed(known), right: embed(known.Transpose())}

	pairs, labels := models.BalancedPairs(known, known, kernels.NewKey(1))
	var chosen []int
	for _, n := range random.Perm(len(pairs))[:max(1, len(pairs)*4/5)] {
		chosen, p.labels = append(chosen, pairs[n][0]*known.Cols+pairs[n][1]), append(p.labels, labels[n])
		p.pairs = append(p.pairs, pairs[n])
	}
	p.features = p.rows(chosen)
	return p, nil
}

// rows writes out the features of the given cells.
func (p *pairProblem) rows(cells []int) *tensor.Dense {
	x := tensor.NewDense(len(cells), p.left.Cols+p.right.Cols)
	for i, cell := range cells {
		copy(x.Row(i), slices.Concat(p.left.Row(cell/p.right.Rows), p.right.Row(cell%p.right.Rows)))
	}
	return x
}

// fit learns from plain rows, as the peer does.
func (p *pairProblem) fit(m machine) (*trees.Forest, error) {
	return trees.ExtraTrees{Seed: 1}.Fit(m.ctx, m.pool, trees.Rows(p.features), p.labels)
}
