package hgcgan

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

// trained scores with the true rows and the true network.
type trained struct {
	*generator
	weights []*tensor.Dense // of the generator's parameters
	graph   graph
	known   *autograd.Sparse
	scaling scaling // empty without sequences
}

func (t *trained) Score(ctx context.Context, run models.Run, lncRNAs, diseases []int) (*tensor.Dense, error) {
	lncRNAs, diseases = models.OrAll(lncRNAs, t.known.CSR().Rows), models.OrAll(diseases, t.known.CSR().Cols)
	all, err := t.score(ctx, run, lncRNAs, t.features[lncRNA].Initial().SelectRows(lncRNAs), true)
	if err != nil {
		return nil, err
	}
	scores := tensor.NewDense(len(lncRNAs), len(diseases))
	for i := range lncRNAs {
		for j, d := range diseases {
			scores.Set(i, j, all.At(i, d))
		}
	}
	return scores, nil
}

func (t *trained) K() int {
	if t.scaling.Dense == nil {
		return 0
	}
	return bits.TrailingZeros(uint(t.scaling.Cols)) / 2
}

func (t *trained) ScoreNew(ctx context.Context, run models.Run, frequencies *tensor.Dense) (*tensor.Dense, error) {
	return t.scoreSequences(ctx, run, 0, frequencies, false)
}

// ScoreVariants changes what the lncRNA itself brings to each layer. Its neighbours stay as they are.
func (t *trained) ScoreVariants(ctx context.Context, run models.Run, lncRNA int, frequencies *tensor.Dense) (*tensor.Dense, error) {
	return t.scoreSequences(ctx, run, lncRNA, frequencies, true)
}

func (t *trained) scoreSequences(ctx context.Context, run models.Run, row int, frequencies *tensor.Dense, linked bool) (*tensor.Dense, error) {
	switch {
	case t.K() == 0:
		return nil, models.ErrNoSequences
	case frequencies.Cols != t.scaling.Cols:
		return nil, fmt.Errorf("%d k-mer frequencies for a model that reads %d", frequencies.Cols, t.scaling.Cols)
	}
	return t.score(ctx, run, slices.Repeat([]int{row}, frequencies.Rows), t.scaling.apply(frequencies), linked)
}

// score runs the generator for lncRNAs with the given features, with or without the links of the given rows.
func (t *trained) score(ctx context.Context, run models.Run, rows []int, features *tensor.Dense, linked bool) (_ *tensor.Dense, err error) {
	if len(rows) == 0 || ctx.Err() != nil {
		return tensor.NewDense(0, t.known.CSR().Cols), ctx.Err()
	}
	numbers := tensor.NewDense(len(rows), 1)
	for i, row := range rows {
		numbers.Data[i] = float32(row)
	}
	q := query{rows: autograd.Constant(numbers), features: autograd.Constant(features)}
	q.profiles = t.known.Gather(q.rows)
	if !linked {
		q.linked = autograd.Scalar(0)
		q.profiles = q.profiles.Where(q.linked)
	}

	backend, err := run.NewBackend()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, backend.Close()) }()
	for i, v := range t.Values {
		if err := backend.Write(v, t.weights[i]); err != nil {
			return nil, err
		}
	}
	logits, _ := t.generate(t.graph, q)
	return autograd.Evaluate(backend, logits.Sigmoid())
}

const scalingName = "kmer.scaling"

func featuresName(k kind) string { return k.String() + ".features" }

func (t *trained) State() models.State {
	state := models.State{Floats: map[string]*tensor.Dense{}}
	for i, name := range t.Names {
		state.Floats[name] = t.weights[i]
	}
	for k, features := range t.features {
		if features != nil {
			state.Floats[featuresName(kind(k))] = features.Initial()
		}
	}
	if t.K() > 0 {
		state.Floats[scalingName] = t.scaling.Dense
	}
	return state
}

// Restore implements [models.Model].
func (m *Model) Restore(data *dataset.Dataset, state models.State) (_ models.Trained, err error) {
	t := &trained{graph: newGraph(data), known: autograd.NewSparse(data.Associations)}
	widths := [kinds]int{m.Width, m.Width, m.Width}
	if state.Floats[scalingName] != nil {
		widths[lncRNA] = 1 << (2 * m.K)
		if t.scaling.Dense, err = state.Matrix(scalingName, 2, widths[lncRNA]); err != nil {
			return nil, err
		}
	}
	var features [kinds]*tensor.Dense
	for k, count := range nodeCounts(data) {
		if count == 0 {
			continue
		}
		if features[k], err = state.Matrix(featuresName(kind(k)), count, widths[k]); err != nil {
			return nil, err
		}
	}
	t.generator = m.newGenerator(t.graph, features, rand.New(rand.NewPCG(0, 0)))
	for i, v := range t.Values {
		weights, err := state.Matrix(t.Names[i], v.Rows(), v.Cols())
		if err != nil {
			return nil, err
		}
		t.weights = append(t.weights, weights)
	}
	return t, nil
}
