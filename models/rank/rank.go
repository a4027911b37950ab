// Package rank turns scores into a list of pairs that are worth following up.
package rank

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/lncast/lncast/internal/topk"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

// MaxListed is the most pairs that one ranking holds.
const MaxListed = 100_000_000

// Query says which pairs to rank. Known pairs are never ranked.
type Query struct {
	// LncRNAs and Diseases narrow the list to these nodes; nil means all.
	LncRNAs, Diseases []int
	// Top is the length of the list, or 0 for all.
	Top int
	// Implied keeps the pairs that a known pair implies: those of its lncRNA with a disease above its own in the ontology.
	Implied bool
}

// Prediction is one pair of a ranking.
type Prediction struct {
	// Rank counts from 1. Pairs with the same score share the first of their places.
	Rank            int
	LncRNA, Disease int
	Score           float32
}

// Ranking is a list of pairs, best first. Equal scores stand in the order of the lncRNAs, and then the diseases.
type Ranking struct {
	// Implied is the number of pairs that were left out as implied by a known pair.
	Implied int
	// TiedBeyond is the number of pairs that score the same as the last one but found no room.
	TiedBeyond int

	lncRNAs, diseases []int
	entries           []entry
}

// Pairs ranks the unknown pairs of a query. It holds one tile of the scores at a time.
func Pairs(ctx context.Context, run models.Run, data *dataset.Dataset, scorer models.Scorer, query Query) (*Ranking, error) {
	r := &Ranking{
		lncRNAs:  distinct(query.LncRNAs, data.Associations.Rows),
		diseases: distinct(query.Diseases, data.Associations.Cols),
	}
	if err := query.Validate(data); err != nil {
		return nil, err
	}
	cells := len(r.lncRNAs) * len(r.diseases)
	top, room := cells, cells
	if query.Top > 0 && query.Top < cells {
		top, room = query.Top, min(cells, query.Top+max(query.Top/2, 1024))
	}
	r.entries = make([]entry, 0, room)

	filter := newFilter(data, query.Implied)
	floor, cell := float32(math.Inf(-1)), uint32(0)
	err := models.ScoreTiles(ctx, run, scorer, r.lncRNAs, r.diseases, func(lncRNAs []int, scores *tensor.Dense) {
		for i, lncRNA := range lncRNAs {
			standings := filter.standings(lncRNA)
			for j, score := range scores.Row(i) {
				switch standing := standings[r.diseases[j]]; {
				case standing == implied:
					r.Implied++
				case standing == known || score < floor:
				case score == floor:
					r.TiedBeyond++
				default:
					if r.entries = append(r.entries, newEntry(score, cell)); len(r.entries) == room && room < cells {
						floor = r.cut(top, floor)
					}
				}
				cell++
			}
		}
	})
	if err != nil {
		return nil, err
	}
	r.cut(top, floor)
	return r, nil
}

// Validate reports why a query cannot be answered on data.
func (q Query) Validate(data *dataset.Dataset) error {
	rows, cols := data.Associations.Rows, data.Associations.Cols
	outside := func(nodes []int, count int) bool {
		return slices.ContainsFunc(nodes, func(node int) bool { return node < 0 || node >= count })
	}
	cells := int64(len(distinct(q.LncRNAs, rows))) * int64(len(distinct(q.Diseases, cols)))
	switch {
	case q.Top < 0:
		return fmt.Errorf("top must be 0 (for all) or more, not %d", q.Top)
	case outside(q.LncRNAs, rows) || outside(q.Diseases, cols):
		return fmt.Errorf("the query names a node beyond the %d lncRNAs and %d diseases", rows, cols)
	case cells > math.MaxUint32:
		return fmt.Errorf("%d pairs are above the limit of %d for one query; name some diseases or lncRNAs", cells, uint32(math.MaxUint32))
	case cells > MaxListed && (q.Top == 0 || q.Top > MaxListed):
		return fmt.Errorf("a list of %d pairs is above the limit of %d; ask for fewer", cells, MaxListed)
	}
	return nil
}

func distinct(nodes []int, count int) []int {
	if nodes == nil {
		return models.OrAll(nil, count)
	}
	return slices.Compact(slices.Sorted(slices.Values(nodes)))
}

// cut sorts the entries and keeps the best top. It returns the score that a later entry has to beat.
func (r *Ranking) cut(top int, floor float32) float32 {
	slices.Sort(r.entries)
	if len(r.entries) <= top {
		return floor
	}
	last := r.entries[top-1].score()
	if last != floor {
		r.TiedBeyond = 0
	}
	for _, e := range r.entries[top:] {
		if e.score() == last {
			r.TiedBeyond++
		}
	}
	r.entries = r.entries[:top]
	return last
}

// Len returns the number of pairs in the list.
func (r *Ranking) Len() int { return len(r.entries) }

// All yields the pairs, best first.
func (r *Ranking) All() iter.Seq[Prediction] {
	return func(yield func(Prediction) bool) {
		var p Prediction
		for i, e := range r.entries {
			if i == 0 || e.score() != p.Score {
				p.Rank, p.Score = i+1, e.score()
			}
			p.LncRNA, p.Disease = r.lncRNAs[e.cell()/len(r.diseases)], r.diseases[e.cell()%len(r.diseases)]
			if !yield(p) {
				return
			}
		}
	}
}

// entry packs a score and its cell so that plain rising order is the order of the list.
// A list of all pairs then takes eight bytes a pair, and sorts as integers do.
type entry uint64

func newEntry(score float32, cell uint32) entry { return entry(^topk.Key(score))<<32 | entry(cell) }

func (e entry) score() float32 { return topk.Score(^uint32(e >> 32)) }
func (e entry) cell() int      { return int(uint32(e)) }
