package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/explain"
)

// explained is an explanation by k-mers, with all that is shown beside it.
type explained struct {
	*explain.Explanation
	explainedPair
	Sides [2]side
}

// side is the supporting or the opposing k-mers that are listed.
type side struct {
	Effect string
	Kmers  []explain.Kmer
}

// Composition returns the share of each base, by its letter.
func (s side) Composition() map[string]float64 {
	shares := map[string]float64{}
	for i, share := range explain.Composition(s.Kmers) {
		shares[explain.Bases[i:i+1]] = share
	}
	return shares
}

func explainByKmers(ctx context.Context, run models.Run, s source, q explain.Question, pair explainedPair, top int) (explanation, error) {
	e, err := explain.Sequence(ctx, run, s.Data, s.sequenceScorer(), q)
	if err != nil {
		return nil, err
	}
	return explained{e, pair, [2]side{{"supporting", e.Supporting(top)}, {"opposing", e.Opposing(top)}}}, nil
}

func (r explained) table() table {
	var rows [][]any
	composition := map[string]any{}
	for _, side := range r.Sides {
		composition[side.Effect] = side.Composition()
		for _, kmer := range side.Kmers {
			rows = append(rows, []any{side.Effect, kmer.Name, kmer.Weight, kmer.Frequency, kmer.Typical})
		}
	}
	return table{
		name: "kmers", columns: []string{"effect", "kmer", "weight", "frequency", "typical"}, rows: slices.Values(rows),
		about: r.about(map[string]any{
			"k": r.K, "samples": r.Samples, "score": r.Score, "typical_score": r.TypicalScore, "r2": r.R2, "composition": composition,
		}),
	}
}

func (r explained) summary() []string {
	lines := []string{
		r.headline(),
		fmt.Sprintf("Score %.4g, against %.4g with typical %d-mers", r.Score, r.TypicalScore, r.K),
		fmt.Sprintf("Surrogate R² %.3f on %d samples", r.R2, r.Samples),
	}
	for _, side := range r.Sides {
		shares := explain.Composition(side.Kmers)
		lines = append(lines, fmt.Sprintf("Bases of the %s k-mers: A %.0f%%, C %.0f%%, G %.0f%%, T %.0f%%",
			side.Effect, 100*shares[0], 100*shares[1], 100*shares[2], 100*shares[3]))
	}
	return lines
}

// Cautions are the reasons, if any, to read little into the weights.
func (r explained) Cautions() (cautions []string) {
	const poorFit = 0.5
	if len(r.Sides[0].Kmers)+len(r.Sides[1].Kmers) == 0 {
		return []string{"the score does not change with the sequence, so no k-mer supports or opposes it"}
	}
	if r.R2 < poorFit {
		cautions = append(cautions, "the surrogate fits poorly, so the weights tell little of this score")
	}
	if r.Skipped > 0 {
		cautions = append(cautions, fmt.Sprintf("only the %d least typical of the %d k-mers were varied; more --samples allow more", len(r.Kmers), 1<<(2*r.K)))
	}
	return cautions
}
