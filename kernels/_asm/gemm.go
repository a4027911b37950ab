package main

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/operand"
)

func (g *generator) gemm() {
	list := func(vectors int, edge bool) string {
		var tiles []string
		for _, height := range g.heights[vectors-1] {
			name := fmt.Sprintf("strip%dx%d", height, vectors*g.lanes)
			if edge {
				name += "Edge"
			}
			name = g.function(name, "func(s strip)", func() { g.strip(height, vectors, edge) })
			tiles = append(tiles, fmt.Sprintf("{%d, %s}", height, name))
		}
		return "{" + strings.Join(tiles, ", ") + "}"
	}
	widest := len(g.heights)
	fmt.Fprintf(&g.fields, "strips: stripTable{\nwidth: %d,\nfull: []stripKernel%s,\nedges: [][]stripKernel{\n", widest*g.lanes, list(widest, false))
	for vectors := 1; vectors <= widest; vectors++ {
		fmt.Fprintf(&g.fields, "%s,\n", list(vectors, true))
	}
	g.fields.WriteString("},\n},\n")
	g.kernel("transpose", g.transpose)
}

// strip writes the microkernel for tiles of the given height and number of vectors.
// On an edge, the last vector is cut to the columns that are left.
func (g *generator) strip(height, vectors int, edge bool) {
	lanes := make([]mask, vectors)
	if edge {
		left := g.word("s.cols")
		g.SUBQ(imm((vectors-1)*g.lanes), left)
		lanes[vectors-1] = g.firstLanes(left)
	}
	c, addend, top := g.word("s.c.base"), g.word("s.addend.base"), g.spill(g.word("s.a.base"))
	aStride, aStep, bStride := g.stride("s.aStride"), g.stride("s.aStep"), g.stride("s.bStride")
	cStride, addendStride := g.spill(g.stride("s.cStride")), g.spill(g.stride("s.addendStride"))

	g.countDown(g.spill(g.word("s.rows")), height, func() {
		sums := make([][]vector, height)
		for i := range sums {
			for range vectors {
				sums[i] = append(sums[i], g.zero())
			}
		}
		// One pointer reaches three rows of a.
		var a []register
		next := g.clone(top)
		for i := range height {
			if i%3 == 0 {
				a = append(a, g.clone(next))
			}
			g.ADDQ(aStride, next)
		}
		g.MOVQ(next, top)

		b := g.word("s.b.base")
		g.countDown(g.word("s.depth"), 1, func() {
			var right []vector
			for j := range vectors {
				right = append(right, g.load(at(b).Offset(j*g.bytes()), lanes[j]))
			}
			for i := range height {
				element := at(a[i/3])
				if i%3 > 0 {
					element = element.Idx(aStride, uint8(i%3))
				}
				left := g.broadcast(element)
				for j := range vectors {
					g.addProduct(sums[i][j], left, right[j])
				}
			}
			for _, pointer := range a {
				g.ADDQ(aStep, pointer)
			}
			g.ADDQ(bStride, b)
		})

		bias := g.word("s.bias.base")
		g.unlessZero(bias, func() {
			for j := range vectors {
				shift := g.load(at(bias).Offset(j*g.bytes()), lanes[j])
				for i := range height {
					g.VADDPS(shift, sums[i][j], sums[i][j])
				}
			}
		})
		g.unlessZero(addend, func() {
			for _, row := range sums {
				for j, sum := range row {
					g.VADDPS(g.source(at(addend).Offset(j*g.bytes()), lanes[j]), sum, sum)
				}
				g.ADDQ(addendStride, addend)
			}
		})
		relu := g.GP64()
		g.MOVBQZX(g.argument("s.relu"), relu)
		g.unlessZero(relu, func() {
			zero := g.zero()
			for _, row := range sums {
				for _, sum := range row {
					g.VMAXPS(sum, zero, sum)
				}
			}
		})
		for _, row := range sums {
			for j, sum := range row {
				g.store(at(c).Offset(j*g.bytes()), sum, lanes[j])
			}
			g.ADDQ(cStride, c)
		}
	})
}

// transpose moves blocks of a vector's rows by four columns. The loads put four values of a row
// into each quarter of a vector, so that only shuffles within the quarters are left to do.
func (g *generator) transpose() {
	src, dst := g.word("src.Data.base"), g.word("dst.Data.base")
	srcStride, dstStride := g.stride("src.Stride"), g.stride("dst.Stride")
	g.countDown(g.word("src.Rows"), g.lanes, func() {
		corner, to := g.clone(src), g.clone(dst)
		g.countDown(g.word("src.Cols"), 4, func() {
			from := g.clone(corner)
			rows := []vector{g.vector(), g.vector(), g.vector(), g.vector()}
			for i := range g.lanes {
				row, quarter := rows[i%4], operand.U8(i/4)
				switch {
				case g.narrow():
					g.VMOVUPS(at(from), row)
				case quarter == 0 && g.wide():
					g.VBROADCASTF32X4(at(from), row)
				case quarter == 0:
					g.VBROADCASTF128(at(from), row)
				case g.wide():
					g.VINSERTF32X4(quarter, at(from), row, row)
				default:
					g.VINSERTF128(quarter, at(from), row, row)
				}
				g.ADDQ(srcStride, from)
			}
			for _, interleave := range []func(...op){g.VUNPCKLPS, g.VUNPCKHPS} {
				upper, lower := g.apply(interleave, rows[0], rows[1]), g.apply(interleave, rows[2], rows[3])
				for _, pair := range []func(...op){g.VUNPCKLPD, g.VUNPCKHPD} {
					g.store(at(to), g.apply(pair, upper, lower), nil)
					g.ADDQ(dstStride, to)
				}
			}
			g.ADDQ(imm(16), corner)
		})
		scale := min(g.lanes, 8) // the most that an address allows
		for range g.lanes / scale {
			g.LEAQ(at(src).Idx(srcStride, uint8(scale)), src)
		}
		g.ADDQ(imm(g.bytes()), dst)
	})
}
