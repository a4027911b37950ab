package trees

import (
	"context"
	"fmt"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/tensor"
)

// blockRows is how many rows go down a tree together. They stay in the second-level cache for all the trees.
const blockRows = 256

// Predict returns the class probabilities of each row of x.
func (f *Forest) Predict(ctx context.Context, pool *kernels.Pool, x *tensor.Dense) (*tensor.Dense, error) {
	if x.Cols != f.Features {
		return nil, fmt.Errorf("trees: rows of %d features for a forest of %d", x.Cols, f.Features)
	}
	set, err := kernels.Default()
	if err != nil {
		return nil, err
	}
	result := tensor.NewDense(x.Rows, f.Classes)
	pool.Run((x.Rows+blockRows-1)/blockRows, func(_, block int) {
		from, to := block*blockRows, min((block+1)*blockRows, x.Rows)
		votes := result.Data[from*f.Classes : to*f.Classes]
		var leaves [blockRows]int32
		for t := 0; t < len(f.Trees) && ctx.Err() == nil; t++ {
			tree := &f.Trees[t]
			tree.descend(&leaves, x.Data[from*x.Cols:to*x.Cols], x.Cols)
			for row, leaf := range leaves[:to-from] {
				for class, vote := range tree.Votes[int(tree.Nodes[leaf].Next)*f.Classes:][:f.Classes] {
					votes[row*f.Classes+class] += vote
				}
			}
		}
		f.tally(set, votes)
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return result, nil
}

// descend finds each row's leaf. All rows take one step before any takes the next,
// so that the processor has many independent loads to wait for at once.
func (t *Tree) descend(at *[blockRows]int32, rows []float32, features int) {
	var moving [blockRows]uint8
	for row := range moving {
		moving[row], at[row] = uint8(row), 0
	}
	nodes := t.Nodes
	for count := len(rows) / features * bit(nodes[0].Feature != Leaf); count > 0; {
		still := 0
		for _, row := range moving[:count] {
			n := &nodes[at[row]]
			next := int(n.Next) + bit(rows[int(row)*features+int(n.Feature)] > n.Threshold)
			at[row], moving[uint8(still)] = int32(next), row
			still += bit(nodes[next].Feature != Leaf)
		}
		count = still
	}
}

// tally turns summed votes into probabilities.
func (f *Forest) tally(set *kernels.Set, votes []float32) {
	if m := tensor.FromSlice(1, len(votes), votes).Matrix(); f.Boosted {
		set.Sigmoid(m, m)
	} else {
		set.Binary(kernels.Div, m, m, tensor.Full(1, 1, float32(len(f.Trees))).Matrix())
	}
}
