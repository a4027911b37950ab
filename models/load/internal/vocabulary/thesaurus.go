// Package vocabulary reads the references that say which names mean the same thing: disease ontologies and
// HGNC's table of genes.
package vocabulary

import "github.com/lncast/lncast/models/dataset"

// Thesaurus leads from a name to the concept that it means.
type Thesaurus struct {
	// Concepts holds the terms of an ontology, or genes.
	Concepts []Concept
	// steps are tried in order: each rank of names folded, and then each as letters and digits alone.
	steps [2 * ranks]map[string]int
}

// Concept is a term or a gene.
type Concept struct {
	ID, Name string
	// Labels is every name and identifier that it goes by.
	Labels []string
	// Parents has the concepts directly above it.
	Parents []int
}

// The ranks of names, best first.
const (
	identifier = iota
	formerIdentifier
	primary
	synonym
	nickname
	ranks
)

const ambiguous = -1

func (t *Thesaurus) add(concept, rank int, label string) {
	t.Concepts[concept].Labels = append(t.Concepts[concept].Labels, label)
	t.index(rank, dataset.Fold(label), concept)
	t.index(ranks+rank, dataset.Skeleton(label), concept)
}

func (t *Thesaurus) index(step int, key string, concept int) {
	if t.steps[step] == nil {
		t.steps[step] = map[string]int{}
	}
	if other, taken := t.steps[step][key]; taken && other != concept {
		concept = ambiguous
	}
	if key != "" {
		t.steps[step][key] = concept
	}
}

// Find returns the concept that a name means. The first step that knows the name decides, and a name with two
// meanings there has none. A nil Thesaurus knows no name.
func (t *Thesaurus) Find(name string) (concept int, found bool) {
	if t == nil {
		return 0, false
	}
	keys := [2]string{dataset.Fold(name), dataset.Skeleton(name)}
	for step, concepts := range t.steps {
		if concept, known := concepts[keys[step/ranks]]; known {
			return concept, concept != ambiguous
		}
	}
	return 0, false
}

// IsIdentifier reports whether a name is an identifier, such as DOID:1324, rather than words.
func (t *Thesaurus) IsIdentifier(name string) bool {
	_, current := t.steps[ranks+identifier][dataset.Skeleton(name)]
	_, former := t.steps[ranks+formerIdentifier][dataset.Skeleton(name)]
	return current || former
}
