package main

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type register = reg.GPVirtual

// argument finds a part of the arguments by a path such as "x.Data.base" or "samples.len".
func (g *generator) argument(path string) mem {
	steps := strings.Split(path, ".")
	part := g.Param(steps[0])
	for _, step := range steps[1:] {
		part = descend(part, step)
	}
	return must(part.Resolve()).Addr
}

func descend(part gotypes.Component, step string) gotypes.Component {
	switch step {
	case "base":
		return part.Base()
	case "len":
		return part.Len()
	case "0", "1":
		return part.Index(int(step[0] - '0'))
	}
	return part.Field(step)
}

// word loads a pointer or an int from the arguments.
func (g *generator) word(path string) register { return g.clone(g.argument(path)) }

// stride loads a number of float32 values as a number of bytes.
func (g *generator) stride(path string) register {
	r := g.word(path)
	g.SHLQ(operand.U8(2), r)
	return r
}

// scalar fills a vector with a four-byte argument.
func (g *generator) scalar(path string) vector {
	r := g.GP64()
	g.MOVL(g.argument(path), r.As32())
	return g.broadcastInt(r)
}

func (g *generator) clone(from op) register {
	r := g.GP64()
	g.MOVQ(from, r)
	return r
}

// spill moves a value that an outer loop needs to the stack, to leave the registers to the inner one.
func (g *generator) spill(r register) mem {
	slot := g.AllocLocal(8)
	g.MOVQ(r, slot)
	return slot
}

func at(base register) mem { return mem{Base: base} }

func imm(n int) op { return operand.I32(n) }

func (g *generator) label(name string) operand.LabelRef {
	g.labels++
	return operand.LabelRef(fmt.Sprintf("%s%d", name, g.labels))
}

// while repeats body as long as a < b, as signed numbers.
func (g *generator) while(a, b op, body func()) {
	loop, done := g.label("loop"), g.label("done")
	g.CMPQ(a, b)
	g.JGE(done)
	g.Label(string(loop))
	body()
	g.CMPQ(a, b)
	g.JL(loop)
	g.Label(string(done))
}

// countDown runs body and takes step from n, as long as n is at least step.
func (g *generator) countDown(n op, step int, body func()) {
	loop, done := g.label("loop"), g.label("done")
	g.SUBQ(imm(step), n)
	g.JL(done)
	g.Label(string(loop))
	body()
	g.SUBQ(imm(step), n)
	g.JGE(loop)
	g.Label(string(done))
	g.ADDQ(imm(step), n)
}

// unlessZero runs body unless the eight bytes of x are zero.
func (g *generator) unlessZero(x op, body func()) {
	skip := g.label("skip")
	g.CMPQ(x, imm(0))
	g.JE(skip)
	body()
	g.Label(string(skip))
}

// eachRow runs body for each row of the Matrix argument like, with a pointer to that row of each named one.
func (g *generator) eachRow(like string, names []string, body func(row map[string]register)) {
	row := map[string]register{}
	var strides []mem
	for _, name := range names {
		row[name] = g.word(name + ".Data.base")
		strides = append(strides, g.spill(g.stride(name+".Stride")))
	}
	g.countDown(g.word(like+".Rows"), 1, func() {
		body(row)
		for i, name := range names {
			g.ADDQ(strides[i], row[name])
		}
	})
}

// width describes a row: whole vectors, and then a tail.
type width struct {
	g         *generator
	wholeEnd  register // in bytes
	tail      mem      // in values
	tailLanes mask
}

func (g *generator) width(path string) width {
	tail, wholeEnd := g.word(path), g.stride(path)
	g.ANDQ(imm(g.lanes-1), tail)
	g.ANDQ(imm(-g.bytes()), wholeEnd)
	return width{g, wholeEnd, g.spill(tail), g.firstLanes(tail)}
}

// place is one vector's worth of a row.
type place struct {
	g      *generator
	offset register
	lanes  mask
}

func (w width) each(body func(p place)) {
	w.eachFew(1, func(places ...place) { body(places[0]) })
}

// eachFew hands body n vectors at a time, and the last ones singly.
func (w width) eachFew(n int, body func(places ...place)) {
	g := w.g
	offset := g.clone(imm(0))
	if n > 1 {
		end := g.clone(w.wholeEnd)
		g.SUBQ(imm((n-1)*g.bytes()), end)
		g.while(offset, end, func() {
			var places []place
			for range n {
				places = append(places, place{g, g.clone(offset), nil})
				g.ADDQ(imm(g.bytes()), offset)
			}
			body(places...)
		})
	}
	g.while(offset, w.wholeEnd, func() {
		body(place{g, offset, nil})
		g.ADDQ(imm(g.bytes()), offset)
	})
	g.unlessZero(w.tail, func() { body(place{g, offset, w.tailLanes}) })
}

func (p place) in(row register) mem          { return mem{Base: row, Index: p.offset, Scale: 1} }
func (p place) load(row register) vector     { return p.g.load(p.in(row), p.lanes) }
func (p place) source(row register) op       { return p.g.source(p.in(row), p.lanes) }
func (p place) store(row register, v vector) { p.g.store(p.in(row), v, p.lanes) }

// eachVector runs body for each vector of each row, for kernels that carry nothing along a row.
func (g *generator) eachVector(names []string, body func(p place, row map[string]register)) {
	columns := g.width(names[0] + ".Cols")
	g.eachRow(names[0], names, func(row map[string]register) {
		columns.each(func(p place) { body(p, row) })
	})
}
