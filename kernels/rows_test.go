package kernels

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sigmoid64(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

func sign(x float64) float64 { return max(-1, min(1, x*math.MaxFloat64)) }

func TestBinary(t *testing.T) {
	definitions := [binaryOps]func(a, b float64) float64{
		Add:         func(a, b float64) float64 { return a + b },
		Sub:         func(a, b float64) float64 { return a - b },
		Mul:         func(a, b float64) float64 { return a * b },
		Div:         func(a, b float64) float64 { return a / b },
		Gate:        func(a, b float64) float64 { return a * max(sign(b), 0) },
		TimesSign:   func(a, b float64) float64 { return a * sign(b) },
		SigmoidGrad: func(a, b float64) float64 { return a * b * (1 - b) },
		second:      func(_, b float64) float64 { return b },
	}
	onEachShape(t, func(t *trial, rows, cols int) {
		for op := range binaryOps {
			for _, b := range []Matrix{t.matrix(rows, cols), t.matrix(1, cols), t.matrix(rows, 1), t.matrix(1, 1)} {
				if op != Div && t.random.IntN(2) == 0 {
					b.Data[0] = 0
				}
				a, dst := t.matrix(rows, cols), t.matrix(rows, cols)
				t.Binary(op, dst, a, b)
				t.expect(op.String(), dst, 3e-7, func(i, j int) float64 { return definitions[op](a.at(i, j), b.at(i, j)) })
			}
		}
	})
}

func TestSigmoid(t *testing.T) {
	onEachShape(t, func(t *trial, rows, cols int) {
		x, dst := t.matrix(rows, cols).change(func(v float32) float32 { return v * v * v * 10 }), t.matrix(rows, cols)
		t.Sigmoid(dst, x)
		for i := range rows {
			for j := range cols {
				// Small results must be right in their own terms, since they are ranked.
				want := sigmoid64(max(x.at(i, j), -logisticLimit))
				if !(math.Abs(dst.at(i, j)/want-1) < 1e-6) {
					t.Fatalf("sigmoid(%v) is %v, want %v", x.at(i, j), dst.at(i, j), want)
				}
			}
		}
	})
}

func TestRowSumAndDot(t *testing.T) {
	onEachShape(t, func(t *trial, rows, cols int) {
		a, b, dst := t.matrix(rows, cols), t.matrix(rows, cols), t.matrix(rows, 1)
		t.RowSum(dst, a)
		t.expect("sum", dst, 1e-5, func(i, _ int) float64 { return sum(cols, func(j int) float64 { return a.at(i, j) }) })
		t.RowDot(dst, a, b)
		t.expect("dot", dst, 2e-5, func(i, _ int) float64 { return sum(cols, func(j int) float64 { return a.at(i, j) * b.at(i, j) }) })
	})
}

func TestCutoff(t *testing.T) {
	onEachShape(t, func(t *trial, rows, cols int) {
		x, dst, k := t.matrix(rows, cols), t.matrix(rows, 1), t.random.IntN(cols+2)
		if t.random.IntN(2) == 0 {
			x.change(func(v float32) float32 { return float32(int(4 * v)) })
		}
		t.Cutoff(dst, x, k)
		for i := range rows {
			want := cols
			if sorted := slices.Sorted(slices.Values(x.Row(i))); k < cols {
				want = countAboveGo(sorted, sorted[cols-1-k])
			}
			require.Equal(t, want, countAboveGo(x.Row(i), dst.Row(i)[0]))
		}
	})
}

func TestNormAndItsGradient(t *testing.T) {
	onEachShape(t, func(t *trial, rows, cols int) {
		x := t.matrix(rows, cols).change(func(v float32) float32 { return v + 3 })
		gain, bias, y, stats, n := t.matrix(rows, 1), t.matrix(rows, 1), t.matrix(rows, cols), t.matrix(rows, 2), float64(cols)
		mean, inverse := make([]float64, rows), make([]float64, rows)
		for i := range rows {
			mean[i] = sum(cols, func(j int) float64 { return x.at(i, j) }) / n
			inverse[i] = 1 / math.Sqrt(sum(cols, func(j int) float64 { return math.Pow(x.at(i, j)-mean[i], 2) })/n+1e-5)
		}
		standard := func(i, j int) float64 { return (x.at(i, j) - mean[i]) * inverse[i] }
		plain := func(i, j int) float64 { return standard(i, j)*gain.at(i, 0) + bias.at(i, 0) }

		t.Norm(y, stats, x, gain, bias, Matrix{}, false)
		t.expect("norm", y, 1e-4, plain)
		residual := t.matrix(rows, cols)
		t.Norm(y, stats, x, gain, bias, residual, true)
		t.expect("fused norm", y, 1e-4, func(i, j int) float64 { return max(0, plain(i, j)+residual.at(i, j)) })

		dy, dx, dgain, dbias := t.matrix(rows, cols), t.matrix(rows, cols), t.matrix(rows, 1), t.matrix(rows, 1)
		t.NormGrad(dx, dgain, dbias, dy, x, stats, gain)
		t.expect("dbias", dbias, 1e-4, func(i, _ int) float64 { return sum(cols, func(j int) float64 { return dy.at(i, j) }) })
		t.expect("dgain", dgain, 1e-4, func(i, _ int) float64 {
			return sum(cols, func(j int) float64 { return dy.at(i, j) * standard(i, j) })
		})
		t.expect("dx", dx, 1e-3, func(i, j int) float64 {
			return gain.at(i, 0) * inverse[i] * (dy.at(i, j) - dbias.at(i, 0)/n - standard(i, j)*dgain.at(i, 0)/n)
		})
	})
}

func TestCrossEntropy(t *testing.T) {
	onEachShape(t, func(t *trial, rows, cols int) {
		targets, dense := t.sparse(rows+1, cols)
		z := t.matrix(rows, cols).change(func(v float32) float32 { return v * v * v * 5 })
		loss, slope := t.matrix(rows, 1), t.matrix(rows, cols)
		t.CrossEntropy(loss, slope, z, targets, 1)
		t.expect("slope", slope, 1e-6, func(i, j int) float64 { return sigmoid64(z.at(i, j)) - dense.at(i+1, j) })
		t.expect("loss", loss, 5e-5, func(i, _ int) float64 {
			return sum(cols, func(j int) float64 { return math.Log1p(math.Exp(z.at(i, j))) - dense.at(i+1, j)*z.at(i, j) })
		})
	})
}

// A training that has gone wrong must show it in the loss, so nothing on the way there may swallow a NaN.
func TestNaNReachesTheLoss(t *testing.T) {
	onEachSet(t, func(t *trial) {
		a, product, normed, loss := t.matrix(1, 5), t.matrix(1, 20), t.matrix(1, 20), t.matrix(1, 1)
		a.Data[2] = float32(math.NaN())
		t.Gemm(product, Product{A: a, B: t.matrix(5, 20), ReLU: true})
		t.Norm(normed, t.matrix(1, 2), product, t.matrix(1, 1), t.matrix(1, 1), Matrix{}, true)
		t.Binary(Gate, normed, normed, normed)
		t.Sigmoid(normed, normed)
		targets, err := NewSparse(1, 20, []int32{0, 0}, nil, nil)
		require.NoError(t, err)
		t.CrossEntropy(loss, product, normed, targets, 0)
		assert.True(t, math.IsNaN(loss.at(0, 0)))
	})
}
