package hgcgan

import (
	"math"
	"math/rand/v2"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/nn"
	"github.com/lncast/lncast/tensor"
)

// scaling turns k-mer frequencies into features. Its two rows hold what to take from each frequency,
// and what to multiply the rest by.
type scaling struct{ *tensor.Dense }

func (s scaling) apply(frequencies *tensor.Dense) *tensor.Dense {
	features := tensor.NewDense(frequencies.Rows, frequencies.Cols)
	for i := range features.Rows {
		for j, frequency := range frequencies.Row(i) {
			features.Set(i, j, (frequency-s.At(0, j))*s.At(1, j))
		}
	}
	return features
}

// newFeatures returns each kind's fixed features: noise, except for lncRNAs if any has a sequence.
// Then it also returns the scaling of their k-mers.
func (m *Model) newFeatures(data *dataset.Dataset, random *rand.Rand) (features [kinds]*tensor.Dense, s scaling) {
	for k, count := range nodeCounts(data) {
		if count > 0 {
			features[k] = nn.Uniform(0, 1).Draw(count, m.Width, random)
		}
	}
	if data.Sequences == nil {
		return features, s
	}
	frequencies := tensor.NewDense(len(data.LncRNAs), 1<<(2*m.K))
	var with, without []int
	for i, transcripts := range data.Sequences {
		if dataset.KmerFrequencies(transcripts, m.K, frequencies.Row(i)) > 0 {
			with = append(with, i)
		} else {
			without = append(without, i)
		}
	}
	if len(with) == 0 {
		return features, s
	}
	s = standardising(frequencies.SelectRows(with))
	for _, i := range without {
		copy(frequencies.Row(i), s.Row(0)) // it passes for an average lncRNA
	}
	if m.Variant == Paper {
		copy(s.Row(1), tensor.Full(1, s.Cols, 1).Data)
		clear(s.Row(0))
	}
	features[lncRNA] = s.apply(frequencies)
	return features, s
}

// nodeCounts leaves out miRNAs that no relation reaches.
func nodeCounts(data *dataset.Dataset) [kinds]int {
	counts := [kinds]int{lncRNA: len(data.LncRNAs), disease: len(data.Diseases)}
	if data.LncRNAMiRNA != nil || data.MiRNADisease != nil {
		counts[miRNA] = len(data.MiRNAs)
	}
	return counts
}

// standardising returns the scaling that gives each k-mer mean 0 and deviation 1, or 0 if it never varies.
func standardising(frequencies *tensor.Dense) scaling {
	s, n := scaling{tensor.NewDense(2, frequencies.Cols)}, float64(frequencies.Rows)
	sums, squares := make([]float64, s.Cols), make([]float64, s.Cols)
	for i := range frequencies.Rows {
		for j, frequency := range frequencies.Row(i) {
			sums[j], squares[j] = sums[j]+float64(frequency), squares[j]+float64(frequency)*float64(frequency)
		}
	}
	for j := range s.Cols {
		mean := sums[j] / n
		s.Set(0, j, float32(mean))
		if variance := squares[j]/n - mean*mean; variance > 1e-14 {
			s.Set(1, j, float32(1/math.Sqrt(variance)))
		}
	}
	return s
}
