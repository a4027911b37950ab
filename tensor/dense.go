// Package tensor holds float32 matrices on the host, dense and sparse.
package tensor

import (
	"fmt"
	"math"

	"github.com/lncast/lncast/kernels"
)

// Dense is a row-major matrix with no gaps between its rows.
type Dense struct {
	Rows, Cols int
	Data       []float32
}

// NewDense returns a matrix of zeros.
func NewDense(rows, cols int) *Dense {
	return &Dense{rows, cols, make([]float32, rows*cols)}
}

// Full returns a matrix in which every element is value.
func Full(rows, cols int, value float32) *Dense {
	d := NewDense(rows, cols)
	for i := range d.Data {
		d.Data[i] = value
	}
	return d
}

// FromSlice returns a matrix that shares data. It panics if data has not rows*cols values.
func FromSlice(rows, cols int, data []float32) *Dense {
	if len(data) != rows*cols {
		panic(fmt.Sprintf("tensor: %d values for a %dx%d matrix", len(data), rows, cols))
	}
	return &Dense{rows, cols, data}
}

// Row returns row i, which shares the matrix's memory.
func (d *Dense) Row(i int) []float32 { return d.Data[i*d.Cols : (i+1)*d.Cols] }

// At returns element (i, j).
func (d *Dense) At(i, j int) float32 { return d.Row(i)[j] }

// Set sets element (i, j).
func (d *Dense) Set(i, j int, value float32) { d.Row(i)[j] = value }

// SelectRows returns a copy of the given rows, in the given order.
func (d *Dense) SelectRows(rows []int) *Dense {
	selected := NewDense(len(rows), d.Cols)
	for i, row := range rows {
		copy(selected.Row(i), d.Row(row))
	}
	return selected
}

// Finite reports whether no element is NaN or infinite.
func (d *Dense) Finite() bool {
	const exponent, leastExponent, sign = 0x7f800000, 0x00800000, 1 << 31
	var carries uint32 // only an exponent of all ones carries into the sign
	for _, value := range d.Data {
		carries |= math.Float32bits(value)&exponent + leastExponent
	}
	return carries&sign == 0
}

// Matrix returns the kernels' view of the same memory.
func (d *Dense) Matrix() kernels.Matrix {
	return kernels.Matrix{Data: d.Data, Rows: d.Rows, Cols: d.Cols, Stride: d.Cols}
}
