package bench

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/nn"
	"github.com/lncast/lncast/tensor"
)

func newRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }

// matrix returns normal numbers with no gaps between rows, as the peers have them.
func matrix(rows, cols int) kernels.Matrix {
	m := kernels.Matrix{Data: kernels.Aligned(rows * cols), Rows: rows, Cols: cols, Stride: cols}
	copy(m.Data, nn.Normal().Draw(rows, cols, newRandom()).Data)
	return m
}

// skewedLinks has the distribution of random_associations in peers/resgcna.py.
func skewedLinks(rows, cols, count int) (*tensor.CSR, error) {
	if count > rows*cols {
		return nil, fmt.Errorf("%d links do not fit in %d x %d", count, rows, cols)
	}
	// Weighted draws without repeats are the cells whose exponential clocks ring first.
	type clock struct {
		cell int
		time float64
	}
	random, clocks, latest := newRandom(), []clock{}, math.Inf(1)
	keepFirst := func() {
		slices.SortFunc(clocks, func(a, b clock) int { return cmp.Compare(a.time, b.time) })
		clocks = clocks[:count]
		latest = clocks[count-1].time
	}
	for cell := range rows * cols {
		if time := random.ExpFloat64() * math.Pow(float64((cell/cols+3)*(cell%cols+3)), 0.8); time < latest {
			if clocks = append(clocks, clock{cell, time}); len(clocks) > 2*count {
				keepFirst()
			}
		}
	}
	keepFirst()
	entries := make([]tensor.Entry, count)
	for i, c := range clocks {
		entries[i] = tensor.Entry{Row: c.cell / cols, Col: c.cell % cols, Value: 1}
	}
	return tensor.NewCSR(rows, cols, entries), nil
}
