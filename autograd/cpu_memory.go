package autograd

import (
	"slices"

	"github.com/lncast/lncast/internal/schedule"
	"github.com/lncast/lncast/kernels"
)

// block is a value's stretch of an arena.
type block struct {
	value *Value
	schedule.Block
}

// lifetimes finds the blocks of the values that no backend memory holds. A value that only one stage touches
// needs just a tile's rows, in the scratch memory of a thread, and its time is counted in that stage's calls.
// The others are shared, and their time is counted in phases.
func lifetimes(stages []*stage, kept []*Value) (shared []*block, local map[*stage][]*block) {
	type life struct {
		stage           *stage
		inCalls, phases block
	}
	var order []*life
	lives := map[*Value]*life{}
	for _, s := range stages {
		for i, k := range s.calls {
			for _, in := range k.in {
				if l := lives[in.value]; l != nil {
					l.inCalls.Last, l.phases.Last = i, s.phase
					if l.stage != s {
						l.stage = nil
					}
				}
			}
			for _, o := range k.out {
				if !slices.Contains(kept, o) {
					lives[o] = &life{s, block{o, schedule.Block{First: i, Last: i}}, block{o, schedule.Block{First: s.phase, Last: s.phase}}}
					order = append(order, lives[o])
				}
			}
		}
	}
	local = map[*stage][]*block{}
	for _, l := range order {
		if l.stage != nil && !l.stage.calls[0].byColumns {
			local[l.stage] = append(local[l.stage], &l.inCalls)
		} else {
			shared = append(shared, &l.phases)
		}
	}
	return shared, local
}

// place gives blocks of at most the given rows their offsets, and returns the size of the arena.
func place(blocks []*block, rows int) (size int) {
	const line = 16
	sized := make([]*schedule.Block, len(blocks))
	for i, b := range blocks {
		b.Size = (min(rows, b.value.rows)*kernels.Stride(b.value.cols) + line - 1) / line * line
		sized[i] = &b.Block
	}
	return schedule.Place(sized)
}

// operand says where a call finds one of its matrices.
type operand struct {
	matrix kernels.Matrix // without data if it is in scratch memory
	tiled  bool
	local  bool
	offset int // in scratch memory
}

func (b *block) operand(arena []float32) operand {
	m := kernels.Matrix{Rows: b.value.rows, Cols: b.value.cols, Stride: kernels.Stride(b.value.cols)}
	if arena == nil {
		return operand{matrix: m, local: true, offset: b.Offset}
	}
	m.Data = arena[b.Offset : b.Offset+b.Size]
	return operand{matrix: m}
}

// cut sets m to what a tile sees of the operand.
func (o *operand) cut(m *kernels.Matrix, from, to int, scratch []float32) {
	*m = o.matrix
	switch {
	case o.local:
		m.Data, m.Rows = scratch[o.offset:], to-from
	case o.tiled:
		m.Data, m.Rows = m.Data[from*m.Stride:], to-from
	}
}
