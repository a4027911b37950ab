package rank

import "github.com/lncast/lncast/models/dataset"

// standing says whether a pair would be news.
type standing uint8

const (
	unknown standing = iota
	implied
	known
)

type filter struct {
	data      *dataset.Dataset
	hierarchy *dataset.Hierarchy // nil if implied pairs stay in
	atTerm    map[int][]int      // each term's diseases
	broader   map[int32][]int    // for the diseases met so far, those at or above their term
	row       []standing
}

func newFilter(data *dataset.Dataset, keepImplied bool) *filter {
	f := &filter{data: data, row: make([]standing, data.Associations.Cols)}
	if data.Hierarchy != nil && !keepImplied {
		f.hierarchy, f.atTerm, f.broader = data.Hierarchy, map[int][]int{}, map[int32][]int{}
		for disease, term := range f.hierarchy.Terms {
			f.atTerm[term] = append(f.atTerm[term], disease)
		}
	}
	return f
}

// standings returns the standing of the lncRNA's pair with each disease, valid until the next call.
func (f *filter) standings(lncRNA int) []standing {
	clear(f.row)
	own := f.data.Associations.Row(lncRNA)
	for _, disease := range own {
		for _, broader := range f.impliedBy(disease) {
			f.row[broader] = implied
		}
	}
	for _, disease := range own {
		f.row[disease] = known
	}
	return f.row
}

func (f *filter) impliedBy(disease int32) []int {
	if f.hierarchy == nil || f.hierarchy.Terms[disease] < 0 {
		return nil
	}
	if _, met := f.broader[disease]; !met {
		term := f.hierarchy.Terms[disease]
		for _, above := range append(f.hierarchy.Ancestors(term), term) {
			f.broader[disease] = append(f.broader[disease], f.atTerm[above]...)
		}
	}
	return f.broader[disease]
}
