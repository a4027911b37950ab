package models

import (
	"fmt"

	"github.com/lncast/lncast/tensor"
	"github.com/lncast/lncast/trees"
)

// PutForest adds the arrays of a forest to the state: the nodes and the votes of all trees, one tree after
// another, and in name.sizes each tree's number of nodes and of rows of votes.
func (s State) PutForest(name string, forest *trees.Forest) {
	var sizes, features, next []int32
	var thresholds, votes []float32
	for _, tree := range forest.Trees {
		sizes, votes = append(sizes, int32(len(tree.Nodes)), int32(len(tree.Votes)/forest.Classes)), append(votes, tree.Votes...)
		for _, n := range tree.Nodes {
			features, thresholds, next = append(features, n.Feature), append(thresholds, n.Threshold), append(next, n.Next)
		}
	}
	s.Ints[name+".sizes"], s.Ints[name+".features"], s.Ints[name+".next"] = sizes, features, next
	if s.Ints[name+".boosted"] = []int32{0}; forest.Boosted {
		s.Ints[name+".boosted"][0] = 1
	}
	s.Floats[name+".thresholds"] = tensor.FromSlice(len(thresholds), 1, thresholds)
	s.Floats[name+".votes"] = tensor.FromSlice(len(votes)/forest.Classes, forest.Classes, votes)
}

// Forest returns the two-class forest that PutForest stored, or an error if the arrays do not make one.
func (s State) Forest(name string, featureCount int) (*trees.Forest, error) {
	sizes, features, next, boosted := s.Ints[name+".sizes"], s.Ints[name+".features"], s.Ints[name+".next"], s.Ints[name+".boosted"]
	thresholds, err := s.Matrix(name+".thresholds", len(features), 1)
	if err != nil {
		return nil, err
	}
	allVotes, err := s.Matrix(name+".votes", -1, 2)
	if err != nil {
		return nil, err
	}
	mismatch := fmt.Errorf("the arrays of %s do not match in size", name)
	if len(next) != len(features) || len(sizes)%2 != 0 || len(boosted) != 1 {
		return nil, mismatch
	}
	nodes, votes := make([]trees.Node, len(features)), allVotes.Data
	for i := range nodes {
		nodes[i] = trees.Node{Feature: features[i], Threshold: thresholds.Data[i], Next: next[i]}
	}
	forest := &trees.Forest{Features: featureCount, Classes: 2, Boosted: boosted[0] != 0}
	for ; len(sizes) > 0; sizes = sizes[2:] {
		n, v := int(sizes[0]), 2*int(sizes[1])
		if n < 0 || n > len(nodes) || v < 0 || v > len(votes) {
			return nil, mismatch
		}
		forest.Trees, nodes, votes = append(forest.Trees, trees.Tree{Nodes: nodes[:n], Votes: votes[:v]}), nodes[n:], votes[v:]
	}
	return forest, forest.Validate()
}
