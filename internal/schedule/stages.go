// Package schedule is what the backends share of planning: which calls can be chained row by row,
// in what order the chains run, and which values can use the same memory.
package schedule

import "slices"

// Call is what a kernel reads and makes. V names a value.
type Call[V comparable] struct {
	In  []Input[V]
	Out []V
	// Written is how many inputs, from the first, it changes.
	Written int
	// ByColumns says that it does not make its outputs row by row.
	ByColumns bool
}

// Input is a value that a call reads: the rows that it is making if Tiled, and otherwise all of it.
type Input[V comparable] struct {
	Value V
	Tiled bool
}

// Stage is a chain of calls that pass rows to one another, so that a tile of rows can go through all of them alone.
// The stages of one phase are independent; a phase starts when the one before has ended.
type Stage struct {
	Calls []int
	Phase int
}

// link says that call to must follow call from: row by row if tiled, and otherwise as a whole.
type link struct {
	from, to int
	tiled    bool
}

// gap is the least number of phases between the two calls.
func (l link) gap() int {
	if l.tiled {
		return 0
	}
	return 1
}

// Stages groups calls, which are in order, into stages.
func Stages[V comparable](calls []Call[V]) []*Stage {
	links := findLinks(calls)
	phase := make([]int, len(calls))
	for _, l := range links {
		phase[l.to] = max(phase[l.to], phase[l.from]+l.gap())
	}
	// A call waits if it can then hand its rows straight on: a weight's gradient, for one, waits for the update.
	for from := range slices.Backward(calls) {
		latest, handsOn := -1, false
		for _, l := range links {
			if limit := phase[l.to] - l.gap(); l.from == from && (latest < 0 || limit < latest) {
				latest, handsOn = limit, l.tiled
			} else if l.from == from && limit == latest {
				handsOn = handsOn || l.tiled
			}
		}
		if handsOn {
			phase[from] = latest
		}
	}

	group := make([]int, len(calls))
	for i := range group {
		group[i] = i
	}
	root := func(i int) int {
		for group[i] != i {
			i = group[i]
		}
		return i
	}
	for _, l := range links {
		if phase[l.from] == phase[l.to] {
			group[root(l.to)] = root(l.from)
		}
	}
	var stages []*Stage
	byRoot := map[int]*Stage{}
	for i := range calls {
		s := byRoot[root(i)]
		if s == nil {
			s = &Stage{Phase: phase[i]}
			byRoot[root(i)], stages = s, append(stages, s)
		}
		s.Calls = append(s.Calls, i)
	}
	slices.SortStableFunc(stages, func(a, b *Stage) int { return a.Phase - b.Phase })
	return stages
}

// findLinks returns, ordered by the later call, the links from each maker of a value to its readers,
// and from each reader of a variable to its update.
func findLinks[V comparable](calls []Call[V]) (links []link) {
	makers, readers := map[V]int{}, map[V][]link{}
	for i, k := range calls {
		for place, in := range k.In {
			if maker, ok := makers[in.Value]; ok {
				links = append(links, link{maker, i, in.Tiled && !calls[maker].ByColumns})
			}
			if place >= k.Written {
				readers[in.Value] = append(readers[in.Value], link{from: i, tiled: in.Tiled})
				continue
			}
			for _, l := range readers[in.Value] {
				links = append(links, link{l.from, i, l.tiled})
			}
		}
		for _, o := range k.Out {
			makers[o] = i
		}
	}
	return links
}
