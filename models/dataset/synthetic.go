package dataset

import (
	"fmt"
	"math/rand/v2"
	"strconv"

	"github.com/lncast/lncast/tensor"
)

// Sample returns synthetic data of the size that ResGCN-A was published on.
func Sample() *Dataset { return Synthetic(228, 403, 2588, 1) }

// Synthetic invents a dataset with exactly the given counts. The nodes fall into groups that hold most of the
// pairs, and a few nodes of each group hold most of its share. Given pairs enough, every node has one.
// It panics if the pairs do not fit.
func Synthetic(lncRNAs, diseases, pairs int, seed uint64) *Dataset {
	if lncRNAs < 1 || diseases < 1 || pairs < 0 || pairs > lncRNAs*diseases {
		panic(fmt.Sprintf("dataset: %d pairs among %d lncRNAs and %d diseases", pairs, lncRNAs, diseases))
	}
	const (
		withinGroup = 0.85 // the share of draws that stay in one group
		patience    = 8    // draws that hit a known pair before the next are uniform, so that dense sets fill up
	)
	random := rand.New(rand.NewPCG(seed, 0))
	groups := min(8, lncRNAs, diseases)
	// A node's group is its rank modulo groups, and low ranks are popular.
	draw := func(nodes, group int) int {
		members, u := (nodes-group+groups-1)/groups, random.Float64()
		return group + groups*int(u*u*u*float64(members))
	}
	partnerGroup := func(group int) int {
		if random.Float64() < withinGroup {
			return group
		}
		return random.IntN(groups)
	}

	// Ranks are hidden from a model by shuffling them against the names.
	rowOf, columnOf := random.Perm(lncRNAs), random.Perm(diseases)
	entries, known := make([]tensor.Entry, 0, pairs), make(map[int]bool, pairs)
	add := func(lncRNA, disease int) bool {
		if len(entries) == pairs || known[lncRNA*diseases+disease] {
			return false
		}
		known[lncRNA*diseases+disease] = true
		entries = append(entries, tensor.Entry{Row: rowOf[lncRNA], Col: columnOf[disease], Value: 1})
		return true
	}
	for lncRNA := range lncRNAs {
		add(lncRNA, draw(diseases, partnerGroup(lncRNA%groups)))
	}
	for disease := range diseases {
		add(draw(lncRNAs, partnerGroup(disease%groups)), disease)
	}
	for len(entries) < pairs {
		for misses, added := 0, false; !added; misses++ {
			if group := random.IntN(groups); misses < patience {
				added = add(draw(lncRNAs, group), draw(diseases, partnerGroup(group)))
			} else {
				added = add(random.IntN(lncRNAs), random.IntN(diseases))
			}
		}
	}
	return &Dataset{
		LncRNAs:      Numbered("synthetic-lncRNA-", lncRNAs),
		Diseases:     Numbered("synthetic-disease-", diseases),
		Associations: tensor.NewCSR(lncRNAs, diseases, entries),
	}
}

// Numbered returns names from 1 to count, padded with zeros so that their order as text is that of the numbers.
func Numbered(prefix string, count int) []string {
	names, digits := make([]string, count), len(strconv.Itoa(count))
	for i := range names {
		names[i] = fmt.Sprintf("%s%0*d", prefix, digits, i+1)
	}
	return names
}
