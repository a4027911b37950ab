// Package dataset holds what is known about lncRNAs and diseases: the input of every model.
package dataset

import "github.com/lncast/lncast/tensor"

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
	return &other
}
