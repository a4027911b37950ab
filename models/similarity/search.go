package similarity

import (
	"cmp"
	"context"
	"slices"

	"github.com/lncast/lncast/internal/topk"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/tensor"
)

// lncRNAGraph returns exactly Mean(GIP, Functional).Graph, or GIP.Graph if semantic is nil, without looking at
// most pairs. lncRNAs with the same diseases are searched once. Candidates come from each disease's list of
// lncRNAs, and a list is left as soon as an upper bound shows that the rest of it cannot enter the top k.
func lncRNAGraph(ctx context.Context, pool *kernels.Pool, associations *tensor.CSR, semantic *tensor.Dense, k int) (*tensor.CSR, error) {
	index := newProfileIndex(associations, semantic)
	nearest := make([][]int32, associations.Rows)
	err := eachRow(ctx, pool, len(index.members), func() func(int) {
		s := &search{
			profileIndex: index, top: topk.New(k),
			seen: slices.Repeat([]int32{-1}, len(index.members)), diseases: make([]diseaseView, associations.Cols),
		}
		return func(profile int) {
			nodes := s.nearestTo(profile)
			for _, lncRNA := range index.members[profile] {
				nearest[lncRNA] = nodes
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return withDiagonal(nearest), nil
}

// profileIndex holds the distinct rows of the association matrix, in order of rising degree.
type profileIndex struct {
	profiles, holders    *tensor.CSR // profiles x diseases, and its transpose
	members              [][]int     // each profile's lncRNAs, in rising order
	kernel               []float64
	semantic, transposed *tensor.Dense // a supplied matrix need not be symmetric
	nearestOther         []float32     // each disease's largest similarity to or from another
	largest              float32       // of all semantic similarities
}

func newProfileIndex(associations *tensor.CSR, semantic *tensor.Dense) *profileIndex {
	lncRNAs := make([]int, associations.Rows)
	for i := range lncRNAs {
		lncRNAs[i] = i
	}
	byProfile := func(a, b int) int {
		if longer := associations.Degree(a) - associations.Degree(b); longer != 0 {
			return longer
		}
		return slices.Compare(associations.Row(a), associations.Row(b))
	}
	slices.SortFunc(lncRNAs, func(a, b int) int { return cmp.Or(byProfile(a, b), a-b) })

	x := &profileIndex{kernel: gaussianByDistance(associations), semantic: semantic}
	entries := make([]tensor.Entry, 0, associations.Count())
	for i, lncRNA := range lncRNAs {
		if i == 0 || byProfile(lncRNAs[i-1], lncRNA) != 0 {
			for _, disease := range associations.Row(lncRNA) {
				entries = append(entries, tensor.Entry{Row: len(x.members), Col: int(disease), Value: 1})
			}
			x.members = append(x.members, nil)
		}
		x.members[len(x.members)-1] = append(x.members[len(x.members)-1], lncRNA)
	}
	x.profiles = tensor.NewCSR(len(x.members), associations.Cols, entries)
	x.holders = x.profiles.Transpose()

	x.nearestOther = make([]float32, associations.Cols)
	if semantic != nil {
		x.transposed = tensor.NewDense(semantic.Cols, semantic.Rows)
		for d := range semantic.Rows {
			for e, value := range semantic.Row(d) {
				x.transposed.Set(e, d, value)
				x.largest = max(x.largest, value)
				if d != e {
					x.nearestOther[d], x.nearestOther[e] = max(x.nearestOther[d], value), max(x.nearestOther[e], value)
				}
			}
		}
	}
	return x
}

// search finds the neighbours of one profile after another. It ranks by the sum of the two similarities,
// which orders as their mean does.
type search struct {
	*profileIndex
	top      *topk.Set
	query    int32
	own      []int32       // the query's diseases
	seen     []int32       // for each profile, the last query that considered it
	diseases []diseaseView // each disease, as it stands to the query
	byRarity []int32
}

type diseaseView struct {
	toOwn   float32 // its largest similarity to one of the query's diseases
	fromOwn float32 // the largest similarity of one of those to it
	total   float32 // the sum of the latter similarities
	shared  int32   // 1 if it is one of them
}

func (s *search) nearestTo(profile int) []int32 {
	s.query, s.own = int32(profile), s.profiles.Row(profile)
	s.viewDiseases()
	s.searchOverlapping()
	if s.semantic != nil && len(s.own) > 0 {
		s.searchRelated()
	}
	// What is left to find has no functional similarity, and is the nearer the fewer diseases it has.
	for p := 0; p < s.profiles.Rows && s.mayEnter(s.kernel[len(s.own)+s.profiles.Degree(p)]); p++ {
		s.consider(int32(p))
	}
	return drainNodes(s.top)
}

func (s *search) viewDiseases() {
	clear(s.diseases)
	for _, d := range s.own {
		s.diseases[d].shared = 1
		if s.semantic == nil {
			continue
		}
		from, to := s.semantic.Row(int(d)), s.transposed.Row(int(d))
		for e := range s.diseases {
			view := &s.diseases[e]
			view.toOwn, view.fromOwn = max(view.toOwn, to[e]), max(view.fromOwn, from[e])
			view.total += max(from[e], 0)
		}
	}
}

// searchOverlapping looks at the profiles that share a disease with the query. One that first turns up in a
// later list lacks the diseases of the earlier lists, so the long lists come last, where the bound is tightest.
func (s *search) searchOverlapping() {
	s.byRarity = append(s.byRarity[:0], s.own...)
	slices.SortFunc(s.byRarity, func(a, b int32) int { return s.holders.Degree(int(a)) - s.holders.Degree(int(b)) })
	var unshared float32 // bounds the best match of a disease that only one of the two has
	for _, d := range s.own {
		unshared = max(unshared, s.nearestOther[d])
	}
	for passed, d := range s.byRarity {
		left := len(s.own) - passed
		for _, p := range s.holders.Row(int(d)) {
			degree := s.profiles.Degree(int(p))
			both, distance := len(s.own)+degree, len(s.own)+degree-2*min(degree, left)
			functional := (float64(both-distance)*float64(s.largest) + float64(distance)*float64(unshared)) / float64(both)
			if s.mayEnter(s.kernel[distance] + functional) {
				s.consider(p)
			} else if degree >= left {
				break // from here on the bound only falls
			}
		}
	}
}

// searchRelated looks at the profiles that share no disease with the query. Their functional similarity is at
// most that of their closest disease, in whose list they are therefore found.
func (s *search) searchRelated() {
	for d, view := range s.diseases {
		closeness := float64(max(view.toOwn, view.fromOwn))
		if view.shared == 1 || closeness == 0 || !s.mayEnter(closeness+s.kernel[len(s.own)+1]) {
			continue
		}
		for _, p := range s.holders.Row(d) {
			if !s.mayEnter(closeness + s.kernel[len(s.own)+s.profiles.Degree(int(p))]) {
				break
			}
			s.consider(p)
		}
	}
}

// mayEnter reports whether a similarity with this upper bound could enter the top k. The slack covers rounding.
func (s *search) mayEnter(bound float64) bool {
	const slack = 1 + 1e-3
	return bound*slack >= s.top.Floor()
}

// consider offers a profile's lncRNAs to the top k.
func (s *search) consider(profile int32) {
	if s.seen[profile] == s.query {
		return
	}
	s.seen[profile] = s.query
	other := s.profiles.Row(int(profile))
	var toOwn float64
	var fromOwn, total float32
	shared := 0
	for _, d := range other {
		view := s.diseases[d]
		toOwn += float64(view.toOwn)
		fromOwn, total, shared = max(fromOwn, view.fromOwn), total+view.total, shared+int(view.shared)
	}
	both := len(s.own) + len(other)
	value := s.kernel[both-2*shared]
	if s.semantic != nil && both > 0 {
		// Half of the functional similarity is at hand. The other half costs a product of degrees: bound it first.
		if !s.mayEnter(value + (toOwn+float64(min(total, float32(len(s.own))*fromOwn)))/float64(both)) {
			return
		}
		value += (bestMatches(s.semantic, s.own, other) + toOwn) / float64(both)
	}
	for _, lncRNA := range s.members[profile] {
		if !s.top.Offer(value, lncRNA) {
			break
		}
	}
}
