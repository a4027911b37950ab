//go:build linux || darwin

package kernels

import (
	"os"
	"runtime/debug"
	"syscall"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
)

// fenced returns a matrix that ends where readable memory does. Guard values miss a read whose result is dropped.
func (t *trial) fenced(rows, cols int) Matrix {
	page := os.Getpagesize()
	memory, err := syscall.Mmap(-1, 0, 2*page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, syscall.Munmap(memory)) })
	require.NoError(t, syscall.Mprotect(memory[page:], syscall.PROT_NONE))
	return Matrix{unsafe.Slice((*float32)(unsafe.Pointer(&memory[page-4*rows*cols])), rows*cols), rows, cols, cols}
}

func TestTailsTouchNothingPastTheEnd(t *testing.T) {
	onEachSet(t, func(t *trial) {
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
		const rows = 7
		for cols := 1; cols <= 2*t.lanes+1; cols++ {
			x, y, z, dst := t.fenced(rows, cols), t.fenced(rows, cols), t.fenced(rows, cols), t.fenced(rows, cols)
			square, bias, turned := t.fenced(rows, rows), t.fenced(1, cols), t.fenced(cols, rows)
			column, other, stats := t.fenced(rows, 1), t.fenced(rows, 1), t.fenced(rows, 2)
			sparse, _ := t.sparse(rows, rows)
			require.NotPanics(t, func() {
				t.Gemm(dst, Product{A: square, B: x, Bias: bias, Addend: y})
				t.Transpose(turned, x)
				t.SpMM(dst, sparse, 0, x)
				t.Binary(Add, dst, x, bias)
				t.Sigmoid(dst, x)
				t.RowDot(column, x, y)
				t.Cutoff(column, x, 1)
				t.Norm(dst, stats, x, column, other, y, true)
				t.Adam(dst, y, z, x, Adam{Rate: 1, Epsilon: 1}, 1)
				t.Uniform(dst, 0, Key{})
			}, "%d columns", cols)
		}
		beyond := t.fenced(1, 3)
		beyond.Data, beyond.Cols = unsafe.Slice(&beyond.Data[0], 4), 4
		require.Panics(t, func() { t.RowSum(NewMatrix(1, 1), beyond) }, "the fence stops a read")
	})
}
