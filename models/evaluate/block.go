package evaluate

import (
	"context"
	"errors"
	"slices"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/tensor"
)

// block is the ranked rows and columns of a split, numbered from 0.
type block struct {
	// unranked has the training pairs and the ignored ones.
	unranked, heldOut *tensor.CSR
	// The degrees count the training and the held-out pairs of the whole split.
	lncRNADegrees, diseaseDegrees []float64
}

func (s Split) block() block {
	lncRNAs, diseases := s.Ranked()
	unranked := s.Train
	if s.Ignored != nil {
		unranked = tensor.NewCSR(s.Train.Rows, s.Train.Cols, slices.AppendSeq(slices.Collect(s.Train.Entries()), s.Ignored.Entries()))
	}
	b := block{unranked: unranked.Select(lncRNAs, diseases), heldOut: s.HeldOut.Select(lncRNAs, diseases)}
	for _, lncRNA := range lncRNAs {
		b.lncRNADegrees = append(b.lncRNADegrees, float64(s.Train.Degree(lncRNA)+s.HeldOut.Degree(lncRNA)))
	}
	degrees := make([]float64, s.Train.Cols)
	for _, disease := range slices.Concat(s.Train.Columns, s.HeldOut.Columns) {
		degrees[disease]++
	}
	for _, disease := range diseases {
		b.diseaseDegrees = append(b.diseaseDegrees, degrees[disease])
	}
	return b
}

func (b block) unknown() int {
	return b.heldOut.Rows*b.heldOut.Cols - b.unranked.Count() - b.heldOut.Count()
}

var errNoUnknownPair = errors.New("every pair is known, so there is nothing to rank the held-out pairs against")

func (b block) check() error {
	switch {
	case b.heldOut.Count() == 0:
		return errors.New("no pair is held out")
	case b.unknown() == 0:
		return errNoUnknownPair
	}
	return nil
}

// eachCandidate visits, in order, the diseases whose pair with the lncRNA is ranked.
func (b block) eachCandidate(lncRNA int, visit func(disease int, isHeldOut bool)) {
	unranked, heldOut := b.unranked.Row(lncRNA), b.heldOut.Row(lncRNA)
	for disease := range b.heldOut.Cols {
		switch {
		case len(unranked) > 0 && int(unranked[0]) == disease:
			unranked = unranked[1:]
		case len(heldOut) > 0 && int(heldOut[0]) == disease:
			heldOut = heldOut[1:]
			visit(disease, true)
		default:
			visit(disease, false)
		}
	}
}

// scoreRows passes the scores of each of a block's rows to visit, in order.
type scoreRows func(visit func(row int, scores []float32)) error

// rowsOf scores only once if there are at most keep scores, and otherwise anew at each call.
func rowsOf(ctx context.Context, run models.Run, scorer models.Scorer, split Split, keep int) scoreRows {
	lncRNAs, diseases := split.Ranked()
	var kept []*tensor.Dense
	return func(visit func(int, []float32)) error {
		row := 0
		visitTile := func(scores *tensor.Dense) {
			for i := range scores.Rows {
				visit(row, scores.Row(i))
				row++
			}
		}
		if kept != nil {
			for _, tile := range kept {
				visitTile(tile)
			}
			return ctx.Err()
		}
		return models.ScoreTiles(ctx, run, scorer, lncRNAs, diseases, func(_ []int, scores *tensor.Dense) {
			if visitTile(scores); len(lncRNAs)*len(diseases) <= keep {
				kept = append(kept, scores)
			}
		})
	}
}
