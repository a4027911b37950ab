// Package trees grows ensembles of decision trees, and classifies rows or pairs of rows with them.
package trees

import (
	"context"
	"errors"
	"fmt"

	"github.com/lncast/lncast/kernels"
)

// Ensemble is a way to grow a forest.
type Ensemble interface {
	Fit(ctx context.Context, pool *kernels.Pool, samples Samples, labels []int) (*Forest, error)
}

// Forest is trees that vote. It is plain data, and safe for concurrent use.
type Forest struct {
	Features, Classes int
	Trees             []Tree
	// Boosted says that the votes are log-odds, to be summed, rather than probabilities, to be averaged.
	Boosted bool
}

// Tree is one decision tree. Its root is node 0, and a node's children come after it.
type Tree struct {
	Nodes []Node
	// Votes has a row for each kind of leaf, with a vote for each class.
	Votes []float32
}

// Node sends a sample to node Next if its Feature is at most Threshold, and to Next+1 if not.
// In a leaf, Feature is [Leaf] and Next is a row of the tree's votes.
type Node struct {
	Feature   int32
	Threshold float32
	Next      int32
}

// Leaf is the Feature of a node that has no children.
const Leaf = -1

// Validate checks a forest that was not just grown, such as one read from a file.
func (f *Forest) Validate() error {
	if f.Features < 1 || f.Classes < 1 || len(f.Trees) == 0 {
		return errors.New("trees: the forest is empty")
	}
	for t, tree := range f.Trees {
		if len(tree.Nodes) == 0 {
			return fmt.Errorf("trees: tree %d is empty", t)
		}
		hasParent := make([]bool, len(tree.Nodes))
		for i, n := range tree.Nodes {
			next := int(n.Next)
			switch {
			case n.Feature == Leaf && next >= 0 && next < len(tree.Votes)/f.Classes:
			case n.Feature >= 0 && int(n.Feature) < f.Features && next > i && next+1 < len(tree.Nodes) && !hasParent[next] && !hasParent[next+1]:
				hasParent[next], hasParent[next+1] = true, true
			default:
				return fmt.Errorf("trees: node %d of tree %d leads nowhere", i, t)
			}
		}
	}
	return nil
}

// bit is 1 if b holds. The compiler turns it into a flag, where a branch would be mispredicted half the time.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
