package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
)

const (
	splitLanes = 16
	splitBytes = 4 * splitLanes
)

// The layout of kernels.Splits: arrays of splitLanes four-byte values.
const (
	splitOffset = iota * splitBytes
	splitStride
	splitPart
	splitPosition
	splitThreshold
	splitPurity
	splitLeft
)

// splits gives each candidate a lane, so that nothing is ever summed across lanes.
func (g *generator) splits() {
	g.kernel("scoreSplits", func() {
		for lane := 0; lane < splitLanes; lane += g.lanes {
			g.locateCandidates(lane)
			g.scoreCandidates(lane)
		}
	})
}

// eachSample runs body on each sample's values, from the given lane on.
func (g *generator) eachSample(lane int, body func(values mem)) {
	values := g.word("values.base")
	g.countDown(g.word("samples.len"), 1, func() {
		body(at(values).Offset(4 * lane))
		g.ADDQ(imm(splitBytes), values)
	})
}

// locateCandidates fills values with the places of the features in the table.
func (g *generator) locateCandidates(lane int) {
	splits, samples, last := at(g.word("splits")).Offset(4*lane), g.word("samples.base"), g.word("table.len")
	g.DECQ(last)
	offset, stride, limit := g.copy(splits.Offset(splitOffset)), g.copy(splits.Offset(splitStride)), g.broadcastInt(last)
	inSecond := g.compare(g.toFloat(g.copy(splits.Offset(splitPart))), less, g.zero())
	g.eachSample(lane, func(values mem) {
		number := g.choose(inSecond, g.broadcast(at(samples).Offset(4)), g.broadcast(at(samples)))
		start := g.apply(g.VPMULLD, number, stride)
		g.store(values, g.apply(g.VPMINUD, g.apply(g.VPADDD, start, offset), limit), nil)
		g.ADDQ(imm(8), samples)
	})
}

// fetch reads the table at a vector of places. Plain loads beat the gather instruction
// on AMD's processors, and on those of Intel's whose microcode slows it.
func (g *generator) fetch(table register, places mem) vector {
	var quarters []vector
	for lane := range g.lanes {
		place := g.GP64()
		g.MOVL(places.Offset(4*lane), place.As32())
		if from := at(table).Idx(place, 4); lane%4 == 0 {
			quarters = append(quarters, g.vector())
			g.VMOVSS(from, quarters[lane/4].AsX())
		} else {
			g.VINSERTPS(operand.U8(lane%4<<4), from, quarters[lane/4].AsX(), quarters[lane/4].AsX())
		}
	}
	for i := 0; i+1 < len(quarters); i += 2 {
		g.VINSERTF128(operand.U8(1), quarters[i+1].AsX(), quarters[i].AsY(), quarters[i].AsY())
	}
	if g.wide() {
		g.VINSERTF64X4(operand.U8(1), quarters[2].AsY(), quarters[0], quarters[0])
	}
	return quarters[0]
}

func (g *generator) scoreCandidates(lane int) {
	table := g.word("table.base")
	low, high := g.copy(g.float(float32(math.Inf(1)))), g.copy(g.float(float32(math.Inf(-1))))
	g.eachSample(lane, func(values mem) {
		value := g.fetch(table, values)
		g.store(values, value, nil)
		g.VMINPS(value, low, low)
		g.VMAXPS(value, high, high)
	})
	splits := at(g.word("splits")).Offset(4 * lane)
	threshold := g.add(g.mul(g.sub(high, low), splits.Offset(splitPosition)), low)
	threshold = g.choose(g.compare(threshold, less, high), threshold, low)
	g.store(splits.Offset(splitThreshold), threshold, nil)

	left, leftSquares, rightSquares := g.zero(), g.zero(), g.zero()
	sizes, values := g.word("classSizes.base"), g.word("values.base")
	g.countDown(g.word("classSizes.len"), 1, func() {
		size, count := g.loadInt32(at(sizes)), g.zero()
		all := g.broadcastInt(size)
		g.countDown(size, 1, func() {
			g.count(count, g.compare(threshold, atLeast, at(values).Offset(4*lane)))
			g.ADDQ(imm(splitBytes), values)
		})
		l, r := g.toFloat(count), g.toFloat(g.apply(g.VPSUBD, all, count))
		g.VPADDD(count, left, left)
		g.VADDPS(g.mul(l, l), leftSquares, leftSquares)
		g.VADDPS(g.mul(r, r), rightSquares, rightSquares)
		g.ADDQ(imm(4), sizes)
	})
	right := g.apply(g.VPSUBD, g.broadcastInt(g.word("samples.len")), left)
	purity := g.add(g.div(leftSquares, g.toFloat(left)), g.div(rightSquares, g.toFloat(right)))
	g.store(splits.Offset(splitPurity), g.keep(purity, g.compare(low, less, high)), nil)
	g.store(splits.Offset(splitLeft), left, nil)
}
