package trees

import (
	"context"
	"fmt"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/tensor"
)

// bandCells bounds the scores that one task adds to, so that they stay in the second-level cache.
const bandCells = 1 << 17

// PredictPairs returns the probability of one class for every pair of a row of left and a row of right,
// bit for bit as Predict would for the two rows side by side. Since each split tests one side only,
// a tree cuts the matrix of pairs into blocks, and the work goes with its nodes rather than with the pairs.
func (f *Forest) PredictPairs(ctx context.Context, pool *kernels.Pool, left, right *tensor.Dense, class int) (*tensor.Dense, error) {
	if left.Cols+right.Cols != f.Features || class < 0 || class >= f.Classes {
		return nil, fmt.Errorf("trees: class %d of pairs of %d and %d features, for a forest of %d classes and %d features",
			class, left.Cols, right.Cols, f.Classes, f.Features)
	}
	set, err := kernels.Default()
	if err != nil {
		return nil, err
	}
	byFeature := func(m kernels.Matrix) kernels.Matrix {
		transposed := kernels.NewMatrix(m.Cols, m.Rows)
		set.Transpose(transposed, m)
		return transposed
	}

	scores, columns := tensor.NewDense(left.Rows, right.Rows), byFeature(right.Matrix())
	// Every band sorts all the columns anew, so bands are as few as the cache and the threads allow.
	threads := pool.Threads()
	bands := min((min(len(scores.Data)/bandCells, left.Rows/128)/threads+1)*threads, left.Rows)
	pool.Run(bands, func(_, band int) {
		from, to := left.Rows*band/bands, left.Rows*(band+1)/bands
		c := cutter{
			class: class, classes: f.Classes, scores: scores.Data[from*right.Rows : to*right.Rows],
			rows: byFeature(left.Matrix().RowRange(from, to)), columns: columns,
		}
		rows, cols := sequence(to-from), sequence(right.Rows)
		for t := 0; t < len(f.Trees) && ctx.Err() == nil; t++ {
			c.tree = &f.Trees[t]
			c.cut(0, rows, cols)
		}
		f.tally(set, c.scores)
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return scores, nil
}

// cutter adds trees' votes to a band of the scores.
type cutter struct {
	tree           *Tree
	class, classes int
	rows, columns  kernels.Matrix // features x members of each side
	scores         []float32
}

// cut adds a subtree's votes to the block rows x cols. It reorders both lists, which changes nothing else.
func (c *cutter) cut(node int32, rows, cols []int32) {
	for len(rows) > 0 && len(cols) > 0 {
		n := c.tree.Nodes[node]
		switch feature := int(n.Feature); {
		case feature == Leaf:
			c.add(c.tree.Votes[int(n.Next)*c.classes+c.class], rows, cols)
			return
		case feature < c.rows.Rows:
			low := separate(rows, c.rows.Row(feature), n.Threshold)
			c.cut(n.Next, rows[:low], cols)
			rows = rows[low:]
		default:
			low := separate(cols, c.columns.Row(feature-c.rows.Rows), n.Threshold)
			c.cut(n.Next, rows, cols[:low])
			cols = cols[low:]
		}
		node = n.Next + 1
	}
}

func (c *cutter) add(vote float32, rows, cols []int32) {
	if vote == 0 {
		return
	}
	for _, i := range rows {
		scores := c.scores[int(i)*c.columns.Cols:]
		for _, j := range cols {
			scores[j] += vote
		}
	}
}

// separate moves the members that go left to the front, and returns how many they are.
func separate(members []int32, values []float32, threshold float32) (low int) {
	for i, member := range members {
		members[i], members[low] = members[low], member
		low += 1 - bit(values[member] > threshold)
	}
	return low
}

func sequence(n int) []int32 {
	numbers := make([]int32, n)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}
