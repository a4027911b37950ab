package stack

import (
	"math"

	"github.com/lncast/lncast/kernels"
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

func newScaling(pool *kernels.Pool, features *tensor.Dense) scaling {
	s, blocks := scaling{tensor.NewDense(3, features.Cols)}, min(pool.Threads(), features.Cols)
	pool.Run(blocks, func(_, block int) {
		from, to := features.Cols*block/blocks, features.Cols*(block+1)/blocks
		fitScaling(features.Matrix().ColRange(from, to), s.Row(0)[from:to], s.Row(1)[from:to], s.Row(2)[from:to])
	})
	return s
}

func fitScaling(x kernels.Matrix, factor, mean, inverse []float32) {
	means := func(add func(sums []float64, row []float32)) []float64 {
		sums := make([]float64, x.Cols)
		for i := range x.Rows {
			add(sums, x.Row(i))
		}
		for j := range sums {
			sums[j] /= float64(x.Rows)
		}
		return sums
	}
	for j, size := range means(func(sums []float64, row []float32) {
		for j, value := range row {
			sums[j] += math.Abs(float64(value))
		}
	}) {
		factor[j] = float32(4 / (size + 1e-9))
	}
	for j, m := range means(func(sums []float64, row []float32) {
		for j, value := range row {
			sums[j] += float64(squeeze(value * factor[j]))
		}
	}) {
		mean[j] = float32(m)
	}
	for j, variance := range means(func(sums []float64, row []float32) {
		for j, value := range row {
			value = squeeze(value*factor[j]) - mean[j]
			sums[j] += float64(value * value)
		}
	}) {
		if variance > 1e-9 {
			inverse[j] = float32(1 / math.Sqrt(variance))
		}
	}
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
