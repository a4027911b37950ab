package main

import (
	"fmt"
	"strings"
)

const signBit = 1 << 31

func (g *generator) elementwise() {
	ops := []struct {
		name string // of its kernels.BinaryOp
		f    func(a, b vector) vector
	}{
		{"Add", func(a, b vector) vector { return g.add(a, b) }},
		{"Sub", func(a, b vector) vector { return g.sub(a, b) }},
		{"Mul", func(a, b vector) vector { return g.mul(a, b) }},
		{"Div", func(a, b vector) vector { return g.div(a, b) }},
		{"Gate", func(a, b vector) vector { return g.keep(a, g.compare(b, notAtMost, g.zero())) }},
		{"TimesSign", func(a, b vector) vector {
			return g.keep(g.xor(a, g.and(b, g.bits(signBit))), g.compare(b, notEqual, g.zero()))
		}},
		{"SigmoidGrad", func(a, b vector) vector { return g.mul(g.mul(a, b), g.sub(g.copy(g.float(1)), b)) }},
		{"second", nil},
	}
	for _, kind := range []string{"", "Column"} {
		fmt.Fprintf(&g.fields, "binary%s: [binaryOps]func(dst, a, b Matrix){\n", kind)
		for _, o := range ops {
			name := g.function(strings.ToLower(o.name[:1])+o.name[1:]+kind, "func(dst, a, b Matrix)", func() {
				g.binary(o.f, kind == "Column")
			})
			fmt.Fprintf(&g.fields, "%s: %s,\n", o.name, name)
		}
		g.fields.WriteString("},\n")
	}
}

// binary applies f, or copies b if f is nil.
func (g *generator) binary(f func(a, b vector) vector, column bool) {
	columns := g.width("dst.Cols")
	g.eachRow("dst", []string{"dst", "a", "b"}, func(row map[string]register) {
		var repeated vector
		if column {
			repeated = g.broadcast(at(row["b"]))
		}
		columns.each(func(p place) {
			result := repeated
			if !column {
				result = p.load(row["b"])
			}
			if f != nil {
				result = f(p.load(row["a"]), result)
			}
			p.store(row["dst"], result)
		})
	})
}
