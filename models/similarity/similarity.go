// Package similarity measures how alike two lncRNAs or two diseases are, and links each to its nearest
// (ResGCN-A's equations 1-10). It never holds an lncRNA x lncRNA matrix.
package similarity

import (
	"context"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/tensor"
)

// Measure is a square similarity matrix that is computed one row at a time.
type Measure struct {
	// Size is the number of nodes.
	Size int
	// Row writes node i's similarity to every node into row, which has Size elements.
	// It is safe for concurrent use.
	Row func(i int, row []float64)
}

// Mean returns the average of two measures over the same nodes.
func Mean(a, b *Measure) *Measure {
	return &Measure{a.Size, func(i int, row []float64) {
		other := make([]float64, len(row))
		a.Row(i, row)
		b.Row(i, other)
		for j := range row {
			row[j] = (row[j] + other[j]) / 2
		}
	}}
}

// Dense returns the whole matrix.
func (m *Measure) Dense(ctx context.Context, pool *kernels.Pool) (*tensor.Dense, error) {
	matrix := tensor.NewDense(m.Size, m.Size)
	err := eachRow(ctx, pool, m.Size, func() func(int) {
		row := make([]float64, m.Size)
		return func(i int) {
			m.Row(i, row)
			rounded := matrix.Row(i)
			for j, value := range row {
				rounded[j] = float32(value)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return matrix, nil
}

func fromDense(matrix *tensor.Dense) *Measure {
	return &Measure{matrix.Rows, func(i int, row []float64) {
		for j, value := range matrix.Row(i) {
			row[j] = float64(value)
		}
	}}
}

// eachRow shares the rows [0, n) among the pool's workers. Each worker that takes part calls
// start once, to get a function that has scratch memory of its own.
func eachRow(ctx context.Context, pool *kernels.Pool, n int, start func() func(row int)) error {
	const rowsPerTask = 8
	workers := make([]func(int), pool.Threads())
	pool.Run((n+rowsPerTask-1)/rowsPerTask, func(worker, task int) {
		if ctx.Err() != nil {
			return
		}
		if workers[worker] == nil {
			workers[worker] = start()
		}
		for row := task * rowsPerTask; row < min(n, (task+1)*rowsPerTask); row++ {
			workers[worker](row)
		}
	})
	return ctx.Err()
}
