package main

import (
	"fmt"
	"log"
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// neon is the number of a vector register. Its methods spell it by the view that an instruction takes.
type neon uint32

// Vector registers that one rewritten instruction may use for itself.
const (
	scratchMask   neon = 30
	scratchVector neon = 31
)

func (v neon) bytes() string     { return fmt.Sprintf("V%d.B16", v) }
func (v neon) singles() string   { return fmt.Sprintf("V%d.S4", v) }
func (v neon) doubles() string   { return fmt.Sprintf("V%d.D2", v) }
func (v neon) lane(i int) string { return fmt.Sprintf("V%d.S[%d]", v, i) }
func (v neon) float() string     { return fmt.Sprintf("F%d", v) }

func neonOf(r op) neon {
	v := neon(r.(reg.Physical).PhysicalIndex())
	if v >= scratchMask {
		log.Fatalf("NEON: a kernel needs more vector registers than there are: %s", r.Asm())
	}
	return v
}

// productByLane is VFMADD231PS with the first lane of its second operand standing for all four.
const productByLane = "VFMADD231PS by lane"

// multiplyByLane loads just one lane where a broadcast from memory feeds only multiply-adds,
// as in the matrix product. Those then have the vector units to themselves.
func multiplyByLane(f *ir.Function) {
	instructions := f.Instructions()
	for _, load := range instructions {
		if load.Opcode != "VBROADCASTSS" {
			continue
		}
		factor := load.Operands[1].(reg.Register)
		isFactor := func(r reg.Register) bool { return r.ID() == factor.ID() }
		users := slices.DeleteFunc(slices.Clone(instructions), func(i *ir.Instruction) bool {
			return i == load || !slices.ContainsFunc(i.Registers(), isFactor)
		})
		if slices.ContainsFunc(users, func(i *ir.Instruction) bool {
			return i.Opcode != "VFMADD231PS" || slices.Index(i.Operands, op(factor)) != 1 || i.Operands[2] == op(factor)
		}) {
			continue
		}
		load.Opcode = "VMOVSS"
		for _, user := range users {
			user.Opcode = productByLane
		}
	}
}

// encode writes an instruction that Go's assembler lacks. The registers are in Arm's order, the result first.
func (l *lowering) encode(mnemonic string, registers ...neon) {
	const two, three = "v%d.4s, v%d.4s", "v%d.4s, v%d.4s, v%d.4s"
	form := map[string]struct {
		word     uint32
		operands string
	}{
		"fadd": {0x4e20d400, three}, "fsub": {0x4ea0d400, three}, "fmul": {0x6e20dc00, three}, "fdiv": {0x6e20fc00, three},
		"fmax": {0x4e20f400, three}, "fmin": {0x4ea0f400, three}, "mul": {0x4ea09c00, three},
		"fcmeq": {0x4e20e400, three}, "fcmge": {0x6e20e400, three}, "fcmgt": {0x6ea0e400, three},
		"fsqrt": {0x6ea1f800, two}, "scvtf": {0x4e21d800, two},
		"mvn": {0x6e205800, "v%d.16b, v%d.16b"}, "fmla": {0x4f801000, two + ", v%d.s[0]"},
	}[mnemonic]
	var numbers []any
	for i, v := range registers {
		form.word |= uint32(v) << [...]int{0, 5, 16}[i]
		numbers = append(numbers, v)
	}
	l.emit("WORD", fmt.Sprintf("$0x%08x // %s %s", form.word, mnemonic, fmt.Sprintf(form.operands, numbers...)))
}

// vector returns the register that holds x, after loading it if it is in memory.
func (l *lowering) vector(x op) neon {
	if operand.IsMem(x) {
		l.copy(x, scratchVector)
		return scratchVector
	}
	return neonOf(x)
}

func (l *lowering) copy(from op, to neon) {
	if m, ok := from.(mem); ok {
		l.emit("FMOVQ", l.memory(m), to.float())
	} else {
		l.move(neonOf(from), to)
	}
}

func (l *lowering) move(from, to neon) {
	if from != to {
		l.emit("VMOV", from.bytes(), to.bytes())
	}
}

func (l *lowering) clear(v neon) { l.emit("VMOVI", "$0", v.bytes()) }

func (l *lowering) vectorInstruction(opcode string, x []op) {
	// fmax and fmin pass on a NaN from either side, as Go's max and min do. The kernels count on one side only.
	encoded := map[string]string{
		"VADDPS": "fadd", "VSUBPS": "fsub", "VMULPS": "fmul", "VDIVPS": "fdiv", "VMAXPS": "fmax", "VMINPS": "fmin", "VPMULLD": "mul",
	}
	native := map[string]struct {
		name string
		view func(neon) string
	}{
		"VANDPS": {"VAND", neon.bytes}, "VORPS": {"VORR", neon.bytes}, "VXORPS": {"VEOR", neon.bytes},
		"VPADDD": {"VADD", neon.singles}, "VPSUBD": {"VSUB", neon.singles},
		"VPMINUD": {"VUMIN", neon.singles}, "VPCMPEQD": {"VCMEQ", neon.singles},
		"VFMADD231PS": {"VFMLA", neon.singles}, "VFNMADD231PS": {"VFMLS", neon.singles},
		"VUNPCKLPS": {"VZIP1", neon.singles}, "VUNPCKHPS": {"VZIP2", neon.singles},
		"VUNPCKLPD": {"VZIP1", neon.doubles}, "VUNPCKHPD": {"VZIP2", neon.doubles},
		"VDIVSS": {"FDIVS", neon.float}, // this and FSQRTS clear the other lanes
	}
	switch twin := native[opcode]; {
	case opcode == "VXORPS" && x[0] == x[1]:
		l.clear(neonOf(x[2]))
	case encoded[opcode] != "":
		l.encode(encoded[opcode], neonOf(x[2]), neonOf(x[1]), l.vector(x[0]))
	case twin.name != "":
		l.emit(twin.name, twin.view(l.vector(x[0])), twin.view(neonOf(x[1])), twin.view(neonOf(x[2])))
	default:
		l.irregular(opcode, x)
	}
}

// irregular writes the vector instructions that have no twin of three registers.
func (l *lowering) irregular(opcode string, x []op) {
	switch opcode {
	case productByLane:
		l.encode("fmla", neonOf(x[2]), l.vector(x[0]), neonOf(x[1]))
	case "VFMADD213PS":
		l.copy(x[0], scratchVector)
		l.emit("VFMLA", neonOf(x[1]).singles(), neonOf(x[2]).singles(), scratchVector.singles())
		l.move(scratchVector, neonOf(x[2]))
	case "VSQRTPS":
		l.encode("fsqrt", neonOf(x[1]), l.vector(x[0]))
	case "VSQRTSS":
		l.emit("FSQRTS", neonOf(x[0]).float(), neonOf(x[2]).float())
	case "VCVTDQ2PS":
		l.encode("scvtf", neonOf(x[1]), l.vector(x[0]))
	case "VPSLLD":
		l.emit("VSHL", x[0].Asm(), neonOf(x[1]).singles(), neonOf(x[2]).singles())
	case "VPSRLD":
		l.emit("VUSHR", x[0].Asm(), neonOf(x[1]).singles(), neonOf(x[2]).singles())
	case "VCMPPS":
		l.compare(neonOf(x[3]), neonOf(x[2]), x[0].(operand.U8), l.vector(x[1]))
	case "VBLENDVPS":
		l.copy(x[0], scratchMask)
		l.emit("VBSL", neonOf(x[2]).bytes(), l.vector(x[1]).bytes(), scratchMask.bytes())
		l.move(scratchMask, neonOf(x[3]))
	case "VMOVMSKPS":
		l.emit("VAND", l.vector(l.g.laneBits()).bytes(), neonOf(x[0]).bytes(), scratchVector.bytes())
		l.emit("VADDV", scratchVector.singles(), fmt.Sprintf("V%d", scratchVector))
		l.emit("FMOVS", scratchVector.float(), general(x[1]))
	case "VPERMILPS":
		l.permute(x[0].(operand.U8), neonOf(x[1]), neonOf(x[2]))
	case "VPBROADCASTD":
		l.emit("VDUP", neonOf(x[0]).lane(0), neonOf(x[1]).singles())
	case "VBROADCASTSS":
		l.emit("VLD1R", l.pointer(x[0].(mem)), "["+neonOf(x[1]).singles()+"]")
	case "VINSERTPS":
		l.copy(x[2], neonOf(x[3]))
		l.emit("VLD1", l.pointer(x[1].(mem)), neonOf(x[3]).lane(int(x[0].(operand.U8)>>4)))
	case "VMOVD", "VMOVSS":
		l.emit("FMOVS", l.single(x[0]), l.single(x[1]))
	case "VMOVUPS":
		if to, ok := x[1].(mem); ok {
			l.emit("FMOVQ", neonOf(x[0]).float(), l.memory(to))
		} else {
			l.copy(x[0], neonOf(x[1]))
		}
	case "VMASKMOVPS":
		l.maskedMove(x[0], neonOf(x[1]), x[2])
	case "VSTMXCSR":
		l.emit("MRS", "FPCR", scratchWord)
		l.emit("MOVWU", scratchWord, l.operand(x[0]))
	case "VLDMXCSR":
		l.emit("MOVWU", l.operand(x[0]), scratchWord)
		l.emit("MSR", scratchWord, "FPCR")
	case "VZEROUPPER":
	default:
		log.Fatalf("%s has no arm64 form yet", opcode)
	}
}

// single spells an operand of FMOVS, which can add an index by itself.
func (l *lowering) single(x op) string {
	if m, ok := x.(mem); ok && m.Index != nil && m.Disp == 0 && (m.Scale == 1 || m.Scale == 4) {
		return fmt.Sprintf("(%s)(%s)", general(m.Base), scaledIndex(m))
	}
	if operand.IsXMM(x) {
		return neonOf(x).float()
	}
	return l.operand(x)
}

func (l *lowering) compare(result, a neon, predicate operand.U8, b neon) {
	switch predicate {
	case less:
		l.encode("fcmgt", result, b, a)
	case atLeast:
		l.encode("fcmge", result, a, b)
	case notEqual:
		l.encode("fcmeq", result, a, b)
		l.encode("mvn", result, result)
	case notAtMost:
		l.encode("fcmge", result, b, a)
		l.encode("mvn", result, result)
	default:
		log.Fatalf("the predicate %#x has no arm64 form yet", predicate)
	}
}

func (l *lowering) permute(order operand.U8, from, to neon) {
	switch order {
	case swapPairs:
		l.emit("VEXT", "$8", from.bytes(), from.bytes(), to.bytes())
	case swapNeighbours:
		l.emit("VREV64", from.singles(), to.singles())
	default:
		log.Fatalf("the permutation %#x has no arm64 form yet", order)
	}
}

// maskedMove loads or stores lane by lane, so that it touches no memory past the mask, which is from firstLanes.
func (l *lowering) maskedMove(from op, lanes neon, to op) {
	done := l.g.label("moved").Asm()
	eachLane := func(m op, move func(lane int)) {
		l.addressInto(scratchAddress, m.(mem))
		for lane := range l.g.lanes {
			l.emit("VMOV", lanes.lane(lane), scratchWord)
			l.emit("CBZW", scratchWord, done)
			move(lane)
		}
		l.printf("%s:\n", done)
	}
	const next = "4(" + scratchAddress + ")"
	if operand.IsMem(to) {
		eachLane(to, func(lane int) { l.emit("VST1.P", neonOf(from).lane(lane), next) })
		return
	}
	l.clear(scratchVector) // since the result may take the mask's register
	eachLane(from, func(lane int) { l.emit("VLD1.P", next, scratchVector.lane(lane)) })
	l.move(scratchVector, neonOf(to))
}
