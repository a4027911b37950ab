package bench

import (
	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/tensor"
)

func kernelKinds() []kind {
	type (
		mat  = kernels.Matrix
		plan = func(m machine, x, y mat) func()
	)
	// byRows describes a kernel that passes once over some matrices of one shape. It both reads and writes those that it updates.
	byRows := func(name string, matrices, updated float64, prepare plan) kind {
		return kind{name, "ROWS,COLUMNS", [][]int{{403, 128}}, func(m machine, shape []int) (Work, error) {
			x := matrix(shape[0], shape[1])
			size := 4 * float64(len(x.Data))
			cost := autograd.Cost{Bytes: (matrices + updated) * size, WorkingSet: matrices * size}
			return Work{Run: infallible(prepare(m, x, matrix(x.Rows, x.Cols))), Cost: cost, Threads: 1}, nil
		}}
	}
	return []kind{
		{"gemm", "M,N,K", [][]int{{403, 128, 128}, {128, 128, 403}, {228, 403, 128}, {32, 1024, 512}, {512, 1024, 32}, {1024, 1024, 1024}},
			gemm(kernels.Plain, kernels.Plain)},
		{"at-gemm", "M,N,K", [][]int{{128, 128, 403}}, gemm(kernels.Transposed, kernels.Plain)},
		{"bt-gemm", "M,N,K", [][]int{{228, 403, 128}}, gemm(kernels.Plain, kernels.Transposed)},
		{"spmm", "NODES,COLUMNS,LINKS", [][]int{{403, 128, 4030}}, spmm(func(m machine, y mat, a *kernels.Sparse, x mat) {
			m.SpMM(y, a, 0, x)
		})},
		{"spmmt", "NODES,COLUMNS,LINKS", [][]int{{403, 128, 4030}}, spmm(func(m machine, y mat, a *kernels.Sparse, x mat) {
			for row := range x.Rows {
				m.AddSpMMT(y, 0, a, row, x.Row(row))
			}
		})},
		byRows("transpose", 2, 0, func(m machine, x, _ mat) func() {
			y := kernels.NewMatrix(x.Cols, x.Rows)
			return func() { m.Transpose(y, x) }
		}),
		byRows("binary", 3, 0, func(m machine, x, y mat) func() {
			z := matrix(x.Rows, x.Cols)
			return func() { m.Binary(kernels.Gate, z, x, y) }
		}),
		byRows("sigmoid", 2, 0, func(m machine, x, y mat) func() { return func() { m.Sigmoid(y, x) } }),
		byRows("row-sum", 1, 0, func(m machine, x, y mat) func() { return func() { m.RowSum(y.ColRange(0, 1), x) } }),
		byRows("row-dot", 2, 0, func(m machine, x, y mat) func() {
			dots := matrix(x.Rows, 1)
			return func() { m.RowDot(dots, x, y) }
		}),
		byRows("cutoff", 1, 0, func(m machine, x, y mat) func() { return func() { m.Cutoff(y.ColRange(0, 1), x, x.Cols/4) } }),
		byRows("norm", 2, 0, func(m machine, x, y mat) func() {
			stats, gain := matrix(x.Rows, 2), matrix(x.Rows, 1)
			return func() { m.Norm(y, stats, x, gain, gain, mat{}, true) }
		}),
		byRows("norm-grad", 3, 0, func(m machine, x, dy mat) func() {
			dx, stats, gain, dgain, dbias := matrix(x.Rows, x.Cols), matrix(x.Rows, 2), matrix(x.Rows, 1), matrix(x.Rows, 1), matrix(x.Rows, 1)
			return func() { m.NormGrad(dx, dgain, dbias, dy, x, stats, gain) }
		}),
		byRows("cross-entropy", 2, 0, func(m machine, x, slope mat) func() {
			loss, targets := matrix(x.Rows, 1), checked(tensor.NewCSR(x.Rows, x.Cols, nil))
			return func() { m.CrossEntropy(loss, slope, x, targets, 0) }
		}),
		byRows("adam", 4, 3, func(m machine, grad, weights mat) func() {
			mean, square := kernels.NewMatrix(grad.Rows, grad.Cols), kernels.NewMatrix(grad.Rows, grad.Cols)
			return func() {
				m.Adam(weights, mean, square, grad, kernels.Adam{Rate: 1e-4, Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-8}, 100)
			}
		}),
		byRows("rmsprop", 3, 2, func(m machine, grad, weights mat) func() {
			square := kernels.NewMatrix(grad.Rows, grad.Cols)
			return func() { m.RMSprop(weights, square, grad, kernels.RMSprop{Rate: 1e-4, Decay: 0.99, Epsilon: 1e-8}) }
		}),
		byRows("uniform", 1, 0, func(m machine, x, _ mat) func() { return func() { m.Uniform(x, 0, kernels.NewKey(1)) } }),
		byRows("separate", 1, 0, func(m machine, x, _ mat) func() {
			row, all := kernels.Aligned((len(x.Data)/kernels.WordSize+1)*kernels.WordSize), kernels.FirstPlaces(len(x.Data))
			copy(row, x.Data)
			room := make([]kernels.Word, 2*len(all))
			return func() { m.Separate(room, all, row, 0) }
		}),
		byRows("add-at", 1, 1, func(m machine, x, _ mat) func() {
			sums := kernels.NewMatrix(x.Rows, (x.Cols+kernels.WordSize-1)/kernels.WordSize*kernels.WordSize)
			rows, cols := kernels.FirstPlaces(x.Rows), kernels.FirstPlaces(x.Cols)
			return func() { m.AddAt(&sums, rows, cols, 1) }
		}),
		{"splits", "SAMPLES,FEATURES", [][]int{{403, 256}}, scoreSplits},
	}
}

// onePass is the cost of work that reads or writes so many four-byte values, once each.
func onePass(flops, values int) autograd.Cost {
	return autograd.Cost{FLOPs: float64(flops), Bytes: 4 * float64(values), WorkingSet: 4 * float64(values)}
}

func infallible(run func()) func() error {
	return func() error {
		run()
		return nil
	}
}

// gemm includes any packing in the time.
func gemm(a, b kernels.Layout) func(machine, []int) (Work, error) {
	stored := func(layout kernels.Layout, rows, cols int) kernels.Matrix {
		if layout == kernels.Transposed {
			rows, cols = cols, rows
		}
		return matrix(rows, cols)
	}
	return func(m machine, shape []int) (Work, error) {
		rows, cols, depth := shape[0], shape[1], shape[2]
		c, p := matrix(rows, cols), kernels.Product{A: stored(a, rows, depth), ALayout: a, B: stored(b, depth, cols), BLayout: b}
		cost := onePass(2*rows*cols*depth, rows*cols+rows*depth+depth*cols)
		return Work{Run: infallible(func() { m.ParallelGemm(m.pool, c, p) }), Cost: cost}, nil
	}
}

func spmm(run func(m machine, y kernels.Matrix, a *kernels.Sparse, x kernels.Matrix)) func(machine, []int) (Work, error) {
	return func(m machine, shape []int) (Work, error) {
		links, err := skewedLinks(shape[0], shape[0], shape[2])
		if err != nil {
			return Work{}, err
		}
		a, x, y := checked(links), matrix(shape[0], shape[1]), matrix(shape[0], shape[1])
		cost := onePass(2*shape[1]*shape[2], 2*shape[0]*shape[1]+2*shape[2])
		return Work{Run: infallible(func() { run(m, y, a, x) }), Cost: cost, Threads: 1}, nil
	}
}

func checked(m *tensor.CSR) *kernels.Sparse {
	sparse, _ := kernels.NewSparse(m.Rows, m.Cols, m.Offsets, m.Columns, m.Values) // NewCSR's results are sound
	return sparse
}

func scoreSplits(m machine, shape []int) (Work, error) {
	table, values, samples := matrix(shape[0], shape[1]), matrix(shape[0], kernels.SplitLanes), make([]kernels.Sample, shape[0])
	for i := range samples {
		samples[i][0] = int32(i)
	}
	splits, random, classSizes := new(kernels.Splits), newRandom(), []int32{int32(len(samples))}
	for lane := range kernels.SplitLanes {
		splits.Offset[lane], splits.Stride[lane], splits.Position[lane] = random.Int32N(int32(table.Cols)), int32(table.Cols), random.Float32()
	}
	run := func() { m.ScoreSplits(splits, table.Data, samples, classSizes, values.Data) }
	return Work{Run: infallible(run), Cost: onePass(0, 3*len(values.Data)), Threads: 1}, nil
}
