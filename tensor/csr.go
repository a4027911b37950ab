package tensor

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
)

// CSR is a sparse matrix in compressed rows. Row i has the columns Columns[Offsets[i]:Offsets[i+1]],
// in rising order, with their values at the same places in Values.
type CSR struct {
	Rows, Cols int
	Offsets    []int32
	Columns    []int32
	Values     []float32
}

// Entry is one stored element of a sparse matrix.
type Entry struct {
	Row, Col int
	Value    float32
}

// NewCSR builds a matrix from entries in any order. Of several at one place, the first stands.
// It panics if an entry lies outside the matrix.
func NewCSR(rows, cols int, entries []Entry) *CSR {
	ends := make([]int, rows+1)
	for _, e := range entries {
		if e.Row < 0 || e.Row >= rows || e.Col < 0 || e.Col >= cols {
			panic(fmt.Sprintf("tensor: entry (%d, %d) in a %dx%d matrix", e.Row, e.Col, rows, cols))
		}
		ends[e.Row+1]++
	}
	for i := range rows {
		ends[i+1] += ends[i]
	}
	type cell struct {
		col   int32
		value float32
	}
	byRow := make([]cell, len(entries))
	for _, e := range entries {
		byRow[ends[e.Row]] = cell{int32(e.Col), e.Value}
		ends[e.Row]++
	}

	m := &CSR{rows, cols, make([]int32, rows+1), make([]int32, 0, len(entries)), make([]float32, 0, len(entries))}
	start := 0
	for i, end := range ends[:rows] {
		row := byRow[start:end]
		slices.SortStableFunc(row, func(a, b cell) int { return cmp.Compare(a.col, b.col) })
		for _, c := range slices.CompactFunc(row, func(a, b cell) bool { return a.col == b.col }) {
			m.Columns, m.Values = append(m.Columns, c.col), append(m.Values, c.value)
		}
		m.Offsets[i+1], start = int32(len(m.Columns)), end
	}
	return m
}

// Count returns the number of stored elements.
func (m *CSR) Count() int { return len(m.Columns) }

// Degree returns the number of stored elements in row i.
func (m *CSR) Degree(i int) int { return int(m.Offsets[i+1] - m.Offsets[i]) }

// Row returns the columns of row i's stored elements, in rising order.
func (m *CSR) Row(i int) []int32 { return m.Columns[m.Offsets[i]:m.Offsets[i+1]] }

// RowValues returns the values that go with Row(i).
func (m *CSR) RowValues(i int) []float32 { return m.Values[m.Offsets[i]:m.Offsets[i+1]] }

// Has reports whether element (i, j) is stored.
func (m *CSR) Has(i, j int) bool {
	_, found := slices.BinarySearch(m.Row(i), int32(j))
	return found
}

// Entries yields the stored elements, row by row.
func (m *CSR) Entries() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for i := range m.Rows {
			for p := m.Offsets[i]; p < m.Offsets[i+1]; p++ {
				if !yield(Entry{i, int(m.Columns[p]), m.Values[p]}) {
					return
				}
			}
		}
	}
}

// Transpose returns the transpose, as a new matrix.
func (m *CSR) Transpose() *CSR {
	entries := make([]Entry, 0, m.Count())
	for e := range m.Entries() {
		entries = append(entries, Entry{e.Col, e.Row, e.Value})
	}
	return NewCSR(m.Cols, m.Rows, entries)
}

// Dense returns the same matrix with its zeros written out.
func (m *CSR) Dense() *Dense {
	d := NewDense(m.Rows, m.Cols)
	for e := range m.Entries() {
		d.Set(e.Row, e.Col, e.Value)
	}
	return d
}
