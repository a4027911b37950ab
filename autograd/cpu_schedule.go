package autograd

import "slices"

// stage is a chain of calls that pass rows to one another, so that a tile can go through all of them alone.
// The stages of one phase are independent; a phase starts when the one before has ended.
type stage struct {
	calls []*call
	phase int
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

// schedule groups calls, which are in order, into stages.
func schedule(calls []*call) []*stage {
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
	var stages []*stage
	byRoot := map[int]*stage{}
	for i, k := range calls {
		s := byRoot[root(i)]
		if s == nil {
			s = &stage{phase: phase[i]}
			byRoot[root(i)], stages = s, append(stages, s)
		}
		s.calls = append(s.calls, k)
	}
	slices.SortStableFunc(stages, func(a, b *stage) int { return a.phase - b.phase })
	return stages
}

// findLinks returns, ordered by the later call, the links from each maker of a value to its readers,
// and from each reader of a variable to its update.
func findLinks(calls []*call) (links []link) {
	makers, readers := map[*Value]int{}, map[*Value][]link{}
	for i, k := range calls {
		for place, in := range k.in {
			if maker, ok := makers[in.value]; ok {
				links = append(links, link{maker, i, in.tiled && !calls[maker].byColumns})
			}
			if place >= k.written {
				readers[in.value] = append(readers[in.value], link{from: i, tiled: in.tiled})
				continue
			}
			for _, l := range readers[in.value] {
				links = append(links, link{l.from, i, l.tiled})
			}
		}
		for _, o := range k.out {
			makers[o] = i
		}
	}
	return links
}
