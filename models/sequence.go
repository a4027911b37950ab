package models

import (
	"errors"
	"fmt"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

// SequenceBatch is how many rows of k-mer frequencies are handed to a [SequenceScorer] at a time.
const SequenceBatch = 128

// ErrNoSequences says that a model knows nothing of sequences.
var ErrNoSequences = errors.New("the model was trained without sequences")

// Frequencies returns the k-mer frequencies of the listed lncRNAs, one row each. An lncRNA that has
// no k-mer is an error that names it, and so is a k of 0, as from a model trained without sequences.
func Frequencies(data *dataset.Dataset, lncRNAs []int, k int) (*tensor.Dense, error) {
	frequencies := tensor.NewDense(len(lncRNAs), 1<<(2*k))
	for i, lncRNA := range lncRNAs {
		name := data.LncRNAs[lncRNA]
		switch {
		case k == 0:
			return nil, fmt.Errorf("the sequence of %q cannot be scored: %w", name, ErrNoSequences)
		case data.Sequences == nil || len(data.Sequences[lncRNA]) == 0:
			return nil, fmt.Errorf("%q has no sequence", name)
		case dataset.KmerFrequencies(data.Sequences[lncRNA], k, frequencies.Row(i)) > 0:
			continue
		}
		for _, transcript := range data.Sequences[lncRNA] {
			if len(transcript) >= k {
				return nil, fmt.Errorf("the sequence of %q has no k = %d bases in a row that are all unambiguous", name, k)
			}
		}
		return nil, fmt.Errorf("the sequence of %q is shorter than k = %d", name, k)
	}
	return frequencies, nil
}
