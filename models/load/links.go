package load

import (
	"fmt"
	"slices"

	"github.com/lncast/lncast/models/dataset"
)

// MaxPairs is the most rows or marked cells that one file of links may have.
const MaxPairs = 20_000_000

// links is what one file says, list or matrix, before any of its names is interpreted.
type links struct {
	name string
	// names has each side's spellings. A matrix has them in its own order, and numbers where it has none.
	names     [2][]string
	numbered  [2]bool
	pairs     [][2]int32 // places in names
	citations []citation
	species   string // if the file says, and the user did not choose

	isMatrix bool
	sure     bool // of which side is which
}

func (r *reader) readLinks(f *File, kinds [2]kind, shared []Filter) (*links, error) {
	t, err := r.table(f)
	if err != nil {
		return nil, err
	}
	if m := findMatrix(t); m != nil && f.Columns == nil && !m.isList(kinds) {
		return r.readLinkMatrix(m, f)
	}
	return r.readPairList(t, f, kinds, shared)
}

func (r *reader) readLinkMatrix(m *matrix, f *File) (*links, error) {
	if f.Where != nil {
		return nil, fmt.Errorf("%s: is a matrix, which has no column to filter by", m.Name)
	}
	l := &links{name: m.Name, isMatrix: true}
	err := r.readMatrix(m, f, true, func(row, column int, value float64) string {
		if value != 1 {
			return "is not 0 or 1"
		}
		if l.pairs = append(l.pairs, [2]int32{int32(row), int32(column)}); len(l.pairs) > MaxPairs {
			return fmt.Sprintf("is one pair more than the limit of %d", MaxPairs)
		}
		return ""
	})
	if err != nil {
		return nil, err
	}
	if l.pairs == nil {
		return nil, fmt.Errorf("%s: the matrix has no 1, so no pair is known", m.Name)
	}
	for side, names := range m.names {
		if l.names[side] = names; names == nil {
			l.names[side], l.numbered[side] = dataset.Numbered("", m.size[side]), true
		}
	}
	if f.Transpose {
		l.swap()
		l.sure = true
	}
	return l, nil
}

func (l *links) swap() {
	slices.Reverse(l.names[:])
	slices.Reverse(l.numbered[:])
	for i, pair := range l.pairs {
		l.pairs[i] = [2]int32{pair[1], pair[0]}
	}
}

func (l *links) checkSize() error {
	if max(len(l.names[0]), len(l.names[1])) > dataset.MaxNodes {
		return errTooManyNames(l.name)
	}
	if len(l.pairs) > MaxPairs {
		return fmt.Errorf("%s: has more pairs than the limit of %d", l.name, MaxPairs)
	}
	return nil
}

func errTooManyNames(file string) error {
	return fmt.Errorf("%s: has more names of one kind than the limit of %d", file, dataset.MaxNodes)
}

// keep drops the pairs of each name on a side that is not wanted, and then the names that have no pair.
// A matrix keeps its other side whole. It returns the names that were not wanted.
func (l *links) keep(side int, wanted func(name string) bool) (unwanted []string) {
	kept := &links{name: l.name, numbered: l.numbered, species: l.species, isMatrix: l.isMatrix, sure: l.sure}
	var places [2][]int32 // in kept, plus 1
	place := func(side int, old int32) int32 {
		if places[side][old] == 0 {
			kept.names[side] = append(kept.names[side], l.names[side][old])
			places[side][old] = int32(len(kept.names[side]))
		}
		return places[side][old] - 1
	}
	places[0], places[1] = make([]int32, len(l.names[0])), make([]int32, len(l.names[1]))
	for i, name := range l.names[side] {
		if wanted(name) {
			place(side, int32(i))
		} else {
			unwanted = append(unwanted, name)
		}
	}
	if l.isMatrix {
		for i := range l.names[1-side] {
			place(1-side, int32(i))
		}
	}
	citations := l.citations
	for i, pair := range l.pairs {
		stays := places[side][pair[side]] != 0
		for ; len(citations) > 0 && int(citations[0].pair) == i; citations = citations[1:] {
			if stays {
				kept.citations = append(kept.citations, citation{int32(len(kept.pairs)), citations[0].pubMed, citations[0].year})
			}
		}
		if stays {
			kept.pairs = append(kept.pairs, [2]int32{place(0, pair[0]), place(1, pair[1])})
		}
	}
	*l = *kept
	slices.Sort(unwanted)
	return unwanted
}

// uses returns how many pairs each name on a side has.
func (l *links) uses(side int) []int {
	uses := make([]int, len(l.names[side]))
	for _, pair := range l.pairs {
		uses[pair[side]]++
	}
	return uses
}

// startsWithStranger reports whether the first pair may be a header: its names hold no digit and occur once,
// in a list where names tend to recur.
func (l *links) startsWithStranger() bool {
	for side, names := range l.names {
		hasDigit := slices.ContainsFunc([]byte(names[0]), func(c byte) bool { return c >= '0' && c <= '9' })
		if hasDigit || l.uses(side)[0] > 1 {
			return false
		}
	}
	return len(l.pairs) >= 2*len(l.names[1]) && !lookLikeDiseases(l.names[1][:1])
}
