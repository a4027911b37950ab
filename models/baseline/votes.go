package baseline

import (
	"cmp"
	"context"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/internal/gram"
	"github.com/lncast/lncast/tensor"
)

// votes is a model in which each of an lncRNA's known diseases adds its row of a diseases x diseases table.
type votes struct {
	known *tensor.CSR
	table *tensor.Dense
}

// voting gives the models that end in votes their Restore.
type voting struct{}

func fitVotes(ctx context.Context, name string, data *dataset.Dataset, table func(known *tensor.CSR) (*tensor.Dense, error)) (models.Trained, error) {
	if err := data.Validate(); err != nil {
		return nil, err
	}
	if err := cmp.Or(gram.Check(name, data.Associations), ctx.Err()); err != nil {
		return nil, err
	}
	t, err := table(data.Associations)
	return votes{data.Associations, t}, err
}

// Restore implements [models.Model].
func (voting) Restore(data *dataset.Dataset, state models.State) (models.Trained, error) {
	table, err := state.Matrix("votes", len(data.Diseases), len(data.Diseases))
	return votes{data.Associations, table}, err
}

func (v votes) State() models.State {
	return models.State{Floats: map[string]*tensor.Dense{"votes": v.table}}
}

func (v votes) Score(ctx context.Context, _ models.Run, lncRNAs, diseases []int) (*tensor.Dense, error) {
	lncRNAs, diseases = models.OrAll(lncRNAs, v.known.Rows), models.OrAll(diseases, v.known.Cols)
	scores := tensor.NewDense(len(lncRNAs), len(diseases))
	for i, lncRNA := range lncRNAs {
		row := scores.Row(i)
		for _, voter := range v.known.Row(lncRNA) {
			vote := v.table.Row(int(voter))
			for j, disease := range diseases {
				row[j] += vote[disease]
			}
		}
	}
	return scores, ctx.Err()
}

// mapTable replaces each element, except that no disease votes for itself.
func mapTable(table *tensor.Dense, f func(from, to int, value float32) float32) *tensor.Dense {
	for from := range table.Rows {
		for to, value := range table.Row(from) {
			table.Set(from, to, f(from, to, value))
		}
		table.Set(from, from, 0)
	}
	return table
}
