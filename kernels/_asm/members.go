package main

import (
	"github.com/mmcloughlin/avo/operand"
)

// The layout of kernels.Word.
const (
	wordSize  = 64
	wordIndex = 8
	wordBytes = 16
)

func (g *generator) members() {
	g.kernel("separate", g.separate)
	g.kernel("addAt", g.addAt)
}

func (g *generator) addAt() {
	value, stride, lastRow := g.scalar("value"), g.spill(g.stride("m.Stride")), g.word("m.Rows")
	g.DECQ(lastRow)
	g.eachWord("m.Data.base", "m.Cols", func(bits, _, values register) {
		var addends []vector // zero outside the set
		for range wordSize / g.lanes {
			addends = append(addends, g.keep(value, g.maskOf(bits)))
			g.SHRQ(operand.U8(g.lanes), bits)
		}
		rows := g.word("rows.base")
		g.countDown(g.word("rows.len"), 1, func() {
			rest, first, next := g.clone(at(rows)), g.clone(at(rows).Offset(wordIndex)), g.label("row")
			g.SHLQ(operand.U8(6), first)
			g.unlessZero(rest, func() {
				g.Label(string(next))
				row := g.clone(rest)
				g.TZCNTQ(row, row)
				g.ADDQ(first, row)
				g.CMPQ(row, lastRow)
				g.CMOVQHI(lastRow, row)
				g.IMULQ(stride, row)
				g.ADDQ(values, row)
				for i, addend := range addends {
					g.store(at(row).Offset(i*g.bytes()), g.add(addend, at(row).Offset(i*g.bytes())), nil)
				}
				g.BLSRQ(rest, rest)
				g.JNE(next)
			})
			g.ADDQ(imm(wordBytes), rows)
		})
	})
}

// eachWord runs body with each word's bits and index, and a pointer to its part of the row.
func (g *generator) eachWord(row, length string, body func(bits, index, values register)) {
	members, last := g.word("members.base"), g.word(length)
	g.SHRQ(operand.U8(6), last)
	g.DECQ(last)
	g.countDown(g.word("members.len"), 1, func() {
		bits, index := g.clone(at(members)), g.clone(at(members).Offset(wordIndex))
		values := g.clone(index)
		g.CMPQ(values, last)
		g.CMOVQHI(last, values)
		g.SHLQ(operand.U8(8), values)
		g.ADDQ(g.argument(row), values)
		body(bits, index, values)
		g.ADDQ(imm(wordBytes), members)
	})
}

func (g *generator) separate() {
	threshold, low, high := g.scalar("threshold"), g.word("room.base"), g.word("members.len")
	g.SHLQ(operand.U8(4), high)
	g.ADDQ(low, high)
	g.eachWord("row.base", "row.len", func(bits, index, values register) {
		above := g.clone(imm(0))
		for lane := 0; lane < wordSize; lane += g.lanes {
			some := g.bitsOf(g.compare(threshold, less, at(values).Offset(4*lane)))
			g.SHLQ(operand.U8(lane), some)
			g.ORQ(some, above)
		}
		g.ANDQ(bits, above)
		g.XORQ(above, bits)
		// Both words are written, and a list grows only if its word is not empty.
		for _, side := range [][2]register{{low, bits}, {high, above}} {
			end, next := side[0], g.GP64()
			g.MOVQ(side[1], at(end))
			g.MOVQ(index, at(end).Offset(wordIndex))
			g.LEAQ(at(end).Offset(wordBytes), next)
			g.TESTQ(side[1], side[1])
			g.CMOVQNE(next, end)
		}
	})
	for i, end := range []register{low, high} {
		g.SUBQ(g.argument("room.base"), end)
		g.SHRQ(operand.U8(4), end)
		g.Store(end, g.ReturnIndex(i))
	}
}
