package main

import "github.com/mmcloughlin/avo/operand"

func (g *generator) sparse() {
	g.kernel("spmm", g.spmm)
	g.kernel("scatter", g.scatter)
}

// spmm keeps a stretch of the result's row in registers while it runs over the row's elements.
func (g *generator) spmm() {
	offsets, columns, values := g.word("offsets.base"), g.word("columns.base"), g.word("values.base")
	xStride := g.spill(g.stride("x.Stride"))
	g.eachRow("dst", []string{"dst"}, func(row map[string]register) {
		x, dst, left := g.word("x.Data.base"), g.clone(row["dst"]), g.word("dst.Cols")
		stretch := func(vectors int, lanes mask) {
			var sums []vector
			for range vectors {
				sums = append(sums, g.zero())
			}
			p, end := g.loadInt32(at(offsets)), g.loadInt32(at(offsets).Offset(4))
			g.while(p, end, func() {
				source, value := g.loadInt32(at(columns).Idx(p, 4)), g.broadcast(at(values).Idx(p, 4))
				g.IMULQ(xStride, source)
				g.ADDQ(x, source)
				for j, sum := range sums {
					g.addProduct(sum, value, g.source(at(source).Offset(j*g.bytes()), lanes))
				}
				g.INCQ(p)
			})
			for j, sum := range sums {
				g.store(at(dst).Offset(j*g.bytes()), sum, lanes)
			}
			g.ADDQ(imm(vectors*g.bytes()), x)
			g.ADDQ(imm(vectors*g.bytes()), dst)
		}
		for _, vectors := range []int{8, 4, 2, 1} {
			g.countDown(left, vectors*g.lanes, func() { stretch(vectors, nil) })
		}
		g.unlessZero(left, func() { stretch(1, g.firstLanes(left)) })
		g.ADDQ(imm(4), offsets)
	})
}

func (g *generator) scatter() {
	x, columns, values := g.word("x.base"), g.word("columns.base"), g.word("values.base")
	stride, row := g.stride("dst.Stride"), g.width("x.len")
	g.countDown(g.word("columns.len"), 1, func() {
		dst, value := g.loadInt32(at(columns)), g.broadcast(at(values))
		g.SUBQ(g.argument("first"), dst)
		g.IMULQ(stride, dst)
		g.ADDQ(g.argument("dst.Data.base"), dst)
		row.each(func(p place) {
			sum := p.load(dst)
			g.addProduct(sum, value, p.source(x))
			p.store(dst, sum)
		})
		g.ADDQ(imm(4), columns)
		g.ADDQ(imm(4), values)
	})
}

func (g *generator) loadInt32(from operand.Mem) register {
	r := g.GP64()
	g.MOVLQSX(from, r)
	return r
}
