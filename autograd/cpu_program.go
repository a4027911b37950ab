package autograd

import (
	"cmp"
	"math"
	"slices"

	"github.com/lncast/lncast/kernels"
)

// The size of tiles. It never changes a result.
const (
	leastTile   = 1 << 18 // in cost: less is not worth handing to another thread
	usualTile   = 1 << 22 // in cost: more leaves threads waiting at the end of a phase
	leastRows   = 24      // below this, a product spends its time fetching its right operand
	rowUnit     = 6       // the height of the usual register tile
	scratchSize = 1 << 16 // values; more would push the weights out of the second-level cache
)

type cpuProgram struct {
	backend *cpu
	phases  []phase
	threads []*thread
	watched []watchedOp
}

type phase struct {
	tasks []task
	do    func(worker, task int)
}

// task is a range of a stage's units.
type task struct {
	calls    []boundCall
	from, to int
	step     int // the height of its tiles
	cost     int
	home     int // the thread that should usually run it
}

type boundCall struct {
	in, out []operand
	run     func(*tile)
}

// thread is the memory that one worker uses.
type thread struct {
	tile
	scratch []float32
	_       [64]byte
}

func (c *cpu) newProgram(calls []*call, kept []*Value) *cpuProgram {
	stages := chain(calls)
	shared, local := lifetimes(stages, kept)
	operands := map[*Value]operand{}
	for _, v := range kept {
		operands[v] = operand{matrix: c.kept[v]}
	}
	arena := kernels.Aligned(place(shared, math.MaxInt))
	for _, b := range shared {
		operands[b.value] = b.operand(arena)
	}

	p := &cpuProgram{backend: c}
	threads, scratch, mostOperands := c.pool.Threads(), 0, 0
	for _, s := range stages {
		tasks := s.cut(threads, place(local[s], leastRows)/leastRows)
		tallest := slices.MaxFunc(tasks, func(a, b task) int { return a.step - b.step })
		scratch = max(scratch, place(local[s], tallest.step))
		for _, b := range local[s] {
			operands[b.value] = b.operand(nil)
		}
		var bound []boundCall
		for _, k := range s.calls {
			bound, mostOperands = append(bound, k.bind(operands)), max(mostOperands, len(k.in), len(k.out))
			if c.profiler != nil {
				bound[len(bound)-1].run = p.watch(k, s)
			}
		}
		for len(p.phases) <= s.phase {
			p.phases = append(p.phases, phase{})
		}
		for _, t := range tasks {
			t.calls = bound
			p.phases[s.phase].tasks = append(p.phases[s.phase].tasks, t)
		}
	}

	for range threads {
		// The spare room keeps two threads' matrices off one cache line.
		in, out := make([]kernels.Matrix, mostOperands+2), make([]kernels.Matrix, mostOperands+2)
		p.threads = append(p.threads, &thread{tile: tile{in: in, out: out}, scratch: kernels.Aligned(scratch)})
	}
	for i := range p.phases {
		tasks := p.phases[i].tasks
		// A thread meets the same rows in every phase, and leaves its smallest tasks for others to take.
		slices.SortStableFunc(tasks, func(a, b task) int { return cmp.Or(a.home-b.home, b.cost-a.cost) })
		p.phases[i].do = func(worker, task int) { p.threads[worker].run(&tasks[task]) }
	}
	return p
}

// cut divides a stage into tiles, given the scratch memory that a row needs.
func (s *stage) cut(threads, scratchPerRow int) []task {
	units, unit, least, cost := s.calls[0].units, rowUnit, leastRows, 0
	if s.calls[0].byColumns {
		unit, least = 1, 1
	}
	for _, k := range s.calls {
		cost += k.cost * units
	}
	if slices.ContainsFunc(s.calls, func(k *call) bool { return k.sums }) {
		var tasks []task
		for from, height := 0, partRows(units); from < units; from += height {
			tasks = append(tasks, task{from: from, to: min(from+height, units), step: partStep, cost: cost / parts, home: from * threads / units})
		}
		return tasks
	}
	count := min(max(cost/usualTile, units*scratchPerRow/scratchSize+1), units/least)
	if threads > 1 {
		count = min((count+threads-1)/threads*threads, cost/leastTile)
		count = max(count, min(threads, cost/leastTile))
	}
	groups := (units + unit - 1) / unit
	count = max(1, min(count, groups))
	tasks := make([]task, count)
	for i := range tasks {
		from, to := groups*i/count*unit, min(groups*(i+1)/count*unit, units)
		tasks[i] = task{from: from, to: to, step: to - from, cost: cost / count, home: i * threads / count}
	}
	return tasks
}

func (k *call) bind(operands map[*Value]operand) boundCall {
	bound := boundCall{run: k.run}
	for _, in := range k.in {
		o := operands[in.value]
		o.tiled = in.tiled
		bound.in = append(bound.in, o)
	}
	for _, v := range k.out {
		o := operands[v]
		o.tiled = !k.byColumns && !k.sums
		bound.out = append(bound.out, o)
	}
	return bound
}

func (p *cpuProgram) Run() error {
	if p.backend.kept == nil {
		return errClosed
	}
	if profiler := p.backend.profiler; profiler != nil {
		defer profiler.end(profiler.begin(), p)
	}
	for _, phase := range p.phases {
		p.backend.pool.Run(len(phase.tasks), phase.do)
	}
	var err error
	for _, t := range p.threads {
		if t.err != nil {
			err, t.err = t.err, nil
		}
	}
	return err
}

func (w *thread) run(task *task) {
	for w.from = task.from; w.from < task.to; w.from = w.to {
		w.to = min(w.from+task.step, task.to)
		w.runTile(task.calls)
	}
}

func (w *thread) runTile(calls []boundCall) {
	t := &w.tile
	for i := range calls {
		k := &calls[i]
		t.in, t.out = t.in[:len(k.in)], t.out[:len(k.out)]
		for j := range k.in {
			k.in[j].cut(&t.in[j], t.from, t.to, w.scratch)
		}
		for j := range k.out {
			k.out[j].cut(&t.out[j], t.from, t.to, w.scratch)
		}
		k.run(t)
	}
}
