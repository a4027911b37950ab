package bench

import (
	"context"
	"runtime/pprof"
	"sync/atomic"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/lncast/lncast/kernels"
)

// Roofline is the most that some threads of this machine were seen to do together.
type Roofline struct {
	Threads int `json:"threads"`
	// FLOPs is the peak of fused multiply-adds, at two operations each.
	FLOPs float64 `json:"flop_per_s"`
	// Levels are the caches from the nearest, and then memory.
	Levels []Level `json:"levels"`
}

// Level is a cache, or memory.
type Level struct {
	Name string `json:"name"`
	// Size is the bytes that the threads have between them, or 0 for memory.
	Size int `json:"bytes"`
	// Bandwidth counts the bytes read and the bytes written.
	Bandwidth float64 `json:"bytes_per_s"`
}

// Limit returns the least time that the work could take, and what sets it: "fma", or the nearest level that holds
// its working set. Work that has neither FLOPs nor bytes has no limit.
func (r Roofline) Limit(w Work) (seconds float64, bound string) {
	if w.FLOPs > 0 {
		seconds, bound = w.FLOPs/r.FLOPs, "fma"
	}
	for _, level := range r.Levels {
		if level.Size == 0 || w.WorkingSet <= float64(level.Size) {
			if moving := w.Bytes / level.Bandwidth; moving > seconds {
				return moving, level.Name
			}
			break
		}
	}
	return seconds, bound
}

// Processor returns the name that the CPU gives itself, if any.
func Processor() string { return cpuid.CPU.BrandName }

// Probe measures the roofline of one thread and, if the pool has more, that of them all. It takes a fraction of a second.
func Probe(ctx context.Context, pool *kernels.Pool) ([]Roofline, error) {
	set, err := kernels.Default()
	if err != nil {
		return nil, err
	}
	// Common sizes stand in where the processor does not tell its own.
	known := func(size, usual int) int {
		if size > 0 {
			return size
		}
		return usual
	}
	cache := cpuid.CPU.Cache
	l1, l2, l3 := known(cache.L1D, 32<<10), known(cache.L2, 512<<10), known(cache.L3, 8<<20)
	last := func(threads int) int { return max(l3, 2*l2*threads) }
	p := prober{ctx: ctx, Set: set, ones: kernels.Aligned(min(max(4*last(pool.Threads()), 64<<20), 1<<30) / 4)}
	for i := range p.ones {
		p.ones[i] = 1
	}

	teams := []*kernels.Pool{nil}
	if pool.Threads() > 1 {
		teams = append(teams, pool)
	}
	var rooflines []Roofline
	for _, p.pool = range teams {
		n := p.pool.Threads()
		// Each probe is well inside its level, where that is fastest, and too large for the one before.
		rooflines = append(rooflines, Roofline{n, p.peak(l1), []Level{
			{"L1", n * l1, p.bandwidth(l1 / 2)},
			{"L2", n * l2, p.bandwidth(min(l2/2, 4*l1))},
			{"L3", last(n), p.bandwidth(min(last(n)/n*3/4, 3*l2))},
			{"memory", 0, p.bandwidth(4 * len(p.ones) / n)},
		}})
	}
	return rooflines, ctx.Err()
}

type prober struct {
	ctx context.Context
	*kernels.Set
	pool *kernels.Pool
	ones []float32 // products leave them as they are
}

// row returns the ith stretch of cols values as a matrix whose rows all lie there, so that one call of a kernel
// passes over it many times.
func (p prober) row(i, rows, cols int) kernels.Matrix {
	return kernels.Matrix{Data: p.ones[i*cols : (i+1)*cols], Rows: 1, Cols: cols, Stride: cols}.Repeat(rows)
}

// peak runs the product's register tile on operands that stay in the first-level cache.
func (p prober) peak(l1 int) float64 {
	const rows = 8 * kernels.TileRows
	width := p.PanelWidth()
	depth := min(l1*2/3/4/width, 512)
	return p.best(2*rows*width*depth, func(int) func() {
		c, product := kernels.NewMatrix(1, width).Repeat(rows), kernels.Product{A: p.row(0, rows, depth), B: matrix(depth, width)}
		return func() { p.Gemm(c, product) }
	})
}

// bandwidth gives each thread so many bytes, and returns the best of reading them, updating them, and half of each.
func (p prober) bandwidth(bytes int) float64 {
	half := bytes / 8 / 64 * 64
	passes := max(1, 1<<18/half)
	size := 4 * half * passes
	halves := func(thread int) (a, b kernels.Matrix) {
		return p.row(2*thread, passes, half), p.row(2*thread+1, passes, half)
	}
	return max(
		p.best(2*size, func(thread int) func() {
			a, b := halves(thread)
			dots := kernels.NewMatrix(passes, 1)
			return func() { p.RowDot(dots, a, b) }
		}),
		p.best(3*size, func(thread int) func() {
			a, b := halves(thread)
			return func() { p.Binary(kernels.Mul, a, a, b) }
		}),
		p.best(4*size, func(thread int) func() {
			all := p.row(thread, passes, 2*half)
			return func() { p.Binary(kernels.Mul, all, all, all) }
		}),
	)
}

// best has every thread repeat a loop that does the given amount, and returns their rate in the best of a few
// short trials: whatever else the machine is doing can only lower it.
func (p prober) best(amount int, prepare func(thread int) func()) (rate float64) {
	const trial, allTrials = time.Millisecond, 10 * time.Millisecond
	loops := make([]func(), p.pool.Threads())
	for thread := range loops {
		loops[thread] = prepare(thread)
	}
	for first, trials := time.Now(), 0; p.ctx.Err() == nil && (trials < 2 || time.Since(first) < allTrials); trials++ {
		var done atomic.Int64
		start := time.Now()
		p.pool.Run(len(loops), func(_, thread int) {
			pprof.Do(p.ctx, pprof.Labels("op", "probe"), func(context.Context) {
				count := int64(0)
				for ; count == 0 || time.Since(start) < trial; count++ {
					loops[thread]()
				}
				done.Add(count)
			})
		})
		rate = max(rate, float64(done.Load())*float64(amount)/time.Since(start).Seconds())
	}
	return rate
}
