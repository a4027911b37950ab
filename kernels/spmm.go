package kernels

import (
	"fmt"
	"slices"
)

// Sparse is a matrix in compressed rows whose indices have been checked, so that assembly can follow them.
type Sparse struct {
	rows, cols       int
	offsets, columns []int32
	values           []float32
}

// NewSparse checks and wraps compressed rows: row i has the rising columns columns[offsets[i]:offsets[i+1]].
// The slices must not change afterwards.
func NewSparse(rows, cols int, offsets, columns []int32, values []float32) (*Sparse, error) {
	if rows < 0 || len(offsets) != rows+1 || offsets[0] != 0 || !slices.IsSorted(offsets) ||
		int(offsets[rows]) != len(columns) || len(values) != len(columns) {
		return nil, fmt.Errorf("sparse matrix: %d offsets, %d columns and %d values do not describe %d rows",
			len(offsets), len(columns), len(values), rows)
	}
	for i := range rows {
		previous := int32(-1)
		for _, column := range columns[offsets[i]:offsets[i+1]] {
			if column <= previous || int(column) >= cols {
				return nil, fmt.Errorf("sparse matrix: row %d has column %d out of order or outside its %d", i, column, cols)
			}
			previous = column
		}
	}
	return &Sparse{rows, cols, offsets, columns, values}, nil
}

// Row returns the columns and values of row i, which must not be changed.
func (a *Sparse) Row(i int) ([]int32, []float32) {
	from, to := a.offsets[i], a.offsets[i+1]
	return a.columns[from:to], a.values[from:to]
}

// SpMM sets dst to the rows of a·x that start at row first.
func (s *Set) SpMM(dst Matrix, a *Sparse, first int, x Matrix) {
	x.require("spmm: x", a.cols, x.Cols)
	dst.require("spmm: result", dst.Rows, x.Cols)
	requireRange("spmm: rows", first, first+dst.Rows, a.rows, 1)
	s.spmm(dst, x, a.offsets[first:], a.columns, a.values)
}

// AddSpMMT adds what one row of a contributes to aᵀ·x, given the same row of x. dst holds the rows of that
// product that start at row first. A matrix that is used often and whole is better transposed once.
func (s *Set) AddSpMMT(dst Matrix, first int, a *Sparse, row int, x []float32) {
	dst.require("spmmt: result", dst.Rows, len(x))
	requireRange("spmmt: rows", first, first+dst.Rows, a.cols, 1)
	columns, values := a.Row(row)
	from, _ := slices.BinarySearch(columns, int32(first))
	to, _ := slices.BinarySearch(columns, int32(first+dst.Rows))
	if from < to {
		s.scatter(dst, x, columns[from:to], values[from:to], first)
	}
}

func spmmGo(dst, x Matrix, offsets, columns []int32, values []float32) {
	for i := range dst.Rows {
		sum := dst.Row(i)
		clear(sum)
		for p := offsets[i]; p < offsets[i+1]; p++ {
			addScaled(sum, values[p], x.Row(int(columns[p])))
		}
	}
}

func scatterGo(dst Matrix, x []float32, columns []int32, values []float32, first int) {
	for p, column := range columns {
		addScaled(dst.Row(int(column)-first), values[p], x)
	}
}

func addScaled(sum []float32, scale float32, x []float32) {
	for j, value := range x[:len(sum)] {
		sum[j] += scale * value
	}
}
