package trees

import (
	"slices"

	"github.com/lncast/lncast/kernels"
)

const lanes = kernels.SplitLanes

// grower is one thread's memory for growing trees, depth first.
//
// A node owns one range of the samples, ordered by class. Splitting it copies the range to the other of two
// buffers, left child first, and keeps that order; so no label is ever looked up.
type grower struct {
	ExtraTrees
	Samples
	kernels *kernels.Set
	classes int

	buffers [2][]kernels.Sample
	pending []pendingNode
	sizes   []int32 // the class sizes of each pending node
	tree    Tree

	order  []int32 // the features; those before a node's count of draws are its candidates
	splits kernels.Splits
	values [2][]float32 // the candidates' features: of the best split so far, and of those being scored

	key     kernels.Key
	random  kernels.Matrix
	unused  []float32
	refills int
}

type pendingNode struct {
	node, from, to, buffer int32
}

// split is the best of a node's candidates. Its feature's values are in one lane of grower.values[0].
type split struct {
	feature, left     int32
	threshold, purity float32
	lane              int
}

func newGrower(e ExtraTrees, set *kernels.Set, samples Samples, classes int) *grower {
	n := len(samples.places)
	g := &grower{ExtraTrees: e, Samples: samples, kernels: set, classes: classes,
		order: make([]int32, samples.features), random: kernels.NewMatrix(1, 32*lanes)}
	for i := range 2 {
		g.buffers[i], g.values[i] = make([]kernels.Sample, n), kernels.Aligned(n*lanes)
	}
	return g
}

func (g *grower) grow(samples []kernels.Sample, classSizes []int32, key kernels.Key) Tree {
	// Nothing may carry over from the thread's last tree.
	g.key, g.unused, g.refills = key, nil, 0
	for i := range g.order {
		g.order[i] = int32(i)
	}
	copy(g.buffers[0], samples)
	// Pure leaves share the first rows of votes, one for each class.
	g.tree.Nodes, g.tree.Votes = append(g.tree.Nodes[:0], Node{}), make([]float32, g.classes*g.classes)
	for class := range g.classes {
		g.tree.Votes[class*g.classes+class] = 1
	}
	g.pending, g.sizes = append(g.pending, pendingNode{to: int32(len(samples))}), append(g.sizes, classSizes...)
	for len(g.pending) > 0 {
		g.settle()
	}
	return Tree{slices.Clone(g.tree.Nodes), g.tree.Votes}
}

// settle makes the last pending node a leaf, or splits it and leaves its children pending.
func (g *grower) settle() {
	last := len(g.pending) - 1
	p, sizes := g.pending[last], g.sizes[last*g.classes:]
	samples := g.buffers[p.buffer][p.from:p.to]

	var best split
	vote := slices.Index(sizes, int32(len(samples)))
	if vote < 0 && len(samples) >= 2*g.MinLeaf {
		best = g.bestSplit(samples, sizes)
	}
	if best.purity == 0 {
		if vote < 0 {
			vote = len(g.tree.Votes) / g.classes
			for _, size := range sizes {
				g.tree.Votes = append(g.tree.Votes, float32(size)/float32(len(samples)))
			}
		}
		g.tree.Nodes[p.node] = Node{Feature: Leaf, Next: int32(vote)}
		g.pending, g.sizes = g.pending[:last], g.sizes[:last*g.classes]
		return
	}

	left, other, middle := int32(len(g.tree.Nodes)), 1-p.buffer, p.from+best.left
	g.tree.Nodes[p.node] = Node{best.feature, best.threshold, left}
	g.tree.Nodes = append(g.tree.Nodes, Node{}, Node{})
	g.pending = append(g.pending[:last], pendingNode{left + 1, middle, p.to, other}, pendingNode{left, p.from, middle, other})
	g.sizes = append(g.sizes, sizes...)
	partition(g.buffers[other][p.from:p.to], samples, g.values[0][best.lane:], best,
		g.sizes[(last+1)*g.classes:], g.sizes[last*g.classes:][:g.classes])
}

// bestSplit returns a split of purity 0 if there is none.
func (g *grower) bestSplit(samples []kernels.Sample, classSizes []int32) (best split) {
	s, minLeaf, varies := &g.splits, int32(g.MinLeaf), false
	for drawn := 0; drawn < g.Candidates || !varies && drawn < g.features; {
		count := min(lanes, g.features-drawn)
		if drawn < g.Candidates {
			count = min(lanes, g.Candidates-drawn)
		}
		g.drawCandidates(drawn, count)
		g.kernels.ScoreSplits(s, g.table, samples, classSizes, g.values[1])

		before := best.purity
		for lane, purity := range s.Purity[:count] {
			if purity > best.purity && min(s.Left[lane], int32(len(samples))-s.Left[lane]) >= minLeaf {
				best = split{g.order[drawn+lane], s.Left[lane], s.Threshold[lane], purity, lane}
			}
			if varies = varies || purity > 0; varies && drawn >= g.Candidates {
				break // past the budget, only the first that varies counts
			}
		}
		if best.purity > before {
			g.values[0], g.values[1] = g.values[1], g.values[0]
		}
		drawn += count
	}
	return best
}

// drawCandidates goes on with a Fisher-Yates shuffle of the features, and puts the new ones in the first lanes.
func (g *grower) drawCandidates(drawn, count int) {
	if len(g.unused) == 0 {
		g.kernels.Uniform(g.random, g.refills, g.key)
		g.unused, g.refills = g.random.Row(0), g.refills+1
	}
	picks, rest := g.unused[:count], g.order[drawn:]
	g.splits.Position, g.unused = [lanes]float32(g.unused[lanes:]), g.unused[2*lanes:]
	for lane, pick := range picks {
		other := lane + int(float64(pick)*float64(len(rest)-lane))
		feature := rest[other]
		rest[other], rest[lane] = rest[lane], feature
		g.splits.Offset[lane], g.splits.Part[lane] = feature, -int32(bit(int(feature) >= g.firsts))
	}
}

// partition copies samples to dst, left child first. rightSizes comes in with the parent's class sizes.
func partition(dst, samples []kernels.Sample, values []float32, by split, leftSizes, rightSizes []int32) {
	left, right, at := 0, int(by.left), 0
	for class, size := range rightSizes {
		start := left
		for _, sample := range samples[:size] {
			goesRight := bit(values[at] > by.threshold)
			dst[left+(right-left)&-goesRight] = sample
			left, right, at = left+1-goesRight, right+goesRight, at+lanes
		}
		leftSizes[class] = int32(left - start)
		rightSizes[class], samples = size-leftSizes[class], samples[size:]
	}
}
