package stack

import (
	"cmp"
	"context"
	"fmt"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/internal/gram"
	"github.com/lncast/lncast/tensor"
)

func forestName(i int) string { return [...]string{"extra", "boosted"}[i] }

// State leaves out the relations, which are large and quick to derive from the data and the two inverses.
func (t *trained) State() models.State {
	state := models.State{Floats: map[string]*tensor.Dense{"scaling": t.scaling.Dense, "ceilings": t.ceilings}, Ints: map[string][]int32{}}
	for i, inverse := range t.inverses {
		state.Floats[fmt.Sprint("inverse", i+1)] = inverse
	}
	for n, network := range t.networks {
		for i, matrix := range network {
			state.Floats[layerName(n, i)] = matrix
		}
	}
	for i, forest := range t.forests {
		state.PutForest(forestName(i), forest)
	}
	return state
}

func layerName(network, i int) string {
	return fmt.Sprint([...]string{"perceptron", "logistic"}[network], i/2+1, [...]string{".weight", ".bias"}[i%2])
}

// Restore implements [models.Model].
func (m *Model) Restore(data *dataset.Dataset, state models.State) (models.Trained, error) {
	diseases, failure := len(data.Diseases), gram.Check(m.Name(), data.Associations)
	matrix := func(name string, rows, cols int) *tensor.Dense {
		found, err := state.Matrix(name, rows, cols)
		failure = cmp.Or(failure, err)
		return found
	}
	t := &trained{scaling: scaling{matrix("scaling", 3, featureCount)}, ceilings: matrix("ceilings", 1, diseases)}
	var inverses [len(ridges)]*tensor.Dense
	for i := range inverses {
		inverses[i] = matrix(fmt.Sprint("inverse", i+1), diseases, diseases)
	}
	for n, widths := range m.widths() {
		for i, outputs := range widths[1:] {
			t.networks[n] = append(t.networks[n], matrix(layerName(n, 2*i), widths[i], outputs), matrix(layerName(n, 2*i+1), 1, outputs))
		}
	}
	for i := range t.forests {
		forest, err := state.Forest(forestName(i), featureCount)
		t.forests[i], failure = forest, cmp.Or(failure, err)
	}
	if failure != nil {
		return nil, failure
	}
	side, err := newSide(context.Background(), nil, data)
	if err != nil {
		return nil, err
	}
	t.view = newView(data.Associations, inverses, side)
	return t, nil
}
