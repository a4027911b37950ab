//go:build linux && cgo

package cuda

// #include "calls.h"
// #include "ops.h"
import "C"

import (
	"errors"

	"github.com/lncast/lncast/autograd"
)

// program is a CUDA graph.
type program struct {
	backend  *backend
	launches []*launch
	graph    C.CUgraphExec // nil if there are no launches
}

func (b *backend) Load(plan *autograd.Plan) (autograd.Program, error) {
	if b.stream == nil {
		return nil, errClosed
	}
	setupOps, stepOps := b.lower(plan)
	if len(setupOps) > 0 {
		setup, err := b.newProgram(setupOps)
		if err != nil {
			return nil, err
		}
		if err := errors.Join(setup.Run(), b.wait()); err != nil {
			return nil, err
		}
	}
	return b.newProgram(stepOps)
}

func (p *program) Run() error {
	b := p.backend
	switch {
	case b.stream == nil:
		return errClosed
	case p.graph == nil:
		return nil
	}
	return b.device.check("launching a step", C.call_cuGraphLaunch(b.driver, p.graph, b.stream))
}

func (b *backend) newProgram(ops []*op) (autograd.Program, error) {
	p := &program{backend: b, launches: gather(ops)}
	if len(ops) == 0 {
		return p, nil
	}
	if err := b.giveMemory(p.launches); err != nil {
		return nil, err
	}
	connect(p.launches)
	if err := p.instantiate(); err != nil {
		return nil, err
	}
	return p, nil
}

func (b *backend) giveMemory(launches []*launch) error {
	places, bytes := arrange(launches)
	arena, err := b.allocate(max(bytes, wordSize))
	if err != nil {
		return err
	}
	for m, place := range places {
		m.address = arena + C.CUdeviceptr(place.Offset)
	}
	for _, l := range launches {
		for _, a := range l.accesses() {
			if err := b.realise(a.matrix); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *program) instantiate() (err error) {
	var (
		ops    []C.Op
		blocks []C.Block
		starts = []int{0} // of each launch's blocks
		graph  C.CUgraph
		exec   C.CUgraphExec
	)
	for _, l := range p.launches {
		for _, chain := range l.chains {
			blocks = appendBlocks(blocks, chain, len(ops))
			for _, o := range chain {
				ops = append(ops, o.bound())
			}
		}
		starts = append(starts, len(blocks))
	}
	b, d, opTable, blockTable := p.backend, p.backend.device, table(ops), table(blocks)
	if err := errors.Join(b.realise(opTable), b.realise(blockTable)); err != nil {
		return err
	}

	if err := d.check("making a graph", C.call_cuGraphCreate(d.driver, &graph, 0)); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.check("freeing a graph", C.call_cuGraphDestroy(d.driver, graph))) }()
	nodes := make([]C.CUgraphNode, len(p.launches))
	for i, l := range p.launches {
		after := make([]C.CUgraphNode, len(l.after)+1) // never empty, so that it has an address
		for j, earlier := range l.after {
			after[j] = nodes[earlier]
		}
		code := C.add_launch(d.driver, &nodes[i], graph, &after[0], C.size_t(len(l.after)),
			d.kernels[l.kernel], C.uint(starts[i+1]-starts[i]), C.THREADS,
			blockTable.address+C.CUdeviceptr(starts[i]*C.sizeof_Block), opTable.address, b.fault.address)
		if err := d.check("adding to a graph", code); err != nil {
			return err
		}
	}
	if err := d.check("preparing a graph", C.call_cuGraphInstantiateWithFlags(d.driver, &exec, graph, 0)); err != nil {
		return err
	}
	p.graph, b.graphs = exec, append(b.graphs, exec)
	return nil
}

// enoughThreads keeps a large GPU busy. Beyond it, a row does better with fewer threads that each do more.
const enoughThreads = 1 << 17

// appendBlocks adds the blocks that carry out a chain, whose first op has the given place in the table.
func appendBlocks(blocks []C.Block, chain []*op, first int) []C.Block {
	pieces, rows, team := chain[0].pieces, int(chain[0].rows), C.WARP
	if chain[0].kernel() == rowKernel {
		for _, o := range chain {
			for team < min(int(o.cols), C.THREADS) && 2*team*rows <= enoughThreads {
				team *= 2
			}
		}
		pieces = ceilDiv(rows, C.THREADS/team)
	}
	for i := range pieces {
		blocks = append(blocks, C.Block{first: C.int(first), count: C.int(len(chain)), index: C.int(i), team: C.int(team)})
	}
	return blocks
}

// bound returns the op with the addresses of its operands.
func (o *op) bound() C.Op {
	bind := func(to []C.View, from []view) {
		for i, v := range from {
			if v.matrix != nil {
				to[i] = C.View{address: v.address + C.CUdeviceptr(wordSize*v.offset), row_step: C.int(v.rowStep), col_step: C.int(v.colStep)}
			}
		}
	}
	bound := o.cOp
	bind(bound.out[:], o.out)
	bind(bound.in[:], o.in)
	return bound
}
