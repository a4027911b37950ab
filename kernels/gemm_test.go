package kernels

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

// product returns random operands and options for an m x n result, and its definition.
func (t *trial) product(m, n, k int, aLayout, bLayout Layout) (Product, func(i, j int) float64) {
	p := Product{A: t.matrix(m, k), B: t.matrix(k, n), ALayout: aLayout, BLayout: bLayout, ReLU: t.random.IntN(2) == 0}
	a, b := p.A.at, p.B.at
	if aLayout == Transposed {
		stored := t.matrix(k, m)
		p.A, a = stored, func(i, l int) float64 { return stored.at(l, i) }
	}
	source := Plain
	if bLayout == Transposed || bLayout == Packed && t.random.IntN(2) == 0 {
		stored := t.matrix(n, k)
		p.B, source, b = stored, Transposed, func(l, j int) float64 { return stored.at(j, l) }
	}
	if bLayout == Packed {
		packed := t.matrix(t.PackedShape(k, n))
		t.Pack(packed, p.B, source, 0, packed.Rows)
		p.B = packed
	}
	bias, addend := NewMatrix(1, 1), NewMatrix(1, 1)
	if t.random.IntN(2) == 0 {
		bias = t.matrix(1, n)
		p.Bias = bias
	}
	if t.random.IntN(2) == 0 {
		p.Addend = t.matrix(m, n)
		addend = p.Addend.clone()
	}
	return p, func(i, j int) float64 {
		value := sum(k, func(l int) float64 { return a(i, l) * b(l, j) }) + bias.at(i, j) + addend.at(i, j)
		if p.ReLU {
			return max(value, 0)
		}
		return value
	}
}

func eachLayout(test func(a, b Layout)) {
	for _, a := range []Layout{Plain, Transposed} {
		for _, b := range []Layout{Plain, Transposed, Packed} {
			test(a, b)
		}
	}
}

func TestGemm(t *testing.T) {
	onEachShape(t, func(t *trial, m, n int) {
		eachLayout(func(a, b Layout) {
			k := widths[t.random.IntN(13)]
			p, want := t.product(m, n, k, a, b)
			c := t.matrix(m, n)
			if !p.Addend.absent() && t.random.IntN(2) == 0 {
				c = p.Addend
			}
			t.Gemm(c, p)
			t.expect(fmt.Sprint("layouts ", a, b, " depth ", k), c, 2e-5, want)
		})
	})
}

func TestGemmAcrossBlocksGivesTheSameBitsInParallel(t *testing.T) {
	pool := NewPool(0)
	defer pool.Close()
	onEachSet(t, func(t *trial) {
		for _, shape := range [][3]int{{4*blockRows + 5, 70, 11}, {29, 131, 2*blockDepth + 3}, {1301, 1, 523}} {
			eachLayout(func(a, b Layout) {
				p, want := t.product(shape[0], shape[1], shape[2], a, b)
				serial, parallel := NewMatrix(shape[0], shape[1]), NewMatrix(shape[0], shape[1])
				t.Gemm(serial, p)
				t.ParallelGemm(pool, parallel, p)
				t.expect("serial", serial, 2e-4, want)
				t.expect("parallel", parallel, 0, serial.at)
				t.checkGuards()
			})
		}
	})
}

func TestGemmPacksAnOperandWhoseRowsAlias(t *testing.T) {
	onEachSet(t, func(t *trial) {
		a, b, c := t.matrix(packRows+1, 19), t.strided(19, 100, 1024), t.matrix(packRows+1, 100)
		t.Gemm(c, Product{A: a, B: b})
		t.expect("product", c, 1e-5, func(i, j int) float64 { return sum(19, func(k int) float64 { return a.at(i, k) * b.at(k, j) }) })
		t.checkGuards()
	})
}

func TestTranspose(t *testing.T) {
	onEachShape(t, func(t *trial, rows, cols int) {
		for _, src := range []Matrix{t.matrix(rows, cols), t.matrix(cols, rows)} {
			dst := t.matrix(src.Cols, src.Rows)
			t.Transpose(dst, src)
			t.expect("transpose", dst, 0, func(i, j int) float64 { return src.at(j, i) })
		}
	})
}

func TestShapesAreCheckedBeforeAssemblyRuns(t *testing.T) {
	onEachSet(t, func(t *trial) {
		assert.PanicsWithValue(t, "kernels: gemm: b is 4x5 (stride 16, 64 values), want 3x5", func() {
			t.Gemm(NewMatrix(2, 5), Product{A: NewMatrix(2, 3), B: NewMatrix(4, 5)})
		})
		short := Matrix{make([]float32, 9), 2, 5, 5}
		assert.Panics(t, func() { t.Binary(Add, short, NewMatrix(2, 5), NewMatrix(2, 5)) })
		assert.Panics(t, func() { t.Sigmoid(NewMatrix(2, 5), short) })
	})
}
