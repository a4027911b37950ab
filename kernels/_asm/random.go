package main

import "github.com/mmcloughlin/avo/operand"

// random writes Threefry-2x32, with the column and the row as its counter.
func (g *generator) random() {
	g.kernel("uniform", func() {
		schedule := []vector{g.scalar("key.0"), g.scalar("key.1"), nil}
		schedule[2] = g.xor(g.xor(schedule[0], schedule[1]), g.bits(0x1bd11bda))
		sum := func(a vector, b op) vector { return g.apply(g.VPADDD, a, b) }
		rowNumber, columns := g.broadcastInt(g.word("firstRow")), g.width("dst.Cols")
		g.eachRow("dst", []string{"dst"}, func(row map[string]register) {
			column := g.copy(g.laneNumbers())
			columns.each(func(p place) {
				x0, x1 := sum(column, schedule[0]), sum(rowNumber, schedule[1])
				for group := range 5 {
					for _, turn := range [2][4]int{{13, 15, 26, 6}, {17, 29, 16, 24}}[group%2] {
						x0 = sum(x0, x1)
						x1 = g.xor(g.rotate(x1, turn), x0)
					}
					x0, x1 = sum(x0, schedule[(group+1)%3]), sum(sum(schedule[(group+2)%3], g.bits(uint32(group+1))), x1)
				}
				p.store(row["dst"], g.mul(g.toFloat(g.apply(g.VPSRLD, x0, operand.U8(8))), g.float(1.0/(1<<24))))
				g.VPADDD(g.bits(uint32(g.lanes)), column, column)
			})
			g.VPADDD(g.bits(1), rowNumber, rowNumber)
		})
	})
}

func (g *generator) rotate(x vector, turn int) vector {
	if g.wide() {
		return g.apply(g.VPROLD, x, operand.U8(turn))
	}
	return g.xor(g.apply(g.VPSLLD, x, operand.U8(turn)), g.apply(g.VPSRLD, x, operand.U8(32-turn)))
}
