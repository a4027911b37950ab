package models

import (
	"context"
	"errors"
	"slices"

	"github.com/lncast/lncast/tensor"
)

// TileCells is the most scores that [ScoreTiles] holds at a time.
const TileCells = 1 << 23

// ErrNotFinite says that a model gave a score of NaN or infinity, which no ranking can place.
var ErrNotFinite = errors.New("the model gave a score that is not a finite number")

// OrAll returns nodes, or all of [0, count) if nodes is nil.
func OrAll(nodes []int, count int) []int {
	if nodes == nil {
		nodes = make([]int, count)
		for i := range nodes {
			nodes[i] = i
		}
	}
	return nodes
}

// ScoreTiles scores the listed lncRNAs, some at a time and in order, against the listed diseases.
// It checks that each tile is finite before visit sees it.
func ScoreTiles(ctx context.Context, run Run, scorer Scorer, lncRNAs, diseases []int, visit func(lncRNAs []int, scores *tensor.Dense)) error {
	if len(diseases) == 0 {
		return nil
	}
	for tile := range slices.Chunk(lncRNAs, max(1, TileCells/len(diseases))) {
		scores, err := scorer.Score(ctx, run, tile, diseases)
		if err != nil {
			return err
		}
		if err := CheckFinite(scores); err != nil {
			return err
		}
		visit(tile, scores)
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// CheckFinite returns [ErrNotFinite] if any of the scores is NaN or infinite.
func CheckFinite(scores *tensor.Dense) error {
	if !scores.Finite() {
		return ErrNotFinite
	}
	return nil
}
