// Package dataset holds what is known about lncRNAs and diseases: the input of every model.
package dataset

import (
	"slices"

	"github.com/lncast/lncast/tensor"
)

// Dataset is a set of known associations with its side information. Nothing changes it once it is built.
type Dataset struct {
	// The names of the nodes, as they are shown. Each list is ordered by folded name,
	// so that the order of a file's rows never changes a result.
	LncRNAs, Diseases, MiRNAs []string

	// Associations is lncRNAs x diseases, with a 1 for each known pair.
	Associations *tensor.CSR

	// LncRNAMiRNA and MiRNADisease are 0/1 links, or nil where they are not given.
	LncRNAMiRNA, MiRNADisease *tensor.CSR

	// DiseaseSimilarity is a supplied semantic similarity, diseases x diseases, or nil.
	DiseaseSimilarity *tensor.Dense

	// Hierarchy places the diseases in an ontology, or is nil.
	Hierarchy *Hierarchy

	// Sequences has, for each lncRNA, its transcripts in upper-case DNA letters, or is nil.
	// An lncRNA may have none.
	Sequences [][]string

	// Evidence has an element for each known pair, in the order of Associations.Entries, or is nil.
	Evidence []Evidence
	// LncRNAMiRNAEvidence and MiRNADiseaseEvidence are the same for the miRNA links.
	LncRNAMiRNAEvidence, MiRNADiseaseEvidence []Evidence

	// LncRNAAliases and DiseaseAliases lead from a node's other names and identifiers, folded, to the node.
	LncRNAAliases, DiseaseAliases map[string]int

	// DiseaseTitles has a readable name for each disease that goes by an identifier, and "" for the others, or is nil.
	DiseaseTitles []string
}

// Evidence is what the sources say about one known pair.
type Evidence struct {
	// PubMed has the IDs of the papers that report the pair, in rising order.
	PubMed []int
	// Year is that of the earliest report, or 0 if none is dated.
	Year int
}

// Hierarchy is the part of an ontology that holds the diseases and all their ancestors. It has no cycle.
type Hierarchy struct {
	// Parents has, for each term, the terms directly above it.
	Parents [][]int
	// Terms has, for each disease, its term, or -1 if the ontology does not know it.
	Terms []int
}

// WithAssociations returns the same nodes and side information with other known pairs, such as a fold's
// training part. The result holds no trace of the pairs that are left out.
func (d *Dataset) WithAssociations(known *tensor.CSR) *Dataset {
	other := *d
	other.Associations = known
	if d.Evidence != nil {
		other.Evidence = make([]Evidence, 0, known.Count())
		for pair := range known.Entries() {
			other.Evidence = append(other.Evidence, d.EvidenceFor(pair.Row, pair.Col))
		}
	}
	return &other
}

// EvidenceFor returns the evidence of a pair, which is empty if the pair is not known.
func (d *Dataset) EvidenceFor(lncRNA, disease int) Evidence {
	return evidenceAt(d.Associations, d.Evidence, lncRNA, disease)
}

// MiRNAEvidenceFor returns the evidence of a miRNA's links to an lncRNA and to a disease. The data must have both kinds.
func (d *Dataset) MiRNAEvidenceFor(lncRNA, miRNA, disease int) (toLncRNA, toDisease Evidence) {
	return evidenceAt(d.LncRNAMiRNA, d.LncRNAMiRNAEvidence, lncRNA, miRNA), evidenceAt(d.MiRNADisease, d.MiRNADiseaseEvidence, miRNA, disease)
}

func evidenceAt(links *tensor.CSR, evidence []Evidence, row, col int) Evidence {
	place, known := slices.BinarySearch(links.Row(row), int32(col))
	if !known || evidence == nil {
		return Evidence{}
	}
	return evidence[int(links.Offsets[row])+place]
}

// DiseaseTitle returns the readable name of a disease that goes by an identifier, or "".
func (d *Dataset) DiseaseTitle(disease int) string {
	if d.DiseaseTitles == nil {
		return ""
	}
	return d.DiseaseTitles[disease]
}

// Ancestors returns every term above the given one, each once, nearest first.
func (h *Hierarchy) Ancestors(term int) []int {
	found, seen := []int{term}, map[int]bool{term: true}
	for i := 0; i < len(found); i++ {
		for _, parent := range h.Parents[found[i]] {
			if !seen[parent] {
				found, seen[parent] = append(found, parent), true
			}
		}
	}
	return found[1:]
}
