package main

import (
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/reg"
)

// avo knows only amd64. So the kernels come out as AVX code for four lanes, avo allocates their registers,
// and each instruction is then rewritten for arm64: the scalar ones here, the vector ones in neon.go.
// Registers keep their numbers, which leaves R18 and R27 to R30, the reserved ones, untouched.

// General registers that one rewritten instruction may use for itself.
const (
	scratchAddress = "R16"
	scratchWord    = "R17"
)

// lowering collects the arm64 assembly of a file.
type lowering struct {
	text strings.Builder
	g    *generator
}

func (g *generator) arm64Assembly(file *ir.File) []byte {
	for _, function := range file.Functions() {
		multiplyByLane(function)
	}
	check(pass.Compile.Execute(file))
	l := &lowering{g: g}
	l.printf("// %s\n\n//go:build !purego\n\n#include \"textflag.h\"\n", printerConfig().GeneratedWarning())
	for _, section := range file.Sections {
		l.printf("\n")
		switch section := section.(type) {
		case *ir.Function:
			l.function(section)
		case *ir.Global:
			for _, datum := range section.Data {
				l.printf("DATA %s+%d(SB)/%d, %s\n", section.Symbol, datum.Offset, datum.Value.Bytes(), datum.Value.Asm())
			}
			l.printf("GLOBL %s(SB), %s, $%d\n", section.Symbol, section.Attributes.Asm(), section.Size)
		}
	}
	return []byte(l.text.String())
}

func (l *lowering) function(f *ir.Function) {
	l.printf("// %s\nTEXT ·%s(SB), %s, $%d-%d\n", f.Stub(), f.Name, f.Attributes.Asm(), f.FrameBytes(), f.ArgumentBytes())
	flagsSet := false
	for _, node := range f.Nodes {
		switch node := node.(type) {
		case ir.Label:
			l.printf("%s:\n", node)
			flagsSet = false
		case *ir.Instruction:
			if (node.IsConditional || strings.HasPrefix(node.Opcode, "CMOV")) && !flagsSet {
				log.Fatalf("%s: %s does not follow an instruction that sets the flags on arm64", f.Name, node.Opcode)
			}
			if strings.HasPrefix(node.Opcode, "V") {
				l.vectorInstruction(node.Opcode, node.Operands)
			} else {
				l.scalarInstruction(node.Opcode, node.Operands)
			}
			flagsSet = slices.Contains([]string{"CMPQ", "SUBQ", "TESTQ", "BLSRQ"}, node.Opcode)
		}
	}
}

func (l *lowering) printf(format string, values ...any) { fmt.Fprintf(&l.text, format, values...) }

func (l *lowering) emit(opcode string, operands ...string) {
	l.printf("\t%s\n", strings.TrimSpace(opcode+" "+strings.Join(operands, ", ")))
}

func (l *lowering) scalarInstruction(opcode string, x []op) {
	// Instructions that differ only in name, once their operands are in registers.
	names := map[string]string{
		"ADDQ": "ADD", "SUBQ": "SUBS", "IMULQ": "MUL", "ANDQ": "AND", "ORQ": "ORR", "ORL": "ORRW", "XORQ": "EOR",
		"SHLQ": "LSL", "SHRQ": "LSR", "INCQ": "ADD", "DECQ": "SUB",
		"MOVQ": "MOVD", "MOVL": "MOVWU", "MOVLQSX": "MOVW", "MOVBQZX": "MOVBU",
		"JE": "BEQ", "JNE": "BNE", "JL": "BLT", "JGE": "BGE", "CMOVQHI": "HI", "CMOVQNE": "NE",
	}
	switch name := names[opcode]; opcode {
	case "ADDQ", "SUBQ", "IMULQ", "ANDQ", "ORQ", "ORL", "XORQ", "SHLQ", "SHRQ":
		l.emit(name, l.word(x[0], scratchAddress), l.word(x[1], scratchWord))
		if to, ok := x[1].(mem); ok {
			l.emit("MOVD", scratchWord, l.memory(to))
		}
	case "INCQ", "DECQ":
		l.emit(name, "$1", general(x[0]))
	case "MOVQ", "MOVL", "MOVLQSX", "MOVBQZX":
		l.emit(name, l.operand(x[0]), l.operand(x[1]))
	case "JE", "JNE", "JL", "JGE":
		l.emit(name, x[0].Asm())
	case "CMOVQHI", "CMOVQNE":
		l.emit("CSEL", name, general(x[0]), general(x[1]), general(x[1]))
	case "CMPQ":
		l.emit("CMP", l.word(x[1], scratchAddress), l.word(x[0], scratchWord))
	case "TESTQ":
		l.emit("TST", general(x[0]), general(x[1]))
	case "LEAQ":
		l.addressInto(general(x[1]), x[0].(mem))
	case "TZCNTQ":
		l.emit("RBIT", general(x[0]), general(x[1]))
		l.emit("CLZ", general(x[1]), general(x[1]))
	case "BLSRQ":
		l.emit("SUB", "$1", general(x[0]), scratchWord)
		l.emit("ANDS", scratchWord, general(x[0]), general(x[1]))
	case "RET":
		l.emit("RET")
	default:
		log.Fatalf("%s has no arm64 form yet", opcode)
	}
}

func general(r op) string { return fmt.Sprintf("R%d", r.(reg.Physical).PhysicalIndex()) }

// operand spells a general register, a place in memory or a constant.
func (l *lowering) operand(x op) string {
	switch x := x.(type) {
	case mem:
		return l.memory(x)
	case reg.Register:
		return general(x)
	}
	return x.Asm()
}

// word is operand for an instruction that cannot read memory: eight bytes from there go to scratch.
func (l *lowering) word(x op, scratch string) string {
	if from, ok := x.(mem); ok {
		l.emit("MOVD", l.memory(from), scratch)
		return scratch
	}
	return l.operand(x)
}

// memory spells m as a base and an offset.
func (l *lowering) memory(m mem) string {
	switch {
	case m.Base == reg.FramePointer:
		return m.Asm()
	case m.Base == reg.StackPointer:
		return fmt.Sprintf("%d(RSP)", m.Disp+8) // the frame starts with the link register
	case m.Base == reg.StaticBase || m.Index != nil:
		return l.pointer(m)
	}
	return fmt.Sprintf("%d(%s)", m.Disp, general(m.Base))
}

// pointer spells m as a base alone.
func (l *lowering) pointer(m mem) string {
	if m.Base != reg.StaticBase && m.Index == nil && m.Disp == 0 {
		return "(" + general(m.Base) + ")"
	}
	l.addressInto(scratchAddress, m)
	return "(" + scratchAddress + ")"
}

func (l *lowering) addressInto(to string, m mem) {
	switch {
	case m.Base == reg.StaticBase:
		l.emit("MOVD", "$"+m.Asm(), to)
	case m.Index == nil:
		l.emit("ADD", fmt.Sprintf("$%d", m.Disp), general(m.Base), to)
	default:
		l.emit("ADD", scaledIndex(m), general(m.Base), to)
		if m.Disp != 0 {
			l.emit("ADD", fmt.Sprintf("$%d", m.Disp), to)
		}
	}
}

func scaledIndex(m mem) string {
	return general(m.Index) + map[uint8]string{2: "<<1", 4: "<<2", 8: "<<3"}[m.Scale]
}
