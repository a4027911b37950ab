package load

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/evaluate"
	"github.com/lncast/lncast/models/load/internal/table"
	"github.com/lncast/lncast/tensor"
)

// The parts that a row of a file of folds can have.
const (
	trainPart  = "train"
	testPart   = "test"
	rankedPart = "ranked" // names one node; if a side has any, only their pairs are ranked
)

var (
	foldHeader   = header(`(test|cv)?fold(id|number|no|index)?`)
	repeatHeader = header(`(repeat|repetition|rep)(id|number|no|index)?`)
	partHeader   = header(`part|set|split|role|subset`)
)

// FoldRows returns the folds as the table that [ReadFolds] reads. The rows reuse their slice.
func FoldRows(folds *evaluate.Folds) (columns []string, rows iter.Seq[[]any]) {
	return []string{"repeat", "fold", "part", "lncrna", "disease"}, func(yield func([]any) bool) {
		data, row, going := folds.Data, make([]any, 5), true
		add := func(part string, lncRNA, disease any) {
			row[2], row[3], row[4] = part, lncRNA, disease
			going = going && yield(row)
		}
		for index := 0; index < folds.Len() && going; index++ {
			split := folds.Split(index)
			row[0], row[1] = folds.Label(index)
			for pair := range split.Train.Entries() {
				add(trainPart, data.LncRNAs[pair.Row], data.Diseases[pair.Col])
			}
			for pair := range split.HeldOut.Entries() {
				add(testPart, data.LncRNAs[pair.Row], data.Diseases[pair.Col])
			}
			for _, lncRNA := range split.LncRNAs {
				add(rankedPart, data.LncRNAs[lncRNA], nil)
			}
			for _, disease := range split.Diseases {
				add(rankedPart, nil, data.Diseases[disease])
			}
		}
	}
}

// ReadFolds reads a table with a row for each held-out pair of each fold. A fold that lists no training pairs
// trains on all the other known pairs.
func ReadFolds(ctx context.Context, path string, data *dataset.Dataset) (*evaluate.Folds, error) {
	t, err := newReader(ctx, nil).table(&File{Path: path})
	if err != nil {
		return nil, err
	}
	r, err := newFoldReader(t, data)
	if err != nil {
		return nil, err
	}
	if err := t.Each(ctx, r.body[0].Line, r.read); err != nil {
		return nil, err
	}
	folds, err := r.finish()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Name, err)
	}
	return folds, nil
}

type foldReader struct {
	*list
	data    *dataset.Dataset
	lookups [2]lookup
	// The columns.
	names                     [2]int
	repeat, fold, part, label int

	folds map[[2]int]*listedFold
}

type listedFold struct {
	train, test []tensor.Entry
	ranked      [2][]int
}

func newFoldReader(t *table.Table, data *dataset.Dataset) (*foldReader, error) {
	l, err := newList(t, func(row table.Row) bool { return row.Filled() > 2 && newHeader(row).headed(foldHeader) != nil }, nil)
	if err != nil {
		return nil, err
	}
	named := l.namedColumns([2]kind{lncRNA, disease})
	r := &foldReader{
		l, data, newLookups(data), [2]int{first(named[0]), first(named[1])},
		first(l.headed(repeatHeader)), first(l.headed(foldHeader)), first(l.headed(partHeader)), first(l.headed(labelHeader)),
		map[[2]int]*listedFold{},
	}
	if min(r.fold, r.names[0], r.names[1]) == none {
		return nil, t.Errorf(t.Head[0], "folds need a header with the columns fold, lncrna and disease, and may have repeat and part")
	}
	return r, nil
}

func (r *foldReader) read(row table.Row) error {
	if len(row.Cells) > r.width {
		return r.errTooWide(row)
	}
	if label, ok := table.Number(row.Cell(r.label)); ok && label == 0 {
		return nil // a sampled unknown pair; here all of them are ranked
	}
	key := [2]int{1, 1}
	for i, column := range [2]int{r.repeat, r.fold} {
		if column != none {
			number, ok := table.Number(row.Cell(column))
			if key[i] = int(number); !ok || number != math.Trunc(number) || number < 0 || number > math.MaxInt32 {
				return r.Errorf(row, "%.40q is not the number of a %s", row.Cell(column), [2]string{"repeat", "fold"}[i])
			}
		}
	}
	if r.folds[key] == nil {
		if r.folds[key] = new(listedFold); len(r.folds)*(len(r.data.LncRNAs)+r.data.Associations.Count()) > 10*MaxPairs || len(r.folds) > evaluate.MaxSplits {
			return r.Errorf(row, "has more folds than the limit of %d for data of this size", len(r.folds)-1)
		}
	}
	part, fold := testPart, r.folds[key]
	if r.part != none {
		part = dataset.Skeleton(row.Cell(r.part))
	}

	var nodes [2]int
	for side, column := range r.names {
		if name := row.Cell(column); name != "" || part != rankedPart {
			if nodes[side] = r.lookups[side].find(name); nodes[side] == none {
				return r.Errorf(row, "the data has no %s %.100q", [2]kind{lncRNA, disease}[side], name)
			}
			if part == rankedPart {
				fold.ranked[side] = append(fold.ranked[side], nodes[side])
			}
		}
	}
	switch pair := (tensor.Entry{Row: nodes[0], Col: nodes[1], Value: 1}); {
	case part == rankedPart:
	case !r.data.Associations.Has(pair.Row, pair.Col):
		return r.Errorf(row, "%q and %q are not a known pair of the data", row.Cell(r.names[0]), row.Cell(r.names[1]))
	case part == trainPart || part == "training":
		fold.train = append(fold.train, pair)
	case part == testPart || part == "testing" || part == "heldout":
		fold.test = append(fold.test, pair)
	default:
		return r.Errorf(row, "the part is %.40q, and must be %s, %s or %s", row.Cell(r.part), trainPart, testPart, rankedPart)
	}
	return nil
}

func (r *foldReader) finish() (*evaluate.Folds, error) {
	labels := slices.SortedFunc(maps.Keys(r.folds), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
	sizes, splits := map[int]int{}, make([]evaluate.Split, len(labels))
	for i, label := range labels {
		var err error
		if splits[i], err = r.folds[label].split(r.data); err != nil {
			return nil, fmt.Errorf("repeat %d, fold %d: %w", label[0], label[1], err)
		}
		sizes[label[0]]++
	}
	perRepeat := slices.Compact(slices.Sorted(maps.Values(sizes)))
	if len(perRepeat) != 1 {
		return nil, fmt.Errorf("every repeat needs the same number of folds, and they have %v", perRepeat)
	}
	return evaluate.Given(r.data, perRepeat[0], splits, labels)
}

func (f *listedFold) split(data *dataset.Dataset) (evaluate.Split, error) {
	known := data.Associations
	matrix := func(pairs []tensor.Entry) *tensor.CSR { return tensor.NewCSR(known.Rows, known.Cols, pairs) }
	distinct := func(nodes []int) []int { return slices.Compact(slices.Sorted(slices.Values(nodes))) }
	s := evaluate.Split{Train: matrix(f.train), HeldOut: matrix(f.test), LncRNAs: distinct(f.ranked[0]), Diseases: distinct(f.ranked[1])}
	outside := func(ranked []int, node int) bool {
		_, found := slices.BinarySearch(ranked, node)
		return ranked != nil && !found
	}
	var rest []tensor.Entry
	for pair := range known.Entries() {
		switch trains, tests := s.Train.Has(pair.Row, pair.Col), s.HeldOut.Has(pair.Row, pair.Col); {
		case trains && tests:
			return s, fmt.Errorf("%q and %q are both trained on and tested", data.LncRNAs[pair.Row], data.Diseases[pair.Col])
		case tests && (outside(s.LncRNAs, pair.Row) || outside(s.Diseases, pair.Col)):
			return s, fmt.Errorf("%q and %q are tested, but are not among the ranked nodes", data.LncRNAs[pair.Row], data.Diseases[pair.Col])
		case !trains && !tests:
			rest = append(rest, pair)
		}
	}
	if f.train == nil {
		s.Train = matrix(rest)
	} else if rest != nil {
		s.Ignored = matrix(rest)
	}
	return s, nil
}
