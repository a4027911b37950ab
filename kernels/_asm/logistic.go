package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
)

func (g *generator) logistics() {
	g.kernel("sigmoid", func() {
		g.eachVector([]string{"dst", "x"}, func(p place, row map[string]register) {
			sigmoid, _ := g.logistic(p.load(row["x"]))
			p.store(row["dst"], sigmoid)
		})
	})
	g.kernel("crossEntropy", func() {
		columns := g.width("logits.Cols")
		g.eachRow("logits", []string{"logits", "slope", "loss"}, func(row map[string]register) {
			sum := g.zero()
			columns.each(func(p place) {
				z := p.load(row["logits"])
				sigmoid, e := g.logistic(z)
				p.store(row["slope"], sigmoid)
				// softplus(z) = max(z, 0) + log(1+e). The polynomial is log(1+e)/e on [0, 1], within 3e-7.
				softplus := g.atLeast(z, g.zero())
				g.addProduct(softplus, e, g.polynomial(e,
					0.999999762, -0.499971747, 0.332719296, -0.244747743, 0.176874772, -0.106850028, 0.0434939004, -0.00837115292))
				g.VADDPS(g.keep(softplus, p.lanes), sum, sum)
			})
			g.storeFirst(at(row["loss"]), g.total(sum))
		})
	})
}

// logistic returns the sigmoid of z, and exp(-|z|).
func (g *generator) logistic(z vector) (sigmoid, e vector) {
	e = g.exp(g.atLeast(g.apply(g.VORPS, z, g.bits(signBit)), g.copy(g.float(-60))))
	one := g.copy(g.float(1))
	return g.div(g.choose(g.compare(z, less, g.zero()), e, one), g.add(e, one)), e
}

// exp is good to 4e-7 on [-60, 0]. It splits x into n·ln 2 + r, and takes exp(r) from a polynomial.
func (g *generator) exp(x vector) vector {
	// Adding this rounds to a whole number, and leaves the biased exponent of 2^n in the low bits.
	const rounder = 1<<23 + 1<<22 + 127
	rounded := g.copy(g.float(rounder))
	g.addProduct(rounded, x, g.float(math.Log2E))
	r := g.copy(x)
	g.subProduct(r, g.sub(rounded, g.float(rounder)), g.float(math.Ln2))
	power := g.apply(g.VPSLLD, rounded, operand.U8(23))
	return g.mul(g.polynomial(r, 1.00000012, 1, 0.499988705, 0.166665047, 0.0419175066, 0.00836914871), power)
}
