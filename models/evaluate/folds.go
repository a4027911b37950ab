package evaluate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

// Folds are the splits of one dataset, repeat after repeat.
type Folds struct {
	// Data is what the splits divide. It lacks the nodes that no split ranks or trains on.
	Data               *dataset.Dataset
	PerRepeat, Repeats int
	// Notes say what was left out.
	Notes []string
	// Labels, if set, has the number of each split's repeat and fold, as an outside source gave them.
	Labels [][2]int

	split func(index int) Split
}

// Len returns the number of splits.
func (f *Folds) Len() int { return f.PerRepeat * f.Repeats }

// Split returns one of the splits.
func (f *Folds) Split(index int) Split { return f.split(index) }

// Label returns the numbers by which users know a split.
func (f *Folds) Label(index int) (repeat, fold int) {
	if f.Labels != nil {
		return f.Labels[index][0], f.Labels[index][1]
	}
	return index/f.PerRepeat + 1, index%f.PerRepeat + 1
}

func (f *Folds) name(index int) string {
	repeat, fold := f.Label(index)
	if f.Repeats > 1 {
		return fmt.Sprintf("repeat %d, fold %d", repeat, fold)
	}
	return fmt.Sprint("fold ", fold)
}

// Cut makes the plan's folds, which depend on the data and the seed alone.
func (p Plan) Cut(data *dataset.Dataset, seed uint64) (*Folds, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	known := data.Associations
	switch {
	case known.Count() == known.Rows*known.Cols:
		return nil, errNoUnknownPair
	case p.Split.Year() > 0:
		return p.cutByYear(data)
	case p.Split != "" && p.Split != ByPairs:
		return p.cutNodes(data, seed)
	case known.Count() < p.Folds:
		return nil, fmt.Errorf("%d known pairs are too few for %d folds", known.Count(), p.Folds)
	}
	return &Folds{Data: data, PerRepeat: p.Folds, Repeats: p.Repeats, split: func(index int) Split { return Fold(known, p.Folds, index, seed) }}, nil
}

func (p Plan) cutNodes(data *dataset.Dataset, seed uint64) (*Folds, error) {
	f := &Folds{PerRepeat: p.Folds, Repeats: p.Repeats}
	var kept, dealt [2][]int
	for side, pairs := range [2]*tensor.CSR{data.Associations, data.Associations.Transpose()} {
		if kept[side] = models.OrAll(nil, pairs.Rows); p.Split == [2]Scheme{ByDisease, ByLncRNA}[side] {
			continue
		}
		kept[side] = linked(pairs)
		count, kind := len(kept[side]), [2]string{"lncRNAs", "diseases"}[side]
		if dealt[side] = models.OrAll(nil, count); count < p.Folds {
			return nil, fmt.Errorf("%d %s with a known pair are too few for %d folds", count, kind, p.Folds)
		}
		if count < pairs.Rows {
			f.Notes = append(f.Notes, fmt.Sprintf("left out for having no pair to hold out: %d of the %d %s", pairs.Rows-count, pairs.Rows, kind))
		}
	}
	f.Data = data.Subset(kept[0], kept[1])
	f.split = func(index int) Split { return unseenFold(f.Data.Associations, dealt, p.Folds, index, seed) }
	if p.Split == ByBoth {
		if err := f.check(); err != nil {
			return nil, fmt.Errorf("%w; use fewer folds", err)
		}
	}
	return f, nil
}

func (p Plan) cutByYear(data *dataset.Dataset) (*Folds, error) {
	last := p.Split.Year()
	if !slices.ContainsFunc(data.Evidence, func(e dataset.Evidence) bool { return e.Year > 0 }) {
		return nil, errors.New("a split by year needs an association file with a column of years, and no pair is dated")
	}
	split := divide(data.Associations, func(number int, _ tensor.Entry) part {
		switch year := data.Evidence[number].Year; {
		case year == 0:
			return ignored
		case year > last:
			return heldOut
		}
		return train
	})
	early, later := split.Train.Count(), split.HeldOut.Count()
	split.LncRNAs, split.Diseases = linked(split.Train), linked(split.Train.Transpose())
	ranked := split.HeldOut.Select(split.LncRNAs, split.Diseases).Count()
	if ranked == 0 {
		return nil, fmt.Errorf("%d pairs are dated up to %d and %d later, and none of the later ones is between names known by then", early, last, later)
	}
	f, err := Given(data, 1, []Split{split}, nil)
	if err != nil {
		return nil, err
	}
	only := f.Split(0)
	f.Repeats, f.split = p.Repeats, func(int) Split { return only }
	f.Notes = []string{fmt.Sprintf("training has the %d pairs up to %d, among %d lncRNAs and %d diseases; %d later pairs between those are held out; "+
		"left out are %d later pairs with a new name and %d undated pairs",
		early, last, len(split.LncRNAs), len(split.Diseases), ranked, later-ranked, data.Associations.Count()-early-later)}
	return f, nil
}

// Given makes folds of splits from elsewhere, with perRepeat of them to a repeat. The labels may be nil.
func Given(data *dataset.Dataset, perRepeat int, splits []Split, labels [][2]int) (*Folds, error) {
	if perRepeat < 1 || len(splits) == 0 || len(splits)%perRepeat != 0 {
		return nil, fmt.Errorf("%d splits make no repeats of %d folds", len(splits), perRepeat)
	}
	used := [2][]bool{make([]bool, len(data.LncRNAs)), make([]bool, len(data.Diseases))}
	for _, split := range splits {
		lncRNAs, diseases := split.Ranked()
		for side, nodes := range [2][]int{lncRNAs, diseases} {
			for _, node := range nodes {
				used[side][node] = true
			}
		}
		for pair := range split.Train.Entries() {
			used[0][pair.Row], used[1][pair.Col] = true, true
		}
	}
	var kept [2][]int
	for side := range kept {
		kept[side] = slices.DeleteFunc(models.OrAll(nil, len(used[side])), func(node int) bool { return !used[side][node] })
	}
	f := &Folds{
		Data: data.Subset(kept[0], kept[1]), PerRepeat: perRepeat, Repeats: len(splits) / perRepeat, Labels: labels,
		split: func(index int) Split { return splits[index].within(kept[0], kept[1]) },
	}
	return f, f.check()
}

// check finds, before any training, a split that cannot be measured.
func (f *Folds) check() error {
	for index := range f.Len() {
		split := f.Split(index)
		if split.Train.Count() == 0 {
			return fmt.Errorf("%s: no pair is left to train on", f.name(index))
		}
		if err := split.block().check(); err != nil {
			return fmt.Errorf("%s: %w", f.name(index), err)
		}
	}
	return nil
}
