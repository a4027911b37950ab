//go:build linux && cgo

package cuda

import (
	"slices"

	"github.com/lncast/lncast/internal/schedule"
)

// launch is one node of a graph: all the work of one kernel in one phase.
type launch struct {
	kernel kernel
	phase  int
	chains [][]*op // independent of one another; only those of the row kernel have several ops
	after  []int   // the launches that it waits for
}

// gather groups ops, which are in order, into launches. The updates are independent, and share the last.
func gather(ops []*op) (launches []*launch) {
	add := func(phase int, chain ...*op) {
		k := chain[0].kernel()
		at := slices.IndexFunc(launches, func(l *launch) bool { return l.phase == phase && l.kernel == k })
		if at < 0 {
			at, launches = len(launches), append(launches, &launch{kernel: k, phase: phase})
		}
		launches[at].chains = append(launches[at].chains, chain)
	}
	var calls []schedule.Call[*matrix]
	for _, o := range ops {
		if o.kernel() != updateKernel {
			calls = append(calls, o.call())
		}
	}
	phases := 0
	for _, stage := range schedule.Stages(calls) {
		var chain []*op
		for _, i := range stage.Calls {
			chain = append(chain, ops[i])
		}
		add(stage.Phase, chain...)
		phases = stage.Phase + 1
	}
	for _, update := range ops[len(calls):] {
		add(phases, update)
	}
	return launches
}

// call counts outputs as inputs too, which keeps in order the ops that each write part of one matrix.
func (o *op) call() schedule.Call[*matrix] {
	byRows := o.kernel() == rowKernel
	call := schedule.Call[*matrix]{ByColumns: !byRows}
	for _, v := range o.operands() {
		call.In = append(call.In, schedule.Input[*matrix]{Value: v.matrix, Tiled: byRows && !v.whole && v.rows == int(o.rows)})
	}
	for _, v := range o.out {
		call.Out = append(call.Out, v.matrix)
	}
	return call
}

// operands returns the outputs, and then the inputs that are present.
func (o *op) operands() []view {
	return slices.DeleteFunc(slices.Concat(o.out, o.in), func(v view) bool { return v.matrix == nil })
}

// access is a launch's use of a matrix.
type access struct {
	*matrix
	writes bool
}

func (l *launch) accesses() (accesses []access) {
	for _, o := range slices.Concat(l.chains...) {
		for i, v := range o.operands() {
			accesses = append(accesses, access{v.matrix, i < len(o.out)})
		}
	}
	return accesses
}

// arrange places the matrices that are not kept in an arena, in which each needs room only for some phases.
func arrange(launches []*launch) (places map[*matrix]*schedule.Block, bytes int) {
	const alignment = 256
	places = map[*matrix]*schedule.Block{}
	var blocks []*schedule.Block
	for _, l := range launches {
		for _, a := range l.accesses() {
			if a.kept {
				continue
			}
			if places[a.matrix] == nil {
				places[a.matrix] = &schedule.Block{First: l.phase, Size: ceilDiv(a.bytes(), alignment) * alignment}
				blocks = append(blocks, places[a.matrix])
			}
			places[a.matrix].Last = l.phase
		}
	}
	return places, schedule.Place(blocks)
}

// connect makes each launch wait for the earlier ones that write memory it uses, or use memory it writes.
// Going by addresses covers updates and reused memory alike. An edge that others imply is left out.
func connect(launches []*launch) {
	accesses, follows := make([][]access, len(launches)), make([][]bool, len(launches))
	for i, l := range launches {
		accesses[i], follows[i] = l.accesses(), make([]bool, i)
		for j := i - 1; j >= 0; j-- {
			if follows[i][j] || !conflict(accesses[i], accesses[j]) {
				continue
			}
			l.after = append(l.after, j)
			for k, implied := range follows[j] {
				follows[i][k] = follows[i][k] || implied
			}
			follows[i][j] = true
		}
	}
}

func conflict(these, those []access) bool {
	for _, a := range these {
		for _, b := range those {
			if gap := int(b.address - a.address); (a.writes || b.writes) && gap < a.bytes() && -gap < b.bytes() {
				return true
			}
		}
	}
	return false
}
