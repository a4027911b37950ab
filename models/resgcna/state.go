package resgcna

import (
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

func (t *trained) State() models.State {
	state := models.State{
		Floats: map[string]*tensor.Dense{"lncrna.embeddings": t.lncRNAs, "disease.embeddings": t.diseases},
		Ints:   map[string][]int32{},
	}
	if t.forest == nil {
		state.Floats["logistic"] = t.linear
	} else {
		state.PutForest("forest", t.forest)
	}
	return state
}

// Restore implements [models.Model].
func (m *Model) Restore(data *dataset.Dataset, state models.State) (_ models.Trained, err error) {
	t := &trained{}
	if t.lncRNAs, err = state.Matrix("lncrna.embeddings", len(data.LncRNAs), m.Width); err != nil {
		return nil, err
	}
	if t.diseases, err = state.Matrix("disease.embeddings", len(data.Diseases), m.Width); err != nil {
		return nil, err
	}
	if m.Classifier == Logistic {
		t.linear, err = state.Matrix("logistic", 1, 2*m.Width+1)
	} else {
		t.forest, err = state.Forest("forest", 2*m.Width)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}
