//go:build linux && cgo

package cuda

// #include "ops.h"
import "C"

import (
	"math"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/tensor"
)

// How products are cut. These depend on no GPU, so neither does the order of a sum.
const (
	longestDot   = 2048 // the most terms that one warp sums
	smallWeights = 4096 // the largest right operand that each row can read for itself
	enoughBlocks = 128  // to keep a large GPU busy
	mostParts    = 64   // of a product's depth
	longRow      = 128  // the most sparse entries that a thread takes on when it can share them
)

// product chooses between an op that can join a chain of rows, which saves a launch, and tiles.
func (l *lowering) product(p autograd.OpMatMul, result view, in []view) {
	a, b, out, depth := in[0], in[1].asWhole(), []view{result}, in[0].cols
	if p.TransA {
		a, depth = a.transposed(), a.rows
	}
	if p.TransB {
		b = b.transposed()
	}
	var o *op
	switch {
	case !p.TransA && result.cols == 1 && depth <= longestDot:
		o = l.emit(C.OP_ROW_DOT, out, a, b.transposed(), in[2], in[3])
		o.cols = C.int(depth)
	case !p.TransA && depth <= C.SLAB && depth*result.cols <= smallWeights:
		if b.colStep > 1 { // a warp reads along a row
			copied := temporary(depth, result.cols)
			l.emit(C.OP_COPY, []view{copied}, b)
			b = copied.asWhole()
		}
		o = l.emit(C.OP_SMALL_PRODUCT, out, a, b, in[2], in[3])
	default:
		o = l.emit(C.OP_PRODUCT, out, a, b, in[2], in[3])
		o.cutIntoTiles(depth, p.TransA)
	}
	o.depth, o.relu = C.int(depth), flag(p.ReLU)
}

// cutIntoTiles also cuts the depth if the tiles are few. Parts of one slab each are added just as an uncut
// product adds its slabs, so up to a depth of mostParts slabs a row's bits do not depend on how many rows there are.
func (o *op) cutIntoTiles(depth int, overRows bool) {
	tiles, slabs, parts := ceilDiv(int(o.rows), C.TILE)*ceilDiv(int(o.cols), C.TILE), ceilDiv(depth, C.SLAB), 1
	if overRows {
		parts = min(mostParts, ceilDiv(4*enoughBlocks, tiles))
	} else if tiles < enoughBlocks {
		parts = mostParts
	}
	span := ceilDiv(slabs, parts)
	parts = ceilDiv(slabs, span)
	o.count, o.pieces = C.int(span), tiles*parts
	if parts > 1 {
		o.out = append(o.out, temporary(o.pieces, C.TILE*C.TILE), table(make([]uint32, tiles)).view())
	}
}

// sparse is compressed rows on the device.
type sparse struct{ offsets, entries *matrix }

func newSparse(m *tensor.CSR) sparse {
	entries := make([]C.Entry, m.Count())
	for p, col := range m.Columns {
		entries[p] = C.Entry{col: C.int(col), value: C.float(m.Values[p])}
	}
	return sparse{table(m.Offsets), table(entries)}
}

func (l *lowering) sparse(m *tensor.CSR) sparse {
	if _, ok := l.backend.sparse[m]; !ok {
		l.backend.sparse[m] = newSparse(m)
	}
	return l.backend.sparse[m]
}

func (l *lowering) emitSparse(code C.int, a sparse, out []view, dense, numbers view) *op {
	o := l.emit(code, out, dense, numbers, a.offsets.view().asWhole(), a.entries.view().asWhole())
	o.count = C.int(a.offsets.rows - 1)
	return o
}

// sparseProduct keeps a graph's hubs from holding up a launch: it cuts long rows into pieces, multiplies by those,
// and adds them up in a second product.
func (l *lowering) sparseProduct(m *tensor.CSR, out []view, x, numbers view) {
	a, longest := l.sparse(m), 0
	for i := range m.Rows {
		longest = max(longest, m.Degree(i))
	}
	if longest > longRow && numbers.matrix == nil {
		length := max(C.WARP, int32(math.Sqrt(float64(longest))))
		var starts []int32
		var owners []tensor.Entry
		for i := range m.Rows {
			for start := m.Offsets[i]; start < m.Offsets[i+1]; start += length {
				owners, starts = append(owners, tensor.Entry{Row: i, Col: len(starts), Value: 1}), append(starts, start)
			}
		}
		pieces := temporary(len(starts), x.cols)
		l.emitSparse(C.OP_SPARSE_MUL, sparse{table(append(starts, m.Offsets[m.Rows])), a.entries}, []view{pieces}, x, view{})
		a, x = newSparse(tensor.NewCSR(m.Rows, len(starts), owners)), pieces.asWhole()
	}
	l.emitSparse(C.OP_SPARSE_MUL, a, out, x, numbers)
}
