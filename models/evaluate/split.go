package evaluate

import "github.com/lncast/lncast/tensor"

// Split divides the known pairs into two parts of the same shape. Every other pair is unknown.
type Split struct {
	Train, HeldOut *tensor.CSR
}

// Fold returns split number index of a repeated cross-validation. Each run of the given number of folds
// shuffles the pairs anew and holds each of them out once.
func Fold(known *tensor.CSR, folds, index int, seed uint64) Split {
	places := stream(seed, shuffleStream, index/folds).Perm(known.Count())
	train := make([]tensor.Entry, 0, known.Count())
	var heldOut []tensor.Entry
	for pair := range known.Entries() {
		if places[len(train)+len(heldOut)]%folds == index%folds {
			heldOut = append(heldOut, pair)
		} else {
			train = append(train, pair)
		}
	}
	return Split{tensor.NewCSR(known.Rows, known.Cols, train), tensor.NewCSR(known.Rows, known.Cols, heldOut)}
}
