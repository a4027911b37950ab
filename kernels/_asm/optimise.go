package main

import "github.com/mmcloughlin/avo/operand"

func (g *generator) optimisers() {
	g.kernel("adam", g.withoutDenormals(func() {
		beta1, rest1, beta2, rest2 := g.scalar("step.beta1"), g.scalar("step.rest1"), g.scalar("step.beta2"), g.scalar("step.rest2")
		rate, epsilon := g.scalar("step.rate"), g.scalar("step.epsilon")
		g.eachVector([]string{"grad", "weights", "mean", "square"}, func(p place, row map[string]register) {
			grad := p.load(row["grad"])
			mean := g.average(p, row["mean"], beta1, rest1, grad)
			square := g.average(p, row["square"], beta2, rest2, g.mul(grad, grad))
			p.store(row["weights"], g.descend(p.load(row["weights"]), rate, mean, square, epsilon))
		})
	}))
	g.kernel("rmsprop", g.withoutDenormals(func() {
		decay, rest, rate, epsilon := g.scalar("step.decay"), g.scalar("step.rest"), g.scalar("step.rate"), g.scalar("step.epsilon")
		ceiling := g.scalar("step.clip")
		floor := g.sub(g.zero(), ceiling)
		g.eachVector([]string{"grad", "weights", "square"}, func(p place, row map[string]register) {
			grad := p.load(row["grad"])
			square := g.average(p, row["square"], decay, rest, g.mul(grad, grad))
			moved := g.descend(p.load(row["weights"]), rate, grad, square, epsilon)
			p.store(row["weights"], g.atMost(g.atLeast(moved, floor), ceiling))
		})
	}))
}

// average moves a running average towards x, and returns it.
func (g *generator) average(p place, running register, decay, rest, x vector) vector {
	updated := g.mul(decay, p.source(running))
	g.addProduct(updated, rest, x)
	p.store(running, updated)
	return updated
}

func (g *generator) descend(weights, rate, direction, square, epsilon vector) vector {
	g.subProduct(weights, rate, g.div(direction, g.add(g.sqrt(square), epsilon)))
	return weights
}

// withoutDenormals has the processor treat denormal numbers as zero during body.
func (g *generator) withoutDenormals(body func()) func() {
	flush := operand.U32(1<<15 | 1<<6) // in MXCSR, one bit for results and one for inputs
	if g.arch == "arm64" {
		flush = 1 << 24 // in FPCR, one for both
	}
	return func() {
		saved, changed := g.AllocLocal(8), g.AllocLocal(8)
		g.VSTMXCSR(saved)
		control := g.GP32()
		g.MOVL(saved, control)
		g.ORL(flush, control)
		g.MOVL(control, changed)
		g.VLDMXCSR(changed)
		body()
		g.VLDMXCSR(saved)
	}
}
