package autograd

import (
	"slices"

	"github.com/lncast/lncast/kernels"
)

// block is a value's stretch of an arena, which it needs from time first to time last.
type block struct {
	value        *Value
	first, last  int
	size, offset int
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
					l.inCalls.last, l.phases.last = i, s.phase
					if l.stage != s {
						l.stage = nil
					}
				}
			}
			for _, o := range k.out {
				if !slices.Contains(kept, o) {
					lives[o] = &life{s, block{value: o, first: i, last: i}, block{value: o, first: s.phase, last: s.phase}}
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

// place gives blocks of at most the given rows their offsets, sharing memory between those that are never
// needed at the same time, and returns the size of the arena.
func place(blocks []*block, rows int) (size int) {
	const line = 16
	for _, b := range blocks {
		b.size = (min(rows, b.value.rows)*kernels.Stride(b.value.cols) + line - 1) / line * line
	}
	var placed []*block // by offset
	for _, b := range slices.SortedStableFunc(slices.Values(blocks), func(a, b *block) int { return b.size - a.size }) {
		b.offset = 0
		for _, other := range placed {
			if other.first <= b.last && b.first <= other.last && other.offset < b.offset+b.size {
				b.offset = max(b.offset, other.offset+other.size)
			}
		}
		at, _ := slices.BinarySearchFunc(placed, b.offset, func(other *block, offset int) int { return other.offset - offset })
		placed, size = slices.Insert(placed, at, b), max(size, b.offset+b.size)
	}
	return size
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
		return operand{matrix: m, local: true, offset: b.offset}
	}
	m.Data = arena[b.offset : b.offset+b.size]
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
