package evaluate

import (
	"slices"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/tensor"
)

// Split divides the known pairs into parts of the same shape. Every other pair is unknown.
type Split struct {
	Train, HeldOut *tensor.CSR
	// Ignored, if set, has the known pairs that are neither trained on nor ranked.
	Ignored *tensor.CSR
	// LncRNAs and Diseases, in rising order, narrow the ranking to the pairs between them. Nil means all.
	LncRNAs, Diseases []int
}

// Fold returns split number index of a repeated cross-validation. Each run of the given number of folds
// shuffles the pairs anew and holds each of them out once.
func Fold(known *tensor.CSR, folds, index int, seed uint64) Split {
	places := stream(seed, shuffleStream, index/folds).Perm(known.Count())
	return divide(known, func(number int, _ tensor.Entry) part {
		if places[number]%folds == index%folds {
			return heldOut
		}
		return train
	})
}

// unseenFold is Fold for nodes. It deals out those listed for each side, and leaves a side alone whose list is nil.
// Training has no pair of the fold's nodes, and only their pairs are ranked, so being empty tells none from another.
func unseenFold(known *tensor.CSR, nodes [2][]int, folds, index int, seed uint64) Split {
	var unseen [2][]int
	random, sides := stream(seed, nodeStream, index/folds), 0
	for side, all := range nodes {
		for i, place := range random.Perm(len(all)) {
			if place%folds == index%folds {
				unseen[side] = append(unseen[side], all[i])
			}
		}
		if all != nil {
			sides++
		}
	}
	split := divide(known, func(_ int, pair tensor.Entry) part {
		ends := 0
		for side, node := range [2]int{pair.Row, pair.Col} {
			if _, found := slices.BinarySearch(unseen[side], node); found {
				ends++
			}
		}
		switch ends {
		case 0:
			return train
		case sides:
			return heldOut
		}
		return ignored
	})
	split.LncRNAs, split.Diseases = unseen[0], unseen[1]
	return split
}

type part int

const (
	train part = iota
	heldOut
	ignored
	parts
)

// divide asks for the part of each pair, given with its number in the order of known.Entries.
func divide(known *tensor.CSR, partOf func(number int, pair tensor.Entry) part) Split {
	var entries [parts][]tensor.Entry
	number := 0
	for pair := range known.Entries() {
		p := partOf(number, pair)
		entries[p], number = append(entries[p], pair), number+1
	}
	matrix := func(p part) *tensor.CSR { return tensor.NewCSR(known.Rows, known.Cols, entries[p]) }
	split := Split{Train: matrix(train), HeldOut: matrix(heldOut)}
	if entries[ignored] != nil {
		split.Ignored = matrix(ignored)
	}
	return split
}

// Ranked returns the lncRNAs and the diseases whose pairs are ranked.
func (s Split) Ranked() (lncRNAs, diseases []int) {
	return models.OrAll(s.LncRNAs, s.Train.Rows), models.OrAll(s.Diseases, s.Train.Cols)
}

// within returns the split as it is among the listed nodes, which are numbered anew.
func (s Split) within(lncRNAs, diseases []int) Split {
	renumber := func(ranked, kept []int) (places []int) {
		for _, node := range ranked {
			if place, found := slices.BinarySearch(kept, node); found {
				places = append(places, place)
			}
		}
		return places
	}
	w := Split{
		Train: s.Train.Select(lncRNAs, diseases), HeldOut: s.HeldOut.Select(lncRNAs, diseases),
		LncRNAs: renumber(s.LncRNAs, lncRNAs), Diseases: renumber(s.Diseases, diseases),
	}
	if s.Ignored != nil {
		w.Ignored = s.Ignored.Select(lncRNAs, diseases)
	}
	return w
}

// linked returns the rows that have a pair.
func linked(pairs *tensor.CSR) []int {
	return slices.DeleteFunc(models.OrAll(nil, pairs.Rows), func(row int) bool { return pairs.Degree(row) == 0 })
}
