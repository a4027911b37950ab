package main

import "math"

const (
	splitLanes = 16
	splitBytes = 4 * splitLanes
)

// The layout of kernels.Splits: arrays of splitLanes four-byte values.
const (
	splitOffset = iota * splitBytes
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
			splits, values := at(g.word("splits")).Offset(4*lane), g.word("values.base")
			g.ADDQ(imm(4*lane), values)
			low, high := g.gatherCandidates(splits, g.clone(values))

			threshold := g.add(g.mul(g.sub(high, low), splits.Offset(splitPosition)), low)
			threshold = g.choose(g.compare(threshold, less, high), threshold, low)
			g.store(splits.Offset(splitThreshold), threshold, nil)

			left, leftSquares, rightSquares := g.zero(), g.zero(), g.zero()
			sizes := g.word("classSizes.base")
			g.countDown(g.word("classSizes.len"), 1, func() {
				size, count := g.loadInt32(at(sizes)), g.zero()
				all := g.broadcastInt(size)
				g.countDown(size, 1, func() {
					g.count(count, g.compare(g.load(at(values), nil), lessOrEqual, threshold))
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
	})
}

// gatherCandidates copies each sample's candidate features to values, and returns their bounds.
func (g *generator) gatherCandidates(splits mem, values register) (low, high vector) {
	table, samples, last := g.word("table.base"), g.word("samples.base"), g.word("table.len")
	g.DECQ(last)
	offset, limit := g.copy(splits.Offset(splitOffset)), g.broadcastInt(last)
	inSecond := g.compare(g.toFloat(g.copy(splits.Offset(splitPart))), less, g.zero())
	low, high = g.copy(g.float(float32(math.Inf(1)))), g.copy(g.float(float32(math.Inf(-1))))
	g.countDown(g.word("samples.len"), 1, func() {
		start := g.choose(inSecond, g.broadcast(at(samples).Offset(4)), g.broadcast(at(samples)))
		value := g.gather(table, g.apply(g.VPMINUD, g.apply(g.VPADDD, start, offset), limit))
		g.store(at(values), value, nil)
		g.VMINPS(value, low, low)
		g.VMAXPS(value, high, high)
		g.ADDQ(imm(8), samples)
		g.ADDQ(imm(splitBytes), values)
	})
	return low, high
}

func (g *generator) gather(table register, places vector) vector {
	from, value := at(table).Idx(places, 4), g.zero()
	if g.wide() {
		all := g.K()
		g.KXNORW(all, all, all)
		g.VGATHERDPS(from, all, value)
	} else {
		g.VGATHERDPS(g.copy(g.bits(math.MaxUint32)), from, value)
	}
	return value
}
