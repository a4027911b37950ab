package rank

import (
	"cmp"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/similarity"
	"github.com/lncast/lncast/tensor"
)

// maxCachedCells bounds the memory that Neighbours spends on rows of similarities.
const maxCachedCells = 1 << 24

// Neighbours finds which of an lncRNA's known diseases is nearest to a predicted one. An lncRNA that is
// merely popular has many known diseases and none near. It is not safe for concurrent use.
type Neighbours struct {
	byLncRNA, byDisease *tensor.CSR
	semantic            *similarity.Measure
	rows                map[int][]closeness
}

type closeness struct{ semantic, shared float32 }

// NewNeighbours compares diseases by their semantic similarity, at the default weight. Where that is equal or the
// data has none, it compares them by the share of their lncRNAs that they have in common (Jaccard's index).
func NewNeighbours(data *dataset.Dataset) *Neighbours {
	return &Neighbours{
		byLncRNA: data.Associations, byDisease: data.Associations.Transpose(),
		semantic: similarity.Semantic(data, similarity.DefaultWeight), rows: map[int][]closeness{},
	}
}

// Nearest returns the one among the given diseases that is nearest to disease, or -1 if none is related to it.
// The value is their semantic similarity if the data has one, and otherwise Jaccard's index.
func (n *Neighbours) Nearest(disease int, among []int32) (nearest int, value float32) {
	row, best, nearest := n.row(disease), closeness{}, -1
	for _, other := range among {
		if c := row[other]; cmp.Or(cmp.Compare(c.semantic, best.semantic), cmp.Compare(c.shared, best.shared)) > 0 {
			best, nearest = c, int(other)
		}
	}
	if n.semantic == nil {
		return nearest, best.shared
	}
	return nearest, best.semantic
}

func (n *Neighbours) row(disease int) []closeness {
	if row, cached := n.rows[disease]; cached {
		return row
	}
	row, semantic := make([]closeness, n.byDisease.Rows), make([]float64, n.byDisease.Rows)
	if n.semantic != nil {
		n.semantic.Row(disease, semantic)
	}
	for _, lncRNA := range n.byDisease.Row(disease) {
		for _, other := range n.byLncRNA.Row(int(lncRNA)) {
			row[other].shared++
		}
	}
	for other, c := range row {
		either := float32(n.byDisease.Degree(disease)+n.byDisease.Degree(other)) - c.shared
		row[other] = closeness{float32(semantic[other]), c.shared / max(either, 1)}
	}
	if len(n.rows)*len(row) > maxCachedCells {
		clear(n.rows)
	}
	n.rows[disease] = row
	return row
}
