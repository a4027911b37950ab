package kernels

import (
	"fmt"
	"math"
)

// SplitLanes is the number of candidate splits that are scored at once, one to a vector lane.
const SplitLanes = 16

// Sample numbers a training example. It has two parts, so that examples which are pairs of things need not be written out.
type Sample [2]int32

// Splits holds candidate splits of a tree's node.
type Splits struct {
	// A candidate's feature is in the table at Offset plus Stride times a number of the sample's:
	// its first if Part is 0, and its second if Part is -1.
	Offset, Stride, Part [SplitLanes]int32
	// Position, in [0, 1), places the threshold between the feature's least and greatest value in the node.
	Position [SplitLanes]float32

	// Samples go left if their value is at most Threshold.
	Threshold [SplitLanes]float32
	// Purity is the sum, over both sides, of the squared class counts divided by the side's size: the highest
	// has the least Gini impurity. It is 0 if the feature is constant in the node.
	Purity [SplitLanes]float32
	// Left is the number of samples that go left.
	Left [SplitLanes]int32
}

// ScoreSplits fills in the candidates' results for a node whose samples are ordered by class, with classSizes
// in each. values receives the candidates' features, SplitLanes to a sample. Places outside the table read its last value.
func (s *Set) ScoreSplits(splits *Splits, table []float32, samples []Sample, classSizes []int32, values []float32) {
	total, signs := 0, int32(0)
	for _, size := range classSizes {
		total, signs = total+int(size), signs|size
	}
	if total != len(samples) || total == 0 || signs < 0 || len(values) < total*SplitLanes || len(table) == 0 || len(table) > math.MaxInt32 {
		panic(fmt.Sprintf("kernels: splits: %d samples, %d in the classes, room for %d values, a table of %d",
			len(samples), total, len(values), len(table)))
	}
	s.scoreSplits(splits, table, samples, classSizes, values)
}

func scoreSplitsGo(splits *Splits, table []float32, samples []Sample, classSizes []int32, values []float32) {
	for lane := range SplitLanes {
		low, high := float32(math.Inf(1)), float32(math.Inf(-1))
		for i, sample := range samples {
			value := table[min(uint32(sample[splits.Part[lane]&1]*splits.Stride[lane]+splits.Offset[lane]), uint32(len(table)-1))]
			values[i*SplitLanes+lane] = value
			low, high = min(low, value), max(high, value)
		}
		threshold := low + float32(splits.Position[lane]*(high-low))
		if !(threshold < high) { // rounding, or a range too wide for a float32
			threshold = low
		}

		var left int32
		var leftSquares, rightSquares float32
		at := lane
		for _, size := range classSizes {
			var count int32
			for range size {
				if values[at] <= threshold {
					count++
				}
				at += SplitLanes
			}
			l, r := float32(count), float32(size-count)
			left, leftSquares, rightSquares = left+count, leftSquares+float32(l*l), rightSquares+float32(r*r)
		}
		splits.Threshold[lane], splits.Left[lane], splits.Purity[lane] = threshold, left, 0
		if low < high {
			splits.Purity[lane] = leftSquares/float32(left) + rightSquares/float32(int32(len(samples))-left)
		}
	}
}
