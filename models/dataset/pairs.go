package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/lncast/lncast/tensor"
)

// FromPairs builds a dataset from (lncRNA, disease) names. Names that fold alike are one node, shown in its
// commonest spelling, and a repeated pair counts once.
func FromPairs(pairs [][2]string) (*Dataset, error) {
	uses := [2]map[string]int{{}, {}}
	for i, pair := range pairs {
		for side, name := range pair {
			if Tidy(name) == "" {
				return nil, fmt.Errorf("pair %d of %d has an empty name: %q", i+1, len(pairs), pair)
			}
			uses[side][name]++
		}
	}
	lncRNAs, row := Nodes(uses[0], Fold)
	diseases, column := Nodes(uses[1], Fold)
	entries := make([]tensor.Entry, len(pairs))
	for i, pair := range pairs {
		entries[i] = tensor.Entry{Row: row[pair[0]], Col: column[pair[1]], Value: 1}
	}
	d := &Dataset{LncRNAs: lncRNAs, Diseases: diseases, Associations: tensor.NewCSR(len(lncRNAs), len(diseases), entries)}
	if err := d.Validate(); err != nil {
		return nil, err
	}
	return d, nil
}

// Nodes makes one node of all the spellings that have the same identity; uses says how often each occurs.
// It returns the nodes' names in a Dataset's order, and each spelling's node. A node is shown in the commonest
// spelling of its commonest name.
func Nodes(uses map[string]int, identity func(spelling string) string) (names []string, nodeOf map[string]int) {
	type node struct {
		spellings    []string
		name, folded string
	}
	byIdentity := make(map[string]*node, len(uses))
	for spelling := range uses {
		id := identity(spelling)
		if byIdentity[id] == nil {
			byIdentity[id] = &node{}
		}
		byIdentity[id].spellings = append(byIdentity[id].spellings, spelling)
	}
	for _, n := range byIdentity {
		n.name = commonest(n.spellings, uses)
		n.folded = Fold(n.name)
	}
	nodeOf = make(map[string]int, len(uses))
	byName := func(a, b *node) int { return cmp.Compare(a.folded, b.folded) }
	for i, n := range slices.SortedFunc(maps.Values(byIdentity), byName) {
		names = append(names, n.name)
		for _, spelling := range n.spellings {
			nodeOf[spelling] = i
		}
	}
	return names, nodeOf
}

// commonest breaks ties by the names themselves, so that the order of rows has no say.
func commonest(spellings []string, uses map[string]int) string {
	if len(spellings) == 1 {
		return Tidy(spellings[0])
	}
	folded, tidy := map[string]int{}, map[string]int{}
	for _, s := range spellings {
		folded[Fold(s)] += uses[s]
		tidy[Tidy(s)] += uses[s]
	}
	return slices.MinFunc(slices.Collect(maps.Keys(tidy)), func(a, b string) int {
		foldedA, foldedB := Fold(a), Fold(b)
		return cmp.Or(folded[foldedB]-folded[foldedA], cmp.Compare(foldedA, foldedB), tidy[b]-tidy[a], cmp.Compare(a, b))
	})
}
