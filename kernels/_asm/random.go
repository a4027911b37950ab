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
			// A vector's rounds form one long chain, so several go through them together.
			columns.eachFew(3, func(places ...place) {
				var x0, x1 []vector
				for range places {
					x0, x1 = append(x0, sum(column, schedule[0])), append(x1, sum(rowNumber, schedule[1]))
					g.VPADDD(g.bits(uint32(g.lanes)), column, column)
				}
				for round := range 20 {
					for i := range places {
						x0[i] = sum(x0[i], x1[i])
						x1[i] = g.xor(g.rotate(x1[i], [8]int{13, 15, 26, 6, 17, 29, 16, 24}[round%8]), x0[i])
						if group := round/4 + 1; round%4 == 3 {
							x0[i], x1[i] = sum(x0[i], schedule[group%3]), sum(sum(schedule[(group+1)%3], g.bits(uint32(group))), x1[i])
						}
					}
				}
				for i, p := range places {
					p.store(row["dst"], g.mul(g.toFloat(g.apply(g.VPSRLD, x0[i], operand.U8(8))), g.float(1.0/(1<<24))))
				}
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
