package trees

import (
	"context"
	"fmt"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/tensor"
)

// blockValues bounds the features, or the scores, that one task works on, so that they stay in the cache.
const blockValues = 1 << 18

// Predict returns the class probabilities of each row of x.
func (f *Forest) Predict(ctx context.Context, pool *kernels.Pool, x *tensor.Dense) (*tensor.Dense, error) {
	if x.Cols != f.Features {
		return nil, fmt.Errorf("trees: rows of %d features for a forest of %d", x.Cols, f.Features)
	}
	result, classes := tensor.NewDense(x.Rows, f.Classes), make([]kernels.Word, f.Classes) // each has a row of scores
	for class := range classes {
		classes[class] = kernels.Word{Bits: 1 << (class % kernels.WordSize), Index: class / kernels.WordSize}
	}
	return result, f.inBlocks(ctx, pool, x.Rows, len(x.Data)/blockValues, func(c *cutter, from, to int) {
		c.right.load(c.Set, x.Matrix().RowRange(from, to))
		scores := c.score(ctx, f.Classes, func(votes []float32, _, members []kernels.Word) {
			for class, vote := range votes {
				if vote != 0 {
					c.AddAt(&c.scores, classes[class:class+1], members, vote)
				}
			}
		})
		c.Transpose(result.Matrix().RowRange(from, to), scores)
	})
}

// PredictPairs returns the probability of one class for every pair of a row of left and a row of right,
// bit for bit as Predict would for the two rows side by side. Since each split tests one side only,
// a tree cuts the matrix of pairs into blocks, and the work goes with its nodes rather than with the pairs.
func (f *Forest) PredictPairs(ctx context.Context, pool *kernels.Pool, left, right *tensor.Dense, class int) (*tensor.Dense, error) {
	if left.Cols+right.Cols != f.Features || class < 0 || class >= f.Classes {
		return nil, fmt.Errorf("trees: class %d of pairs of %d and %d features, for a forest of %d classes and %d features",
			class, left.Cols, right.Cols, f.Classes, f.Features)
	}
	result := tensor.NewDense(left.Rows, right.Rows)
	// Every band of rows goes down the trees anew, so none is thin.
	return result, f.inBlocks(ctx, pool, left.Rows, min(len(result.Data)/blockValues, left.Rows/256), func(c *cutter, from, to int) {
		if c.left.load(c.Set, left.Matrix().RowRange(from, to)); c.right.all == nil {
			c.right.load(c.Set, right.Matrix())
		}
		scores := c.score(ctx, to-from, func(votes []float32, rows, members []kernels.Word) {
			if votes[class] != 0 {
				c.AddAt(&c.scores, rows, members, votes[class])
			}
		})
		c.Broadcast(result.Matrix().RowRange(from, to), scores)
	})
}

// inBlocks divides rows into more than the given number of blocks, as many for each thread.
func (f *Forest) inBlocks(ctx context.Context, pool *kernels.Pool, rows, blocks int, do func(c *cutter, from, to int)) error {
	set, err := kernels.Default()
	if err != nil {
		return err
	}
	cutters := make([]*cutter, pool.Threads())
	blocks = min((blocks/len(cutters)+1)*len(cutters), rows)
	pool.Run(blocks, func(worker, block int) {
		if cutters[worker] == nil {
			// Plain rows are pairs with one left member that has no features.
			cutters[worker] = &cutter{Forest: f, Set: set, left: side{all: kernels.FirstPlaces(1)}}
		}
		if ctx.Err() == nil {
			do(cutters[worker], rows*block/blocks, rows*(block+1)/blocks)
		}
	})
	return ctx.Err()
}
