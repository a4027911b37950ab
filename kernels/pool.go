package kernels

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// spinTime is how long a thread with nothing to do looks for work before it sleeps. It outlasts the gaps
// inside a training step, where a sleep and a wake-up would cost more than the wait.
const spinTime = 100 * time.Microsecond

// Pool is a team of persistent workers. It is safe for concurrent use, and a nil Pool
// does all its work on the calling goroutine.
type Pool struct {
	jobs    []job
	workers []sleeper    // worker 0 is whoever calls Run
	lent    atomic.Int32 // threads that Each has taken for goroutines of its own
	closed  atomic.Bool
	exited  sync.WaitGroup
}

// job is one call of Run. Each thread starts on a span of its own, so that from one step to the next
// it meets the data that its cache holds, and then takes tasks from the far end of the other spans.
type job struct {
	taken   atomic.Bool
	do      func(worker, task int)
	spans   []span
	owner   sleeper
	_       [64]byte
	pending atomic.Int64
	_       [64]byte
}

// span holds the unclaimed tasks [low 32 bits, high 32 bits), on a cache line of its own.
type span struct {
	tasks atomic.Uint64
	_     [56]byte
}

// NewPool starts a pool of the given size, the caller of Run included. A size below 1 or above
// GOMAXPROCS means GOMAXPROCS.
func NewPool(threads int) *Pool {
	if limit := runtime.GOMAXPROCS(0); threads < 1 || threads > limit {
		threads = limit
	}
	p := &Pool{jobs: make([]job, threads), workers: make([]sleeper, threads)}
	for i := range threads {
		p.jobs[i].spans = make([]span, threads)
		p.jobs[i].owner.bell = make(chan struct{}, 1)
		p.workers[i].bell = make(chan struct{}, 1)
	}
	for worker := 1; worker < threads; worker++ {
		p.exited.Go(func() { p.serve(worker) })
	}
	return p
}

// Threads returns the size of the pool.
func (p *Pool) Threads() int {
	if p == nil {
		return 1
	}
	return len(p.workers)
}

// Close stops the workers. Later calls of Run do their work alone.
func (p *Pool) Close() {
	if p == nil {
		return
	}
	p.closed.Store(true)
	for i := range p.workers {
		p.workers[i].wake()
	}
	p.exited.Wait()
}

// Run calls do for each task in [0, tasks) and returns when all are done. It allocates nothing.
// Calls that overlap in time get different values of worker, in [0, Threads()), to index scratch memory.
func (p *Pool) Run(tasks int, do func(worker, task int)) {
	j, threads := p.reserve(tasks)
	if j == nil {
		for task := range tasks {
			do(0, task)
		}
		return
	}
	j.do = do
	j.pending.Store(int64(tasks))
	for i := range threads {
		j.spans[i].tasks.Store(uint64(tasks*i/threads) | uint64(tasks*(i+1)/threads)<<32)
	}
	for worker := 1; worker < threads; worker++ {
		p.workers[worker].wake()
	}
	j.help(0)
	j.owner.await(func() bool { return j.pending.Load() == 0 })
	j.do = nil
	j.taken.Store(false)
}

// Each calls do for each of n long tasks, such as folds, which may call Run themselves: threads that
// find no task left go back to helping the others. The first error cancels the rest and is returned.
func (p *Pool) Each(ctx context.Context, n int, do func(ctx context.Context, task int) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var next, running atomic.Int32
	drain := func() {
		for task := int(next.Add(1)) - 1; task < n && ctx.Err() == nil; task = int(next.Add(1)) - 1 {
			if err := do(ctx, task); err != nil {
				cancel(err)
			}
		}
		if running.Add(-1) > 0 {
			p.lent.Add(-1)
		}
	}
	extra := p.borrow(n - 1)
	running.Store(int32(extra + 1))
	var others sync.WaitGroup
	for range extra {
		others.Go(drain)
	}
	drain()
	others.Wait()
	return context.Cause(ctx)
}

// available returns the number of threads that may work on a job now, its caller included.
func (p *Pool) available() int {
	return len(p.workers) - int(p.lent.Load())
}

// borrow takes up to want threads away from the workers.
func (p *Pool) borrow(want int) (got int) {
	for p != nil && got < want {
		lent := p.lent.Load()
		if int(lent) == len(p.workers)-1 {
			break
		}
		if p.lent.CompareAndSwap(lent, lent+1) {
			got++
		}
	}
	return got
}

// reserve returns a free job and the number of threads to share it among, or nil if sharing is of no use.
func (p *Pool) reserve(tasks int) (*job, int) {
	if p == nil {
		return nil, 0
	}
	threads := min(tasks, p.available())
	for i := 0; threads > 1 && i < len(p.jobs); i++ {
		if j := &p.jobs[i]; j.taken.CompareAndSwap(false, true) {
			return j, threads
		}
	}
	return nil, 0
}

func (p *Pool) serve(worker int) {
	var found *job
	look := func() bool {
		found = nil
		for i := 0; found == nil && i < len(p.jobs) && worker < p.available(); i++ {
			if p.jobs[i].open() {
				found = &p.jobs[i]
			}
		}
		return found != nil || p.closed.Load()
	}
	for p.workers[worker].await(look); found != nil; p.workers[worker].await(look) {
		found.help(worker)
	}
}

func (j *job) open() bool {
	for i := 0; j.taken.Load() && i < len(j.spans); i++ {
		if tasks := j.spans[i].tasks.Load(); uint32(tasks) < uint32(tasks>>32) {
			return true
		}
	}
	return false
}

// help does tasks until none is left to claim. It reads j.do only while it holds a claim,
// which keeps the job from ending and being reused.
func (j *job) help(worker int) {
	var done int64
	for i := range j.spans {
		s := &j.spans[(worker+i)%len(j.spans)]
		for task, ok := s.claim(i == 0); ok; task, ok = s.claim(i == 0) {
			j.do(worker, task)
			done++
		}
	}
	if done > 0 && j.pending.Add(-done) == 0 {
		j.owner.wake()
	}
}

func (s *span) claim(fromFront bool) (task int, ok bool) {
	for {
		tasks := s.tasks.Load()
		first, end := uint32(tasks), uint32(tasks>>32)
		switch {
		case first >= end:
			return 0, false
		case fromFront && s.tasks.CompareAndSwap(tasks, tasks+1):
			return int(first), true
		case !fromFront && s.tasks.CompareAndSwap(tasks, tasks-1<<32):
			return int(end - 1), true
		}
	}
}

// sleeper lets one goroutine wait for a condition that others bring about.
type sleeper struct {
	asleep atomic.Bool
	bell   chan struct{}
}

// await returns once ready does, spinning briefly and then sleeping.
func (s *sleeper) await(ready func() bool) {
	for {
		for start := time.Now(); time.Since(start) < spinTime; {
			if ready() {
				return
			}
		}
		s.asleep.Store(true)
		if ready() { // a wake just before the store was missed
			s.asleep.Store(false)
			return
		}
		<-s.bell
	}
}

func (s *sleeper) wake() {
	if s.asleep.Load() && s.asleep.Swap(false) {
		select {
		case s.bell <- struct{}{}:
		default:
		}
	}
}
