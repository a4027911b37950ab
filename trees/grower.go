package trees

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/lncast/lncast/kernels"
)

// splitter is what sets one kind of tree apart. It keeps the samples of the nodes that are pending, as a stack.
type splitter interface {
	// settle takes the top node off the stack. Either it returns a leaf, whose row it may add to votes,
	// or it returns a split and puts the right and then the left child on the stack.
	settle(votes *[]float32) Node
}

// grower grows every kind of tree, depth first, and keeps its memory from one to the next.
type grower struct {
	nodes   []Node
	pending []int32
}

// grow returns the tree of a splitter that holds just the root.
func (g *grower) grow(s splitter, votes []float32) Tree {
	g.nodes, g.pending = append(g.nodes[:0], Node{}), append(g.pending, 0)
	for last := 0; last >= 0; last = len(g.pending) - 1 {
		at, n := g.pending[last], s.settle(&votes)
		if g.pending = g.pending[:last]; n.Feature != Leaf {
			n.Next = int32(len(g.nodes))
			g.nodes, g.pending = append(g.nodes, Node{}, Node{}), append(g.pending, n.Next+1, n.Next)
		}
		g.nodes[at] = n
	}
	return Tree{slices.Clone(g.nodes), votes}
}

// growApart fills the forest with trees that do not depend on one another.
// Each thread calls start once, for a function that grows the tree of a given number.
func (f *Forest) growApart(ctx context.Context, pool *kernels.Pool, progress func(done, total int), start func() func(int) Tree) (*Forest, error) {
	threads := make([]func(int) Tree, pool.Threads())
	var done atomic.Int32
	pool.Run(len(f.Trees), func(worker, tree int) {
		if ctx.Err() != nil {
			return
		}
		if threads[worker] == nil {
			threads[worker] = start()
		}
		f.Trees[tree] = threads[worker](tree)
		if progress != nil {
			progress(int(done.Add(1)), len(f.Trees))
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return f, nil
}
