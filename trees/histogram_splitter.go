package trees

import (
	"cmp"
	"math/rand/v2"

	"github.com/lncast/lncast/kernels"
)

// sums is a sample's pull and weight, or their totals. A split should raise pull² / (weight + lambda), summed over
// its two sides. With label and count that is Gini's criterion, and with gradient and curvature it is Newton's.
type sums struct {
	pull, weight float32
}

type histogram [maxBins]sums

// histogramSplitter finds the best threshold among all of a feature's bins. It is for two classes.
type histogramSplitter struct {
	grower
	*binned
	pool *kernels.Pool

	maxDepth          int
	lambda, minWeight float32
	// candidates, if above 0, is how many features a node draws from random. Otherwise it tries all.
	candidates int
	random     *rand.Rand
	// leaf returns the two votes of a leaf.
	leaf func(samples []int32, total sums) (float32, float32)

	stats []sums  // of each sample
	order []int32 // the features, with a node's candidates first
	stack []histogramNode
	spare [][]histogram
	cuts  []cut
	moved []int32
}

type histogramNode struct {
	samples    []int32
	depth      int
	histograms []histogram // of all features, if its parent made them
}

// cut sends the bins up to bin to the left.
type cut struct {
	feature, bin int
	score        float32
}

func newHistogramSplitter(b *binned, pool *kernels.Pool) *histogramSplitter {
	n := len(b.bins) / b.features
	return &histogramSplitter{binned: b, pool: pool, stats: make([]sums, n), moved: make([]int32, n), cuts: make([]cut, b.features)}
}

// tree grows a tree on the given samples, which it reorders.
func (s *histogramSplitter) tree(samples []int32) Tree {
	s.order, s.stack = sequence(s.features), append(s.stack, histogramNode{samples: samples})
	return s.grow(s, nil)
}

func (s *histogramSplitter) settle(votes *[]float32) Node {
	n := s.stack[len(s.stack)-1]
	s.stack = s.stack[:len(s.stack)-1]
	var pull, weight float64
	alike := true
	for _, i := range n.samples {
		pull, weight = pull+float64(s.stats[i].pull), weight+float64(s.stats[i].weight)
		alike = alike && s.stats[i].pull*s.stats[n.samples[0]].weight == s.stats[n.samples[0]].pull*s.stats[i].weight
	}
	total := sums{float32(pull), float32(weight)}

	var best cut
	if !alike && n.depth < s.maxDepth {
		best = s.bestCut(&n, total)
	}
	var left, right []int32
	if best.score > 0 {
		left, right = s.partition(n.samples, best)
	}
	if len(left) == 0 || len(right) == 0 { // rounding can make an empty side look inhabited
		s.release(n.histograms)
		no, yes := s.leaf(n.samples, total)
		*votes = append(*votes, no, yes)
		return Node{Feature: Leaf, Next: int32(len(*votes)/2 - 1)}
	}

	children := []histogramNode{{right, n.depth + 1, nil}, {left, n.depth + 1, nil}}
	if s.candidates == 0 && n.depth+1 < s.maxDepth {
		// The larger child's histograms are the parent's less the smaller's.
		small, large := &children[bit(len(left) < len(right))], &children[bit(len(left) >= len(right))]
		small.histograms, large.histograms = s.borrow(), n.histograms
		s.inBlocks(len(small.samples), 0, s.features, func(from, to int) {
			s.count(small.histograms[from:to], small.samples, from)
			for feature := from; feature < to; feature++ {
				whole := &large.histograms[feature]
				for bin, part := range small.histograms[feature][:len(s.edges[feature])] {
					whole[bin] = sums{whole[bin].pull - part.pull, whole[bin].weight - part.weight}
				}
			}
		})
	} else {
		s.release(n.histograms)
	}
	s.stack = append(s.stack, children...)
	return Node{Feature: int32(best.feature), Threshold: s.edges[best.feature][best.bin]}
}

// bestCut returns a cut of score 0 if none is a gain.
func (s *histogramSplitter) bestCut(n *histogramNode, total sums) (best cut) {
	counted := n.histograms != nil
	if !counted {
		n.histograms = s.borrow()
	}
	unsplit := total.pull * total.pull / (total.weight + s.lambda) * (1 + 1e-6)
	// Drawing goes on, one feature at a time, until some candidate can be split.
	for drawn, count := 0, cmp.Or(s.candidates, s.features); best.score == 0 && drawn < s.features; drawn, count = drawn+count, 1 {
		for i := drawn; s.candidates > 0 && i < drawn+count; i++ {
			other := i + s.random.IntN(s.features-i)
			s.order[i], s.order[other] = s.order[other], s.order[i]
		}
		s.inBlocks(len(n.samples), drawn, drawn+count, func(from, to int) {
			if !counted {
				s.count(n.histograms[from:to], n.samples, from)
			}
			for place := from; place < to; place++ {
				s.cuts[place] = s.scan(&n.histograms[place], int(s.order[place]), total)
			}
		})
		for _, c := range s.cuts[drawn : drawn+count] {
			if c.score > max(best.score, unsplit) {
				best = c
			}
		}
	}
	return best
}

// inBlocks shares the features at places [from, to) of the order among the threads.
func (s *histogramSplitter) inBlocks(samples, from, to int, do func(from, to int)) {
	blocks := min(s.pool.Threads(), to-from, 1+(samples+maxBins)*(to-from)/8192)
	s.pool.Run(blocks, func(_, block int) { do(from+(to-from)*block/blocks, from+(to-from)*(block+1)/blocks) })
}

// count fills the histograms of the features that start at place first of the order.
func (s *histogramSplitter) count(histograms []histogram, samples []int32, first int) {
	clear(histograms)
	// A few histograms at a time stay in the first-level cache.
	const together = 16
	for start := 0; start < len(histograms); start += together {
		some := histograms[start:min(start+together, len(histograms))]
		features := s.order[first+start:][:len(some)]
		if s.candidates == 0 {
			countInOrder(some, samples, s.stats, s.bins[first+start:], s.features)
			continue
		}
		for _, i := range samples {
			stats, bins := s.stats[i], s.bins[int(i)*s.features:][:s.features]
			for place, feature := range features {
				bin := &some[place][bins[feature]]
				bin.pull, bin.weight = bin.pull+stats.pull, bin.weight+stats.weight
			}
		}
	}
}

// countInOrder is the inner loop of count for features that were not shuffled, and so lie side by side.
//
//go:noinline
func countInOrder(histograms []histogram, samples []int32, stats []sums, bins []uint8, features int) {
	for _, i := range samples {
		sample := stats[i]
		for place, at := range bins[int(i)*features:][:len(histograms)] {
			bin := &histograms[place][at]
			bin.pull, bin.weight = bin.pull+sample.pull, bin.weight+sample.weight
		}
	}
}

func (s *histogramSplitter) scan(h *histogram, feature int, total sums) cut {
	best := cut{feature: feature}
	var left sums
	for bin, here := range h[:len(s.edges[feature])] {
		left = sums{left.pull + here.pull, left.weight + here.weight}
		right := sums{total.pull - left.pull, total.weight - left.weight}
		l, r := left.weight+s.lambda, right.weight+s.lambda
		// Comparing products spares two divisions for all but the few cuts that win.
		if over, under := left.pull*left.pull*r+right.pull*right.pull*l, l*r; over > best.score*under &&
			left.weight >= s.minWeight && right.weight >= s.minWeight && over/under > best.score {
			best.bin, best.score = bin, over/under
		}
	}
	return best
}

// partition keeps each side in rising order, so that counting reads memory forwards.
func (s *histogramSplitter) partition(samples []int32, by cut) (left, right []int32) {
	stay, moved := 0, 0
	for _, i := range samples {
		goesRight := bit(int(s.bins[int(i)*s.features+by.feature]) > by.bin)
		samples[stay], s.moved[moved] = i, i
		stay, moved = stay+1-goesRight, moved+goesRight
	}
	copy(samples[stay:], s.moved[:moved])
	return samples[:stay], samples[stay:]
}

func (s *histogramSplitter) borrow() (histograms []histogram) {
	if len(s.spare) == 0 {
		return make([]histogram, s.features)
	}
	histograms, s.spare = s.spare[len(s.spare)-1], s.spare[:len(s.spare)-1]
	return histograms
}

func (s *histogramSplitter) release(histograms []histogram) {
	if histograms != nil {
		s.spare = append(s.spare, histograms)
	}
}

func sequence(n int) []int32 {
	numbers := make([]int32, n)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}
