package main

func (g *generator) reductions() {
	g.kernel("rowSum", func() {
		g.reduceRows([]string{"x", "dst"}, func(sum vector, p place, row map[string]register) {
			g.VADDPS(p.source(row["x"]), sum, sum)
		})
	})
	g.kernel("rowDot", func() {
		g.reduceRows([]string{"a", "b", "dst"}, func(sum vector, p place, row map[string]register) {
			g.addProduct(sum, p.load(row["a"]), p.source(row["b"]))
		})
	})
	g.kernel("countAbove", func() {
		x, threshold, counts := g.word("x.base"), g.scalar("threshold"), g.zero()
		g.width("x.len").each(func(p place) {
			value := p.load(x)
			if p.lanes != nil {
				value = g.choose(p.lanes, value, threshold)
			}
			g.count(counts, g.compare(threshold, less, value))
		})
		count := g.GP64()
		g.VMOVD(g.fold(g.VPADDD, counts).AsX(), count.As32())
		g.Store(count, g.ReturnIndex(0))
	})
}

// reduceRows writes to dst the total of what accumulate adds up along each row of the first named matrix.
func (g *generator) reduceRows(names []string, accumulate func(sum vector, p place, row map[string]register)) {
	columns := g.width(names[0] + ".Cols")
	g.eachRow(names[0], names, func(row map[string]register) {
		sum := g.zero()
		columns.each(func(p place) { accumulate(sum, p, row) })
		g.storeFirst(at(row["dst"]), g.total(sum))
	})
}
