package nn

import (
	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/tensor"
)

// BinaryCrossEntropy returns the mean, over all cells, of the cross-entropy between sigmoid(logits) and targets.
func BinaryCrossEntropy(logits *autograd.Value, targets *autograd.Sparse) *autograd.Value {
	return logits.CrossEntropy(targets).Sum().Scale(1 / float32(logits.Rows()*logits.Cols()))
}

// RowCrossEntropy returns the mean, over rows, of the summed cross-entropy between
// sigmoid(logits) and targets that are computed rather than fixed.
func RowCrossEntropy(logits, targets *autograd.Value) *autograd.Value {
	zeros := autograd.NewSparse(tensor.NewCSR(logits.Rows(), logits.Cols(), nil))
	return logits.CrossEntropy(zeros).Sub(logits.RowDot(targets)).Mean()
}

// SquaredDistance returns the mean, over rows, of the squared distance between a row of a and the same row of b.
func SquaredDistance(a, b *autograd.Value) *autograd.Value {
	difference := a.Sub(b)
	return difference.RowDot(difference).Mean()
}
