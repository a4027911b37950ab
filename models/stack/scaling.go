package stack

import (
	"math"

	"github.com/lncast/lncast/tensor"
)

// scaling squeezes each feature's long tail and standardises it. Its three rows hold the factor
// before the squeeze, the mean after it, and the reciprocal deviation.
type scaling struct{ *tensor.Dense }

// squeeze is close to log2(1+x), and odd. It reads the logarithm off the float's bits.
func squeeze(x float32) float32 {
	const sign, one = 1 << 31, 0x3f800000
	bits := math.Float32bits(x)
	size := float32(math.Float32bits(1+math.Float32frombits(bits&^sign))-one) / (1 << 23)
	return math.Float32frombits(math.Float32bits(size) | bits&sign)
}

func newScaling(features *tensor.Dense) scaling {
	s := scaling{tensor.NewDense(3, features.Cols)}
	means := func(f func(j int, x float32) float32) []float64 {
		sums := make([]float64, features.Cols)
		for i := range features.Rows {
			for j, x := range features.Row(i) {
				sums[j] += float64(f(j, x))
			}
		}
		for j := range sums {
			sums[j] /= float64(features.Rows)
		}
		return sums
	}
	factor, mean, inverse := s.Row(0), s.Row(1), s.Row(2)
	for j, size := range means(func(_ int, x float32) float32 { return max(x, -x) }) {
		factor[j] = float32(4 / (size + 1e-9))
	}
	for j, m := range means(func(j int, x float32) float32 { return squeeze(x * factor[j]) }) {
		mean[j] = float32(m)
	}
	for j, variance := range means(func(j int, x float32) float32 { x = squeeze(x*factor[j]) - mean[j]; return x * x }) {
		if variance > 1e-9 {
			inverse[j] = float32(1 / math.Sqrt(variance))
		}
	}
	return s
}

// apply works in place.
func (s scaling) apply(features []float32) {
	factor, mean, inverse := s.Row(0), s.Row(1), s.Row(2)
	for ; len(features) > 0; features = features[s.Cols:] {
		for j, x := range features[:s.Cols] {
			features[j] = (squeeze(x*factor[j]) - mean[j]) * inverse[j]
		}
	}
}
