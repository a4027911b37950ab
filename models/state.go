package models

import (
	"fmt"

	"github.com/lncast/lncast/tensor"
)

// State is what a model has learned, as named arrays. It shares the model's memory and must not be changed.
type State struct {
	Floats map[string]*tensor.Dense
	Ints   map[string][]int32
}

// Matrix returns the named matrix, or an error if it is missing or is not rows x cols.
// A negative size stands for any.
func (s State) Matrix(name string, rows, cols int) (*tensor.Dense, error) {
	m := s.Floats[name]
	if m == nil {
		return nil, fmt.Errorf("matrix %q is missing", name)
	}
	if rows < 0 {
		rows = m.Rows
	}
	if cols < 0 {
		cols = m.Cols
	}
	if m.Rows != rows || m.Cols != cols {
		return nil, fmt.Errorf("matrix %q is %dx%d, want %dx%d", name, m.Rows, m.Cols, rows, cols)
	}
	return m, nil
}
