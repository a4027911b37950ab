package trees

import (
	"context"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/tensor"
)

// cutter sends whole sets of samples down a tree at once: a split compares a vector of them in one instruction.
type cutter struct {
	*Forest
	*kernels.Set
	left, right side
	scores      kernels.Matrix // with a column for each right member

	tree *Tree
	leaf func(votes []float32, left, right []kernels.Word)
	room []kernels.Word // a stack of the sets on the way from the root
}

// side is the members of one side of the pairs.
type side struct {
	byFeature kernels.Matrix
	count     int
	all       []kernels.Word
}

func (s *side) load(set *kernels.Set, members kernels.Matrix) {
	s.byFeature, s.count, s.all = inWords(s.byFeature, members.Cols, members.Rows), members.Rows, kernels.FirstPlaces(members.Rows)
	set.Transpose(s.byFeature.ColRange(0, s.count), members)
}

// values is byFeature.Row, without a copy of the matrix at every node.
func (s *side) values(feature int) []float32 {
	return s.byFeature.Data[feature*s.byFeature.Stride:][:s.byFeature.Cols]
}

// inWords returns a matrix whose rows are rounded up to whole words, in the memory of old if that is enough.
func inWords(old kernels.Matrix, rows, cols int) kernels.Matrix {
	cols = max(1, (cols+kernels.WordSize-1)/kernels.WordSize) * kernels.WordSize
	if stride := kernels.Stride(cols); rows*stride <= len(old.Data) {
		return kernels.Matrix{Data: old.Data, Rows: rows, Cols: cols, Stride: stride}
	}
	return kernels.NewMatrix(rows, cols)
}

// score returns the probabilities in the given rows of scores, to which leaf adds the votes of each block that reaches one.
func (c *cutter) score(ctx context.Context, rows int, leaf func(votes []float32, left, right []kernels.Word)) kernels.Matrix {
	c.scores, c.leaf = inWords(c.scores, rows, c.right.count), leaf
	clear(c.scores.Data)
	for t := 0; t < len(c.Trees) && ctx.Err() == nil; t++ {
		c.tree = &c.Trees[t]
		c.cut(0, c.left.all, c.right.all, 0)
	}
	scores := c.scores.ColRange(0, c.right.count)
	if c.Boosted {
		c.Sigmoid(scores, scores)
	} else {
		c.Binary(kernels.Div, scores, scores, tensor.Full(1, 1, float32(len(c.Trees))).Matrix())
	}
	return scores
}

// cut sends the block left x right down from a node. The room from top on is free.
func (c *cutter) cut(node int32, left, right []kernels.Word, top int) {
	for len(left) > 0 && len(right) > 0 {
		n := c.tree.Nodes[node]
		if n.Feature == Leaf {
			c.leaf(c.tree.Votes[int(n.Next)*c.Classes:][:c.Classes], left, right)
			return
		}
		need := 2 * max(len(left), len(right))
		if top+need > len(c.room) {
			c.room = make([]kernels.Word, 2*(top+need)) // the sets in use stay where they are
		}
		room, lowLeft, lowRight := c.room[top:], left, right
		if feature := int(n.Feature) - c.left.byFeature.Rows; feature < 0 {
			lowLeft, left = c.Separate(room, left, c.left.values(int(n.Feature)), n.Threshold)
		} else {
			lowRight, right = c.Separate(room, right, c.right.values(feature), n.Threshold)
		}
		top += need
		c.cut(n.Next, lowLeft, lowRight, top)
		node = n.Next + 1
	}
}
