package explain

import (
	"cmp"
	"math"
	"slices"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/similarity"
	"github.com/lncast/lncast/tensor"
)

// Links is the known facts that bear on a pair: those from which the stack describes it. Each list has its strongest first.
type Links struct {
	// Diseases are the lncRNA's known diseases that are related to this one. Strength is the share of their lncRNAs
	// that have this one too, or their semantic similarity if that is higher.
	Diseases []Link
	// LncRNAs are those known for this disease that share other diseases with this lncRNA.
	// Strength is the cosine of the two rows.
	LncRNAs []Link
	// MiRNAs are linked to both. Strength is 1 over the miRNA's number of diseases, so the most specific come first.
	MiRNAs []Link
}

// Link is a node that connects an lncRNA to a disease.
type Link struct {
	Node     int
	Strength float64
	// Shared is how many lncRNAs the two diseases have in common, or how many diseases the two lncRNAs have.
	Shared int
	// Semantic is the similarity of two diseases, or 0.
	Semantic float64
	// PubMed has the papers behind the link that a reader would look up: the lncRNA with the related disease,
	// the similar lncRNA with the disease, or the miRNA with either.
	PubMed []int
}

// Connections returns what connects an lncRNA to a disease. The pair itself, if it is known, does not count.
func Connections(data *dataset.Dataset, lncRNA, disease int) (links Links) {
	byLncRNA, byDisease := data.Associations, data.Associations.Transpose()
	own := 0
	if byLncRNA.Has(lncRNA, disease) {
		own = 1
	}
	semantic := make([]float64, byDisease.Rows)
	if measure := similarity.Semantic(data, similarity.DefaultWeight); measure != nil {
		measure.Row(disease, semantic)
	}
	for _, other := range othersIn(byLncRNA, lncRNA, disease) {
		shared := len(common(byDisease, other, byDisease, disease)) - own
		strength := max(float64(shared)/float64(byDisease.Degree(other)+1), semantic[other])
		links.Diseases = append(links.Diseases, Link{other, strength, shared, semantic[other], data.EvidenceFor(lncRNA, other).PubMed})
	}
	for _, other := range othersIn(byDisease, disease, lncRNA) {
		shared := len(common(byLncRNA, other, byLncRNA, lncRNA)) - own
		strength := float64(shared) / math.Sqrt(float64(max(1, byLncRNA.Degree(other)*byLncRNA.Degree(lncRNA))))
		links.LncRNAs = append(links.LncRNAs, Link{Node: other, Strength: strength, Shared: shared, PubMed: data.EvidenceFor(other, disease).PubMed})
	}
	if data.LncRNAMiRNA != nil && data.MiRNADisease != nil {
		for _, miRNA := range common(data.LncRNAMiRNA, lncRNA, data.MiRNADisease.Transpose(), disease) {
			toLncRNA, toDisease := data.MiRNAEvidenceFor(lncRNA, miRNA, disease)
			papers := slices.Concat(toLncRNA.PubMed, toDisease.PubMed)
			slices.Sort(papers)
			links.MiRNAs = append(links.MiRNAs, Link{Node: miRNA, Strength: 1 / float64(data.MiRNADisease.Degree(miRNA)), PubMed: slices.Compact(papers)})
		}
	}
	for _, list := range []*[]Link{&links.Diseases, &links.LncRNAs, &links.MiRNAs} {
		*list = slices.DeleteFunc(*list, func(l Link) bool { return l.Strength == 0 })
		slices.SortStableFunc(*list, func(a, b Link) int { return cmp.Compare(b.Strength, a.Strength) })
	}
	return links
}

// othersIn returns the columns of a row, but for one.
func othersIn(m *tensor.CSR, row, except int) (columns []int) {
	for _, column := range m.Row(row) {
		if int(column) != except {
			columns = append(columns, int(column))
		}
	}
	return columns
}

// common returns the columns that row i of a and row j of b both have.
func common(a *tensor.CSR, i int, b *tensor.CSR, j int) []int {
	return slices.DeleteFunc(othersIn(a, i, -1), func(column int) bool { return !b.Has(j, column) })
}
