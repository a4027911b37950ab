package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type (
	op     = operand.Op
	mem    = operand.Mem
	vector = reg.VecVirtual
	// mask selects lanes: a mask register with AVX-512, a vector otherwise. nil selects all.
	mask = reg.Register
)

// Predicates of VCMPPS. Only the negated ones hold for NaN.
const (
	less      = 0x11
	atLeast   = 0x1d
	notEqual  = 0x04
	notAtMost = 0x16
)

// Orders of VPERMILPS.
const (
	swapPairs      = 0x4e
	swapNeighbours = 0xb1
)

func (g *generator) wide() bool   { return g.lanes == 16 }
func (g *generator) narrow() bool { return g.lanes == 4 }

// bytes is the size of a vector.
func (g *generator) bytes() int { return 4 * g.lanes }

func (g *generator) vector() vector {
	switch {
	case g.wide():
		return g.ZMM()
	case g.narrow():
		return g.XMM()
	}
	return g.YMM()
}

// apply returns instruction(a, b) in a new register. Only b may be in memory.
func (g *generator) apply(instruction func(...op), a vector, b op) vector {
	result := g.vector()
	instruction(b, a, result)
	return result
}

func (g *generator) add(a vector, b op) vector { return g.apply(g.VADDPS, a, b) }
func (g *generator) sub(a vector, b op) vector { return g.apply(g.VSUBPS, a, b) }
func (g *generator) mul(a vector, b op) vector { return g.apply(g.VMULPS, a, b) }
func (g *generator) div(a vector, b op) vector { return g.apply(g.VDIVPS, a, b) }
func (g *generator) and(a vector, b op) vector { return g.apply(g.VANDPS, a, b) }
func (g *generator) xor(a vector, b op) vector { return g.apply(g.VXORPS, a, b) }

// atLeast and atMost bound x, and let a NaN in x through.
func (g *generator) atLeast(x, floor vector) vector  { return g.apply(g.VMAXPS, floor, x) }
func (g *generator) atMost(x, ceiling vector) vector { return g.apply(g.VMINPS, ceiling, x) }

func (g *generator) sqrt(x vector) vector {
	root := g.vector()
	g.VSQRTPS(x, root)
	return root
}

// addProduct adds a·b to sum.
func (g *generator) addProduct(sum, a vector, b op) { g.VFMADD231PS(b, a, sum) }

// subProduct takes a·b from sum.
func (g *generator) subProduct(sum, a vector, b op) { g.VFNMADD231PS(b, a, sum) }

// polynomial evaluates the one with the given coefficients, lowest power first.
func (g *generator) polynomial(x vector, coefficients ...float32) vector {
	last := len(coefficients) - 1
	sum := g.copy(g.float(coefficients[last]))
	for i := last - 1; i >= 0; i-- {
		g.VFMADD213PS(g.float(coefficients[i]), x, sum)
	}
	return sum
}

func (g *generator) zero() vector {
	v := g.vector()
	g.VXORPS(v, v, v)
	return v
}

func (g *generator) copy(from op) vector {
	v := g.vector()
	g.VMOVUPS(from, v)
	return v
}

// broadcast fills a vector with the four bytes at from.
func (g *generator) broadcast(from op) vector {
	v := g.vector()
	g.VBROADCASTSS(from, v)
	return v
}

// broadcastInt fills a vector with the low half of a register.
func (g *generator) broadcastInt(from reg.GPVirtual) vector {
	v := g.vector()
	g.VMOVD(from.As32(), v.AsX())
	g.VPBROADCASTD(v.AsX(), v)
	return v
}

func (g *generator) toFloat(integers vector) vector {
	v := g.vector()
	g.VCVTDQ2PS(integers, v)
	return v
}

// load reads the selected lanes, and zeros for the others, whose memory it does not touch.
func (g *generator) load(from mem, lanes mask) vector {
	if lanes == nil {
		return g.copy(from)
	}
	v := g.vector()
	if g.wide() {
		g.VMOVUPS_Z(from, lanes, v)
	} else {
		g.VMASKMOVPS(from, lanes, v)
	}
	return v
}

// source is load for an instruction that can read a whole vector from memory by itself.
func (g *generator) source(from mem, lanes mask) op {
	if lanes == nil {
		return from
	}
	return g.load(from, lanes)
}

func (g *generator) store(to mem, v vector, lanes mask) {
	switch {
	case lanes == nil:
		g.VMOVUPS(v, to)
	case g.wide():
		g.VMOVUPS(v, lanes, to)
	default:
		g.VMASKMOVPS(v, lanes, to)
	}
}

func (g *generator) storeFirst(to mem, v vector) { g.VMOVSS(v.AsX(), to) }

func (g *generator) compare(a vector, predicate uint8, b op) mask {
	var result mask = g.vector()
	if g.wide() {
		result = g.K()
	}
	g.VCMPPS(operand.U8(predicate), b, a, result)
	return result
}

// firstLanes selects the lanes below n.
func (g *generator) firstLanes(n reg.GPVirtual) mask {
	return g.compare(g.toFloat(g.copy(g.laneNumbers())), less, g.toFloat(g.broadcastInt(n)))
}

// bitsOf returns a bit for each lane of a mask, the first lowest.
func (g *generator) bitsOf(lanes mask) reg.GPVirtual {
	bits := g.GP64()
	if g.wide() {
		g.KMOVW(lanes, bits.As32())
	} else {
		g.VMOVMSKPS(lanes, bits.As32())
	}
	return bits
}

// maskOf is the reverse of bitsOf.
func (g *generator) maskOf(bits reg.GPVirtual) mask {
	if g.wide() {
		lanes := g.K()
		g.KMOVW(bits.As32(), lanes)
		return lanes
	}
	own := g.laneBits()
	return g.apply(g.VPCMPEQD, g.and(g.broadcastInt(bits), own), own)
}

// keep zeroes the lanes that are not selected.
func (g *generator) keep(v vector, lanes mask) vector {
	switch {
	case lanes == nil:
		return v
	case g.wide():
		kept := g.vector()
		g.VMOVAPS_Z(v, lanes, kept)
		return kept
	}
	return g.and(v, lanes)
}

// choose takes the selected lanes from yes and the others from no.
func (g *generator) choose(lanes mask, yes op, no vector) vector {
	v := g.vector()
	if g.wide() {
		g.VBLENDMPS(yes, no, lanes, v)
	} else {
		g.VBLENDVPS(lanes, yes, no, v)
	}
	return v
}

// count adds 1 to the integers of counts in the selected lanes.
func (g *generator) count(counts vector, lanes mask) {
	if g.wide() {
		g.VPADDD(g.bits(1), counts, lanes, counts)
	} else {
		g.VPSUBD(lanes, counts, counts)
	}
}

// total returns the sum of v's lanes in every lane.
func (g *generator) total(v vector) vector { return g.fold(g.VADDPS, v) }

func (g *generator) fold(combine func(...op), v vector) vector {
	step := func(shuffle func(other vector)) {
		other := g.vector()
		shuffle(other)
		v = g.apply(combine, v, other)
	}
	if g.wide() {
		step(func(other vector) { g.VSHUFF32X4(operand.U8(0x4e), v, v, other) })
		step(func(other vector) { g.VSHUFF32X4(operand.U8(0xb1), v, v, other) })
	} else if !g.narrow() {
		step(func(other vector) { g.VPERM2F128(operand.U8(1), v, v, other) })
	}
	step(func(other vector) { g.VPERMILPS(operand.U8(swapPairs), v, other) })
	step(func(other vector) { g.VPERMILPS(operand.U8(swapNeighbours), v, other) })
	return v
}

// float and bits return a vector in memory with the same value in every lane.
func (g *generator) float(value float32) mem { return g.bits(math.Float32bits(value)) }

func (g *generator) bits(value uint32) mem {
	return g.constant(fmt.Sprintf("x%08x", value), func(int) uint32 { return value })
}

func (g *generator) laneNumbers() mem {
	return g.constant("lanes", func(lane int) uint32 { return uint32(lane) })
}

func (g *generator) laneBits() mem {
	return g.constant("laneBits", func(lane int) uint32 { return 1 << lane })
}

func (g *generator) constant(name string, value func(lane int) uint32) mem {
	if _, ok := g.constants[name]; !ok {
		g.constants[name] = g.StaticGlobal(name)
		g.DataAttributes(attr.RODATA | attr.NOPTR)
		for lane := 0; lane < g.lanes; lane += 2 {
			g.AppendDatum(operand.U64(uint64(value(lane)) | uint64(value(lane+1))<<32))
		}
	}
	return g.constants[name]
}
