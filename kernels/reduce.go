package kernels

import "math"

// RowSum sets the column dst to the sum of each row of x.
func (s *Set) RowSum(dst, x Matrix) {
	x.require("row sum: x", x.Rows, x.Cols)
	dst.require("row sum: result", x.Rows, 1)
	s.rowSum(dst, x)
}

// RowDot sets the column dst to the dot product of each row of a with the same row of b.
func (s *Set) RowDot(dst, a, b Matrix) {
	a.require("row dot: a", a.Rows, a.Cols)
	b.require("row dot: b", a.Rows, a.Cols)
	dst.require("row dot: result", a.Rows, 1)
	s.rowDot(dst, a, b)
}

// Cutoff sets the column dst to a value for each row of x that just its k largest elements exceed.
// Where a tie makes that impossible, fewer do.
func (s *Set) Cutoff(dst, x Matrix, k int) {
	x.require("cutoff: x", x.Rows, x.Cols)
	dst.require("cutoff: result", x.Rows, 1)
	for i := range x.Rows {
		// Bisect over all finite floats in their order, which takes at most 32 counts.
		low, high := -rankOfMax, rankOfMax
		for low < high {
			middle := (low + high) >> 1
			switch count := s.countAbove(x.Row(i), floatOfRank(middle)); {
			case count > k:
				low = middle + 1
			case count < k:
				high = middle
			default:
				low, high = middle, middle
			}
		}
		dst.Row(i)[0] = floatOfRank(high)
	}
}

const rankOfMax int64 = 0x7f7fffff // the bits of the largest float32

func floatOfRank(rank int64) float32 {
	if rank < 0 {
		return -math.Float32frombits(uint32(-rank))
	}
	return math.Float32frombits(uint32(rank))
}

func rowSumGo(dst, x Matrix) {
	for i := range x.Rows {
		var sum float64
		for _, value := range x.Row(i) {
			sum += float64(value)
		}
		dst.Row(i)[0] = float32(sum)
	}
}

func rowDotGo(dst, a, b Matrix) {
	for i := range a.Rows {
		var sum float32
		right := b.Row(i)
		for j, left := range a.Row(i) {
			sum += left * right[j]
		}
		dst.Row(i)[0] = sum
	}
}

func countAboveGo(x []float32, threshold float32) (count int) {
	for _, value := range x {
		if value > threshold {
			count++
		}
	}
	return count
}
