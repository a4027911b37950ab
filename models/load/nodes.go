package load

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load/internal/vocabulary"
)

// naming says which names of one kind mean the same.
type naming struct {
	kind      kind
	thesaurus *vocabulary.Thesaurus // or nil
	root      map[string]string     // from the user's maps
	// rootConcept has the concept of a group whose root the thesaurus does not know, but another member.
	rootConcept map[string]int
	merge       bool
}

func newNaming(k kind, thesaurus *vocabulary.Thesaurus, root map[string]string, merge bool) *naming {
	n := &naming{k, thesaurus, root, map[string]int{}, merge}
	for member, root := range root {
		if concept, found := thesaurus.Find(member); found {
			if other, taken := n.rootConcept[root]; taken && other != concept {
				concept = none
			}
			n.rootConcept[root] = concept
		}
	}
	return n
}

// resolve returns the term or gene that a name means, or none, and a key that all names of that meaning share.
func (n *naming) resolve(name string) (concept int, meaning string) {
	name = dataset.Fold(name)
	if root, mapped := n.root[name]; mapped {
		name = root
	}
	concept, found := n.thesaurus.Find(name)
	if !found {
		concept, found = n.rootConcept[name]
	}
	if found && concept != none {
		return concept, "\n" + strconv.Itoa(concept) // no folded name has a line break
	}
	switch n.kind {
	case miRNA: // a mature miRNA is named after its precursor and the arm
		name = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(name, "*"), "-3p"), "-5p")
	case disease:
		name = strings.TrimSuffix(name, ".")
	case lncRNA: // a full stop may be what is left of a version, as in AC000001.2
	}
	return none, name
}

func (n *naming) meaning(name string) string {
	_, meaning := n.resolve(name)
	return meaning
}

// nodes are the lncRNAs, diseases or miRNAs of a dataset.
type nodes struct {
	*naming
	names      []string
	bySpelling map[string]int
	// byName and byMeaning are built when first needed. A meaning that several nodes keep leads to none.
	byName, byMeaning map[string]int
}

// column is one side of a file.
type column struct {
	*links
	side int
}

func (n *naming) newNodes(columns []column) *nodes {
	uses := map[string]int{}
	for _, c := range columns {
		for i, pairs := range c.uses(c.side) {
			uses[c.names[c.side][i]] += pairs
		}
	}
	identity := dataset.Fold
	if n.merge {
		identity = n.meaning
	}
	result := &nodes{naming: n}
	result.names, result.bySpelling = dataset.Nodes(uses, identity)
	return result
}

// find returns the node of any name, or none.
func (n *nodes) find(name string) int {
	if node, known := n.bySpelling[name]; known {
		return node
	}
	if n.byName == nil {
		n.byName, n.byMeaning = map[string]int{}, map[string]int{}
		for node, name := range n.names {
			n.byName[dataset.Fold(name)] = node
			meaning := n.meaning(name)
			if _, taken := n.byMeaning[meaning]; taken {
				node = none
			}
			n.byMeaning[meaning] = node
		}
	}
	if node, known := n.byName[dataset.Fold(name)]; known {
		return node
	}
	if node, known := n.byMeaning[n.meaning(name)]; known {
		return node
	}
	return none
}

func (n *nodes) has(name string) bool { return n.find(name) != none }

func (n *nodes) findAll(names []string) []int {
	found := make([]int, len(names))
	for i, name := range names {
		found[i] = n.find(name)
	}
	return found
}

// concepts returns each node's term or gene, or none.
func (n *nodes) concepts() []int {
	concepts := make([]int, len(n.names))
	for node, name := range n.names {
		concepts[node], _ = n.resolve(name)
	}
	return concepts
}

// aliases returns the folded names, other than the one that is shown, by which a query may ask for a node.
func (n *nodes) aliases() map[string]int {
	if n.thesaurus == nil && len(n.root) == 0 {
		return nil
	}
	candidates := slices.AppendSeq(slices.Collect(maps.Keys(n.bySpelling)), maps.Keys(n.root))
	for _, concept := range n.concepts() {
		if concept != none {
			candidates = append(candidates, n.thesaurus.Concepts[concept].Labels...)
		}
	}
	aliases := map[string]int{}
	for _, name := range candidates {
		if node, alias := n.find(name), dataset.Fold(name); node != none && alias != "" && alias != dataset.Fold(n.names[node]) {
			aliases[alias] = node
		}
	}
	return aliases
}

// reportFullStops points out the nodes that only a full stop at the end keeps apart from another.
func (n *nodes) reportFullStops(r *Report) {
	var found []string
	for _, name := range n.names {
		if bare, cut := strings.CutSuffix(name, "."); cut && n.has(bare) && n.find(bare) != n.find(name) {
			found = append(found, name)
		}
	}
	if found != nil {
		r.add(important, Duplicates, found, "only a full stop tells these %ss from others; correct them, or join them with --aliases", n.kind)
	}
}

// reportLists points out the nodes that may be several names in one cell.
func (n *nodes) reportLists(r *Report) {
	found := slices.DeleteFunc(slices.Clone(n.names), func(name string) bool { return !strings.Contains(name, ";") })
	if len(found) > 0 {
		r.add(important, Read, found, "each of these counts as one %s; if it lists several, give each a row of its own", n.kind)
	}
}

// reportMerged says which spellings, and which different names, became one node.
func (n *nodes) reportMerged(r *Report) {
	if len(n.bySpelling) == len(n.names) {
		return
	}
	spellings := map[string][]string{}
	for spelling := range n.bySpelling {
		spellings[dataset.Fold(spelling)] = append(spellings[dataset.Fold(spelling)], spelling)
	}
	if found := groups(spellings, " = "); found != nil {
		r.add(detail, Merged, found, "%s had several spellings", count(len(found), string(n.kind)))
	}
	names := map[int][]string{}
	for _, alike := range spellings {
		node := n.bySpelling[alike[0]]
		names[node] = append(names[node], dataset.Tidy(slices.Min(alike)))
	}
	if found := groups(names, " = "); found != nil {
		r.add(detail, Merged, found, "%s had several names", count(len(found), string(n.kind)))
	}
}
