package kernels

import "math"

// CrossEntropy compares sigmoid(logits) with the rows of targets that start at row first.
// The column loss receives each row's summed binary cross-entropy, and slope its derivative by each logit.
func (s *Set) CrossEntropy(loss, slope, logits Matrix, targets *Sparse, first int) {
	logits.require("cross-entropy: logits", logits.Rows, targets.cols)
	slope.require("cross-entropy: slope", logits.Rows, logits.Cols)
	loss.require("cross-entropy: loss", logits.Rows, 1)
	requireRange("cross-entropy: rows", first, first+logits.Rows, targets.rows, 1)
	// A cell costs softplus(z) - target·z: the kernel takes every target for 0, and the few others follow.
	s.crossEntropy(loss, slope, logits)
	for i := range logits.Rows {
		columns, values := targets.Row(first + i)
		z, d := logits.Row(i), slope.Row(i)
		var linear float32
		for p, j := range columns {
			linear += values[p] * z[j]
			d[j] -= values[p]
		}
		loss.Row(i)[0] -= linear
	}
}

func crossEntropyGo(loss, slope, logits Matrix) {
	for i := range logits.Rows {
		var sum float64
		out := slope.Row(i)
		for j, z := range logits.Row(i) {
			var e float64
			out[j], e = logistic(z)
			sum += float64(max(z, 0)) + math.Log1p(e)
		}
		loss.Row(i)[0] = float32(sum)
	}
}
