package kernels

import (
	"fmt"
	"unsafe"
)

// Matrix is a row-major view of float32 values: element (i, j) is Data[i*Stride+j].
// An input with Stride 0 repeats one row. The zero Matrix stands for an absent operand.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// lineFloats is the number of float32 values in a cache line.
const lineFloats = 16

// NewMatrix returns a matrix of zeros laid out as the kernels like it; see [Stride].
func NewMatrix(rows, cols int) Matrix {
	stride := Stride(cols)
	return Matrix{Aligned(rows * stride), rows, cols, stride}
}

// Stride returns the best row stride for a matrix of the given width. Rows start on a cache line,
// and long rows span an odd number of lines, so that a column spreads over all the sets of the cache.
func Stride(cols int) int {
	if cols == 1 {
		return 1
	}
	lines := ceilDiv(cols, lineFloats)
	if lines%8 == 0 {
		lines++
	}
	return lines * lineFloats
}

// Aligned returns n zeros that start on a cache line.
func Aligned(n int) []float32 {
	data := make([]float32, n+lineFloats)
	skip := int(-uintptr(unsafe.Pointer(&data[0])) / 4 % lineFloats)
	return data[skip : skip+n : skip+n]
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 {
	return m.Data[i*m.Stride:][:m.Cols]
}

// RowRange returns the view of rows [from, to).
func (m Matrix) RowRange(from, to int) Matrix {
	return m.view(from*m.Stride, to-from, m.Cols)
}

// ColRange returns the view of columns [from, to).
func (m Matrix) ColRange(from, to int) Matrix {
	return m.view(from, m.Rows, to-from)
}

func (m Matrix) view(offset, rows, cols int) Matrix {
	switch {
	case m.absent():
		return Matrix{}
	case rows == 0 || cols == 0:
		offset = 0
	}
	return Matrix{m.Data[offset:], rows, cols, m.Stride}
}

// Repeat returns a view in which the first row stands the given number of times.
func (m Matrix) Repeat(rows int) Matrix {
	return Matrix{m.Data, rows, m.Cols, 0}
}

func (m Matrix) absent() bool { return m.Data == nil }

// require panics unless m has the given shape and its data holds it. Assembly trusts this check.
func (m *Matrix) require(what string, rows, cols int) {
	if m.Rows != rows || m.Cols != cols || rows|cols|m.Stride < 0 || len(m.Data) < (rows-1)*m.Stride+cols {
		m.reject(what, rows, cols)
	}
}

func (m *Matrix) reject(what string, rows, cols int) {
	if m.Rows == rows && m.Cols == cols && rows*cols == 0 {
		return
	}
	panic(fmt.Sprintf("kernels: %s is %dx%d (stride %d, %d values), want %dx%d",
		what, m.Rows, m.Cols, m.Stride, len(m.Data), rows, cols))
}

// requireRange panics unless [from, to) lies within n items and starts at a multiple of unit.
func requireRange(what string, from, to, n, unit int) {
	if from < 0 || from > to || to > n || from%unit != 0 {
		panic(fmt.Sprintf("kernels: %s [%d, %d) of %d, in units of %d", what, from, to, n, unit))
	}
}

// flatten views matrices that have one shape and no gaps as one long row, so that short rows fill vectors.
func flatten(matrices ...*Matrix) {
	for _, m := range matrices {
		if m.Stride != m.Cols {
			return
		}
	}
	for _, m := range matrices {
		m.Rows, m.Cols = 1, m.Rows*m.Cols
	}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
