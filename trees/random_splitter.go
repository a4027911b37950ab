package trees

import (
	"math"
	"slices"

	"github.com/lncast/lncast/kernels"
)

const lanes = kernels.SplitLanes

// A node with more than one in dense of all the samples reads them feature by feature.
const dense = 8

// randomSplitter tries one random threshold for each candidate feature.
//
// A node owns one range of the samples, ordered by class. Splitting it copies the range to the other of two
// buffers, left child first, and keeps that order; so no label is ever looked up.
type randomSplitter struct {
	grower
	ExtraTrees
	table   *featureTable
	kernels *kernels.Set
	classes int

	buffers [2][]kernels.Sample
	ranges  []sampleRange // of each pending node
	sizes   []int32       // the class sizes of each pending node

	order  []int32 // the features; those before a node's count of draws are its candidates
	splits kernels.Splits
	values [2][]float32 // the candidates' features: of the best split so far, and of those being scored

	key     kernels.Key
	random  kernels.Matrix
	unused  []float32
	refills int
}

type sampleRange struct {
	from, to, buffer int32
}

// split is the best of a node's candidates. Its feature's values are in one lane of values[0].
type split struct {
	feature, left     int32
	threshold, purity float32
	lane              int
}

func newRandomSplitter(e ExtraTrees, set *kernels.Set, table *featureTable, n, classes int) *randomSplitter {
	s := &randomSplitter{ExtraTrees: e, table: table, kernels: set, classes: classes,
		order: make([]int32, len(table.byRow)), random: kernels.NewMatrix(1, 32*lanes)}
	for i := range 2 {
		s.buffers[i], s.values[i] = make([]kernels.Sample, n), kernels.Aligned(n*lanes)
	}
	return s
}

func (s *randomSplitter) tree(samples []kernels.Sample, classSizes []int32, key kernels.Key) Tree {
	// Nothing may carry over from the thread's last tree.
	s.key, s.unused, s.refills = key, nil, 0
	for i := range s.order {
		s.order[i] = int32(i)
	}
	copy(s.buffers[0], samples)
	s.ranges, s.sizes = append(s.ranges, sampleRange{to: int32(len(samples))}), append(s.sizes, classSizes...)
	// Pure leaves share the first rows of votes, one for each class.
	votes := make([]float32, s.classes*s.classes)
	for class := range s.classes {
		votes[class*s.classes+class] = 1
	}
	return s.grow(s, votes)
}

func (s *randomSplitter) settle(votes *[]float32) Node {
	last := len(s.ranges) - 1
	p, sizes := s.ranges[last], s.sizes[last*s.classes:]
	samples := s.buffers[p.buffer][p.from:p.to]

	var best split
	vote := slices.Index(sizes, int32(len(samples)))
	if vote < 0 && len(samples) >= 2*s.MinLeaf {
		best = s.bestSplit(samples, sizes)
	}
	if best.purity == 0 {
		if vote < 0 {
			vote = len(*votes) / s.classes
			for _, size := range sizes {
				*votes = append(*votes, float32(size)/float32(len(samples)))
			}
		}
		s.ranges, s.sizes = s.ranges[:last], s.sizes[:last*s.classes]
		return Node{Feature: Leaf, Next: int32(vote)}
	}

	other, middle := 1-p.buffer, p.from+best.left
	s.ranges = append(s.ranges[:last], sampleRange{middle, p.to, other}, sampleRange{p.from, middle, other})
	s.sizes = append(s.sizes, sizes...)
	partition(s.buffers[other][p.from:p.to], samples, s.values[0][best.lane:], best,
		s.sizes[(last+1)*s.classes:], s.sizes[last*s.classes:][:s.classes])
	return Node{Feature: best.feature, Threshold: best.threshold}
}

// bestSplit returns a split of purity 0 if there is none.
func (s *randomSplitter) bestSplit(samples []kernels.Sample, classSizes []int32) (best split) {
	scored, minLeaf, varies := &s.splits, int32(s.MinLeaf), false
	places := s.table.byRow
	if len(samples)*dense > len(s.buffers[0]) {
		places = s.table.byFeature
	}
	for drawn := 0; drawn < s.Candidates || !varies && drawn < len(s.order); {
		count := min(lanes, len(s.order)-drawn)
		if drawn < s.Candidates {
			count = min(lanes, s.Candidates-drawn)
		}
		s.drawCandidates(drawn, count, places)
		s.kernels.ScoreSplits(scored, s.table.values, samples, classSizes, s.values[1])

		purities := scored.Purity[:count]
		first := slices.IndexFunc(purities, func(purity float32) bool { return purity > 0 })
		if varies = varies || first >= 0; varies && drawn >= s.Candidates {
			purities = purities[:first+1] // past the budget, only the first that varies counts
		}
		// Positive floats are ordered as their bits are, which gives a maximum with no branches.
		var top uint64
		for lane, purity := range purities {
			allowed := bit(min(scored.Left[lane], int32(len(samples))-scored.Left[lane]) >= minLeaf)
			top = max(top, uint64(allowed)*(uint64(math.Float32bits(purity))*lanes+uint64(lanes-1-lane)))
		}
		if purity, lane := math.Float32frombits(uint32(top/lanes)), lanes-1-int(top%lanes); purity > best.purity {
			best = split{s.order[drawn+lane], scored.Left[lane], scored.Threshold[lane], purity, lane}
			s.values[0], s.values[1] = s.values[1], s.values[0]
		}
		drawn += count
	}
	return best
}

// drawCandidates goes on with a Fisher-Yates shuffle of the features, and puts the new ones in the first lanes.
func (s *randomSplitter) drawCandidates(drawn, count int, places []featurePlace) {
	if len(s.unused) == 0 {
		s.kernels.Uniform(s.random, s.refills, s.key)
		s.unused, s.refills = s.random.Row(0), s.refills+1
	}
	picks, rest := s.unused[:count], s.order[drawn:]
	s.splits.Position, s.unused = [lanes]float32(s.unused[lanes:]), s.unused[2*lanes:]
	for lane, pick := range picks {
		other := lane + int(float64(pick)*float64(len(rest)-lane))
		feature := rest[other]
		rest[other], rest[lane] = rest[lane], feature
		p := places[feature]
		s.splits.Offset[lane], s.splits.Stride[lane], s.splits.Part[lane] = p.offset, p.stride, p.part
	}
}

// partition copies samples to dst, left child first. rightSizes comes in with the parent's class sizes.
func partition(dst, samples []kernels.Sample, values []float32, by split, leftSizes, rightSizes []int32) {
	left, right := 0, int(by.left)
	for class, size := range rightSizes {
		lefts := deal(dst, samples[:size], values, by.threshold, left, right)
		leftSizes[class], rightSizes[class] = int32(lefts), size-int32(lefts)
		left, right = left+lefts, right+int(size)-lefts
		samples, values = samples[size:], values[min(int(size)*lanes, len(values)):]
	}
}

// deal copies each sample to the next place on the left or on the right, and returns how many went left.
// Inlined, it would run out of registers.
//
//go:noinline
func deal(dst, samples []kernels.Sample, values []float32, threshold float32, left, right int) int {
	start := left
	for i, sample := range samples {
		goesRight := bit(values[i*lanes] > threshold)
		dst[left+(right-left)&-goesRight] = sample
		left, right = left+1-goesRight, right+goesRight
	}
	return left - start
}
