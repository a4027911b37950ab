package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lncast/lncast/tensor"
)

// MaxNodes is the most lncRNAs, diseases or miRNAs that a dataset may have, of each kind.
const MaxNodes = 500_000

// Validate reports the first way in which a dataset built by hand, or read back from a file, is unfit for a model.
func (d *Dataset) Validate() error {
	lncRNAs, diseases, miRNAs := len(d.LncRNAs), len(d.Diseases), len(d.MiRNAs)
	if most := max(lncRNAs, diseases, miRNAs); most > MaxNodes {
		return fmt.Errorf("the data has %d nodes of one kind; the limit is %d", most, MaxNodes)
	}
	if d.Associations == nil || d.Associations.Count() == 0 {
		return errors.New("the data has no known lncRNA-disease pair")
	}
	return cmp.Or(
		checkLinks("Associations", d.Associations, lncRNAs, diseases),
		checkLinks("LncRNAMiRNA", d.LncRNAMiRNA, lncRNAs, miRNAs),
		checkLinks("MiRNADisease", d.MiRNADisease, miRNAs, diseases),
		checkSimilarity(d.DiseaseSimilarity, diseases),
		checkHierarchy(d.Hierarchy, diseases),
		checkLength("Sequences", d.Sequences, lncRNAs),
		checkEvidence("Evidence", d.Evidence, d.Associations),
		checkEvidence("LncRNAMiRNAEvidence", d.LncRNAMiRNAEvidence, d.LncRNAMiRNA),
		checkEvidence("MiRNADiseaseEvidence", d.MiRNADiseaseEvidence, d.MiRNADisease),
		checkLength("DiseaseTitles", d.DiseaseTitles, diseases),
		checkAliases(d.LncRNAAliases, lncRNAs),
		checkAliases(d.DiseaseAliases, diseases),
	)
}

func checkEvidence(field string, evidence []Evidence, links *tensor.CSR) error {
	if links == nil && evidence != nil {
		return fmt.Errorf("%s is given without its links", field)
	} else if links == nil {
		return nil
	}
	return checkLength(field, evidence, links.Count())
}

func checkLength[T any](field string, list []T, want int) error {
	if list != nil && len(list) != want {
		return fmt.Errorf("%s has %d elements, not %d", field, len(list), want)
	}
	return nil
}

func checkLinks(field string, m *tensor.CSR, rows, cols int) error {
	if m == nil {
		return nil
	}
	if m.Rows != rows || m.Cols != cols {
		return fmt.Errorf("%s is %d x %d, but the names call for %d x %d", field, m.Rows, m.Cols, rows, cols)
	}
	if len(m.Offsets) != rows+1 || m.Offsets[0] != 0 || !slices.IsSorted(m.Offsets) ||
		int(m.Offsets[rows]) != len(m.Columns) || len(m.Values) != len(m.Columns) {
		return fmt.Errorf("%s has offsets that do not fit its columns and values", field)
	}
	previous := tensor.Entry{Row: -1}
	for e := range m.Entries() {
		if e.Col < 0 || e.Col >= cols || e.Row == previous.Row && e.Col <= previous.Col {
			return fmt.Errorf("%s has column %d out of place in row %d", field, e.Col, e.Row)
		}
		if e.Value != 1 {
			return fmt.Errorf("%s has %v at (%d, %d), where a link is 1", field, e.Value, e.Row, e.Col)
		}
		previous = e
	}
	return nil
}

func checkSimilarity(m *tensor.Dense, diseases int) error {
	if m == nil {
		return nil
	}
	if m.Rows != diseases || m.Cols != diseases || len(m.Data) != diseases*diseases {
		return fmt.Errorf("DiseaseSimilarity is %d x %d, but there are %d diseases", m.Rows, m.Cols, diseases)
	}
	for i, value := range m.Data {
		if math.IsNaN(float64(value)) || math.IsInf(float64(value), 0) {
			return fmt.Errorf("DiseaseSimilarity has %v at (%d, %d)", value, i/diseases, i%diseases)
		}
	}
	return nil
}

func checkAliases(aliases map[string]int, nodes int) error {
	for alias, node := range aliases {
		if node < 0 || node >= nodes {
			return fmt.Errorf("alias %q leads to node %d of %d", alias, node, nodes)
		}
	}
	return nil
}

func checkHierarchy(h *Hierarchy, diseases int) error {
	if h == nil {
		return nil
	}
	if len(h.Terms) != diseases {
		return fmt.Errorf("the hierarchy places %d diseases, not %d", len(h.Terms), diseases)
	}
	missing := func(term int) bool { return term < 0 || term >= len(h.Parents) }
	if slices.ContainsFunc(h.Terms, func(term int) bool { return term != -1 && missing(term) }) ||
		slices.ContainsFunc(slices.Concat(h.Parents...), missing) {
		return fmt.Errorf("the hierarchy refers to a term beyond its %d", len(h.Parents))
	}
	if term, found := h.cycle(); found {
		return fmt.Errorf("the hierarchy has a cycle through term %d", term)
	}
	return nil
}

// cycle finds a term that is its own ancestor, which a valid hierarchy does not have.
func (h *Hierarchy) cycle() (term int, found bool) {
	const open, closed = 1, 2
	state, nextParent := make([]uint8, len(h.Parents)), make([]int, len(h.Parents))
	var path []int
	for start := range h.Parents {
		for path = append(path, start); len(path) > 0; {
			term = path[len(path)-1]
			if nextParent[term] == len(h.Parents[term]) {
				state[term], path = closed, path[:len(path)-1]
				continue
			}
			parent := h.Parents[term][nextParent[term]]
			state[term] = open
			nextParent[term]++
			if state[parent] == open {
				return parent, true
			}
			path = append(path, parent)
		}
	}
	return 0, false
}
