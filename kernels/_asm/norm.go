package main

func (g *generator) norms() {
	g.kernel("norm", g.norm)
	g.kernel("normGrad", g.normGrad)
}

// perColumn returns 1 over the width of x.
func (g *generator) perColumn() vector {
	return g.div(g.copy(g.float(1)), g.toFloat(g.broadcastInt(g.word("x.Cols"))))
}

// norm makes one pass over the rows for each stage, so that the processor overlaps the long
// chains of neighbouring rows: a sum across lanes, a root and a division.
func (g *generator) norm() {
	columns, share := g.width("x.Cols"), g.perColumn()
	g.eachRow("x", []string{"x", "stats"}, func(row map[string]register) {
		sum := g.zero()
		columns.each(func(p place) { g.VADDPS(p.source(row["x"]), sum, sum) })
		g.storeFirst(at(row["stats"]), g.mul(g.total(sum), share))
	})
	g.eachRow("x", []string{"x", "stats"}, func(row map[string]register) {
		mean, squares := g.broadcast(at(row["stats"])), g.zero()
		columns.each(func(p place) {
			centred := g.keep(g.sub(mean, p.source(row["x"])), p.lanes)
			g.addProduct(squares, centred, centred)
		})
		variance := g.add(g.mul(g.total(squares), share), g.float(1e-5))
		// One lane is enough, and a narrow root and division are quicker.
		g.VSQRTSS(variance.AsX(), variance.AsX(), variance.AsX())
		g.VDIVSS(variance.AsX(), g.copy(g.float(1)).AsX(), variance.AsX())
		g.storeFirst(at(row["stats"]).Offset(4), variance)
	})
	floor := g.scalar("floor")
	g.eachRow("x", []string{"x", "y", "stats", "gain", "bias", "residual"}, func(row map[string]register) {
		mean, shift := g.broadcast(at(row["stats"])), g.broadcast(at(row["bias"]))
		scale := g.mul(g.broadcast(at(row["stats"]).Offset(4)), g.broadcast(at(row["gain"])))
		columns.each(func(p place) {
			y := g.sub(p.load(row["x"]), mean)
			g.VFMADD213PS(shift, scale, y)
			g.unlessZero(row["residual"], func() { g.VADDPS(p.source(row["residual"]), y, y) })
			p.store(row["y"], g.atLeast(y, floor))
		})
	})
}

func (g *generator) normGrad() {
	columns, share := g.width("x.Cols"), g.perColumn()
	g.eachRow("x", []string{"x", "dy", "stats", "dgain", "dbias"}, func(row map[string]register) {
		mean, sum, dot := g.broadcast(at(row["stats"])), g.zero(), g.zero()
		columns.each(func(p place) {
			dy := p.load(row["dy"])
			g.VADDPS(dy, sum, sum)
			g.addProduct(dot, dy, g.sub(p.load(row["x"]), mean))
		})
		g.storeFirst(at(row["dbias"]), g.total(sum))
		g.storeFirst(at(row["dgain"]), g.mul(g.total(dot), g.broadcast(at(row["stats"]).Offset(4))))
	})
	g.eachRow("x", []string{"x", "dy", "dx", "stats", "gain", "dgain", "dbias"}, func(row map[string]register) {
		mean, inverse := g.broadcast(at(row["stats"])), g.broadcast(at(row["stats"]).Offset(4))
		scale, shift := g.mul(inverse, g.broadcast(at(row["gain"]))), g.mul(share, g.broadcast(at(row["dbias"])))
		slope := g.mul(g.mul(inverse, share), g.broadcast(at(row["dgain"])))
		columns.each(func(p place) {
			d := g.sub(p.load(row["dy"]), shift)
			g.subProduct(d, slope, g.sub(p.load(row["x"]), mean))
			p.store(row["dx"], g.mul(d, scale))
		})
	})
}
