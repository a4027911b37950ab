package autograd

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/lncast/lncast/kernels"
)

// Profiler times every op of the CPU backends that it opens. The zero value is ready for use, and keeps only totals.
// It is safe for concurrent use, and changes no result.
type Profiler struct {
	// TraceLimit is the most spans, of one op on one tile, to keep for [Profiler.WriteTrace].
	TraceLimit int
	// Labels gives the samples of a pprof CPU profile the labels "op" and "shape".
	// A goroutine that runs a program then loses any labels of its own.
	Labels bool

	mu      sync.Mutex
	start   time.Time
	ops     map[OpKey]*OpProfile
	callers []bool // which of the tracks for goroutines that run programs are in use
	trace   []span
	dropped int
}

// OpKey describes an op as it was planned. Ops with the same description share one total.
type OpKey struct {
	Name string
	// Shape is MxNxK for a matrix product, and otherwise that of the op's main operand.
	Shape string
	// Fused lists the ops that its kernel has taken in.
	Fused string
	// Feeds lists the ops of the same stage that take its result tile by tile, from the cache.
	Feeds string
}

// OpProfile is the total over all calls of an op.
type OpProfile struct {
	OpKey
	Calls int
	// Time is summed over the threads.
	Time time.Duration
	// FLOPs are counted as in [Cost]. Bytes are those of all its operands, in whichever cache.
	FLOPs, Bytes float64
}

// NewCPU is the package's [NewCPU] for a backend that reports to p. A nil p watches nothing.
func (p *Profiler) NewCPU(pool *kernels.Pool) (Backend, error) {
	set, err := kernels.Default()
	if err != nil {
		return nil, err
	}
	return &cpu{set, pool, map[*Value]kernels.Matrix{}, p}, nil
}

// Ops returns the totals of the finished runs, the longest first.
func (p *Profiler) Ops() (ops []OpProfile) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, op := range p.ops {
		if op.Calls > 0 {
			ops = append(ops, *op)
		}
	}
	slices.SortFunc(ops, func(a, b OpProfile) int { return cmp.Compare(b.Time, a.Time) })
	return ops
}

// total returns where the calls of an op are added up.
func (p *Profiler) total(key OpKey) *OpProfile {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ops == nil {
		p.ops, p.start = map[OpKey]*OpProfile{}, time.Now()
	}
	if p.ops[key] == nil {
		p.ops[key] = &OpProfile{OpKey: key}
	}
	return p.ops[key]
}

// begin returns a track for the caller of a run. Each of several folds is its own worker 0, and needs its own.
func (p *Profiler) begin() (caller int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if caller = slices.Index(p.callers, false); caller < 0 {
		caller, p.callers = len(p.callers), append(p.callers, false)
	}
	p.callers[caller] = true
	return caller
}

// end takes in what a program's threads have noted. They note it in their own memory, so that no tile waits for a lock.
func (p *Profiler) end(caller int, program *cpuProgram) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.callers[caller] = false
	for _, op := range program.watched {
		op.total.Calls++
		op.total.FLOPs += op.flops
		op.total.Bytes += op.bytes
	}
	count := 0
	for _, t := range program.threads {
		count += len(t.spans)
	}
	// The trace ends with a whole run, and has no holes.
	if p.dropped > 0 || len(p.trace)+count > p.TraceLimit {
		p.dropped += count
	}
	for worker, t := range program.threads {
		for _, s := range t.spans {
			s.op.Time += s.length
			if s.track = (track{worker: worker}); worker == 0 {
				s.track.caller = caller
			}
			if p.dropped == 0 {
				p.trace = append(p.trace, s)
			}
		}
		t.spans = t.spans[:0]
	}
}
