package vocabulary

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load/internal/table"
)

// Ontology reads an OBO file or a table of MeSH tree numbers, and says which it was.
func Ontology(ctx context.Context, file *table.File) (ontology *Thesaurus, format string, err error) {
	b := builder{&Thesaurus{}, map[string]int{}}
	if strings.Contains(file.Text, "[Term]") || strings.Contains(file.Text, "format-version:") {
		format, err = "OBO ontology", b.readOBO(ctx, file)
	} else {
		format, err = "MeSH tree numbers", b.readMeSH(ctx, file)
	}
	switch {
	case err != nil:
		return nil, "", err
	case len(b.Concepts) == 0:
		return nil, "", fmt.Errorf("%s: has no terms; an ontology is an OBO file, or a table of MeSH names and tree numbers", file.Name)
	}
	return b.Thesaurus, format, nil
}

type builder struct {
	*Thesaurus
	byID map[string]int
}

// concept returns the concept with an identifier, which is new if nothing has mentioned it yet.
func (b builder) concept(id string) int {
	concept, known := b.byID[id]
	if !known {
		concept = len(b.Concepts)
		b.byID[id], b.Concepts = concept, append(b.Concepts, Concept{ID: id})
	}
	return concept
}

func (b builder) checkSize(name string) error {
	if len(b.Concepts) > dataset.MaxNodes {
		return fmt.Errorf("%s: has more terms than the limit of %d", name, dataset.MaxNodes)
	}
	return nil
}

// treeNumber matches C04 and C04.588.274.
var treeNumber = regexp.MustCompile(`^[A-Za-z]\d\d(\.\d+)*$`)

var meshID = regexp.MustCompile(`^(?i:mesh:)?([CD]\d{6,9})$`)

// readMeSH takes rows of a name, a tree number and perhaps an identifier, in any order. A heading stands in
// several trees, and its parents are those of all its places.
func (b builder) readMeSH(ctx context.Context, file *table.File) error {
	t, err := file.Table(ctx, "")
	if err != nil {
		return err
	}
	places := map[string]int{}
	err = t.Each(ctx, 1, func(row table.Row) error {
		var id, name string
		var numbers []string
		for _, cell := range row.Cells {
			first, _, _ := strings.Cut(cell, "|")
			if match := meshID.FindStringSubmatch(cell); match != nil {
				id = match[1]
			} else if numbers == nil && treeNumber.MatchString(first) {
				numbers = strings.Split(strings.ToUpper(cell), "|")
			} else {
				name = cmp.Or(name, cell)
			}
		}
		if numbers == nil || id == "" && name == "" {
			if len(places) > 0 && id == "" && row.Filled() > 1 {
				return t.Errorf(row, "wants a name and a tree number such as C04.588")
			}
			return nil // a title, a header, or a heading that is in no tree
		}
		concept := b.concept(cmp.Or(id, dataset.Fold(name)))
		if b.Concepts[concept].Labels == nil {
			b.Concepts[concept].Name = name
			b.add(concept, primary, name)
			if id != "" {
				b.add(concept, identifier, id)
				b.add(concept, identifier, "MESH:"+id)
			}
		}
		for _, number := range numbers {
			places[number] = concept
		}
		return b.checkSize(file.Name)
	})
	for number, concept := range places {
		// An extract may lack a level, so the parent is the nearest place that it has.
		for dot := strings.LastIndexByte(number, '.'); dot > 0; dot = strings.LastIndexByte(number[:dot], '.') {
			if parent, known := places[number[:dot]]; known {
				b.Concepts[concept].Parents = append(b.Concepts[concept].Parents, parent)
				break
			}
		}
	}
	return err
}

// Hierarchy returns the given concepts, of which -1 is none, with all their ancestors. The order of the
// ontology's file has no effect on it. A link that would close a cycle, as a few do in MeSH, is left out and
// described in cut.
func (t *Thesaurus) Hierarchy(concepts []int) (h *dataset.Hierarchy, cut []string) {
	h = &dataset.Hierarchy{Terms: make([]int, len(concepts))}
	termOf, open := map[int]int{-1: -1}, map[int]bool{}
	var visit func(concept int) int
	visit = func(concept int) int {
		if term, seen := termOf[concept]; seen {
			return term
		}
		term := len(h.Parents)
		termOf[concept], open[concept], h.Parents = term, true, append(h.Parents, nil)
		byID := func(a, b int) int { return cmp.Compare(t.Concepts[a].ID, t.Concepts[b].ID) }
		for _, parent := range slices.Compact(slices.SortedFunc(slices.Values(t.Concepts[concept].Parents), byID)) {
			if open[parent] {
				cut = append(cut, t.Concepts[concept].ID+" is a "+t.Concepts[parent].ID)
				continue
			}
			above := visit(parent)
			h.Parents[term] = append(h.Parents[term], above)
		}
		open[concept] = false
		return term
	}
	for i, concept := range concepts {
		h.Terms[i] = visit(concept)
	}
	return h, cut
}
