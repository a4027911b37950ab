package stack

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/tensor"
)

// examples is described pairs, with 1 for those that were hidden and 0 for unknown ones.
type examples struct {
	features *tensor.Dense
	labels   []int
}

const (
	partsPerRound    = 10
	mostRounds       = 3
	unknownsPerKnown = 14

	// partsMemory bounds the tables of the parts that are described at once, however many threads there are.
	partsMemory      = 1 << 30
	bytesPerRelation = 4*ways + 32 // with the matrices that it is made from
)

// crossFit hides each part of the known pairs in turn and describes it from the rest, so that
// a known pair looks to the classifiers as an undiscovered one will.
func (m *Model) crossFit(ctx context.Context, run models.Run, known *tensor.CSR, side *side) (examples, error) {
	// Small data is gone through several times, in other parts; of large data, a few parts are enough.
	folds := min(partsPerRound, known.Count())
	parts := make([]examples, min((m.Examples*folds+known.Count()-1)/known.Count(), mostRounds*folds))
	var done atomic.Int32
	seats := make(chan struct{}, min(len(parts), max(1, partsMemory/(known.Cols*known.Cols*bytesPerRelation))))
	err := run.Pool.Each(ctx, len(parts), func(ctx context.Context, part int) error {
		seats <- struct{}{}
		defer func() { <-seats }()
		if err := ctx.Err(); err != nil {
			return err
		}
		rest, hidden := hide(known, part%folds, folds, rand.New(rand.NewPCG(run.Seed, 1<<62+uint64(part/folds))))
		inverses, err := invert(rest)
		if err != nil {
			return err
		}
		unknown := unknownPairs(known, unknownsPerKnown*len(hidden), rand.New(rand.NewPCG(run.Seed, ^uint64(part))))
		pairs := append(unknown, hidden...)
		slices.SortStableFunc(pairs, func(a, b tensor.Entry) int { return cmp.Compare(a.Row, b.Row) })

		d, features := newView(rest, inverses, side).newDescriber(), make([]float32, 0, len(pairs)*featureCount)
		for i, pair := range pairs {
			if i == 0 || pair.Row != d.lncRNA {
				d.turnTo(pair.Row)
			}
			features, parts[part].labels = d.describe(features, pair.Col), append(parts[part].labels, int(pair.Value))
		}
		parts[part].features = tensor.FromSlice(len(pairs), featureCount, features)
		run.Report("describing", int(done.Add(1)), len(parts))
		return ctx.Err()
	})
	if err != nil {
		return examples{}, err
	}
	var features [][]float32
	var labels []int
	for _, part := range parts {
		features, labels = append(features, part.features.Data), append(labels, part.labels...)
	}
	return examples{tensor.FromSlice(len(labels), featureCount, slices.Concat(features...)), labels}, nil
}

// hide deals the known pairs into parts, and takes one of them out.
func hide(known *tensor.CSR, part, parts int, random *rand.Rand) (rest *tensor.CSR, hidden []tensor.Entry) {
	pairs := slices.Collect(known.Entries())
	random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	from, to := len(pairs)*part/parts, len(pairs)*(part+1)/parts
	return tensor.NewCSR(known.Rows, known.Cols, slices.Concat(pairs[:from], pairs[to:])), pairs[from:to]
}

// unknownPairs makes the given number of draws, and keeps those that are not known.
func unknownPairs(known *tensor.CSR, draws int, random *rand.Rand) (pairs []tensor.Entry) {
	for range draws {
		if row, col := random.IntN(known.Rows), random.IntN(known.Cols); !known.Has(row, col) {
			pairs = append(pairs, tensor.Entry{Row: row, Col: col})
		}
	}
	return pairs
}
