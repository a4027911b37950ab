// Command _asm writes the kernels' assembly. Each kernel is described once, in terms of the
// vector operations in vector.go, and comes out for every instruction set; arm64.go says how for NEON.
package main

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
)

// isa is what differs between instruction sets, beside the spelling of a few operations.
type isa struct {
	name  string
	arch  string // its GOARCH
	lanes int
	// heights has the heights of the matrix product's register tiles, by their width in vectors less one.
	heights [][]int
}

// generator writes the kernels of one instruction set.
type generator struct {
	*build.Context
	isa
	kernels   *types.Package
	constants map[string]operand.Mem
	labels    int
	stubs     strings.Builder // the Go declarations
	fields    strings.Builder // the fields of its kernels.Set
}

func main() {
	kernels := loadKernels()
	for _, target := range []isa{
		{"AVX512", "amd64", 16, [][]int{{8, 4, 1}, {8, 4, 1}, {8, 4, 2, 1}, {6, 4, 2, 1}}},
		{"AVX2", "amd64", 8, [][]int{{8, 4, 1}, {6, 4, 2, 1}}},
		{"NEON", "arm64", 4, [][]int{{8, 4, 1}, {8, 4, 1}, {8, 4, 2, 1}, {6, 4, 2, 1}}},
	} {
		g := &generator{Context: build.NewContext(), isa: target, kernels: kernels, constants: map[string]operand.Mem{}}
		for _, family := range []func(){g.gemm, g.sparse, g.elementwise, g.reductions, g.norms, g.logistics, g.optimisers, g.random, g.splits, g.members} {
			family()
		}
		g.write()
	}
}

// loadKernels reads the declarations of the package above, which need not compile yet.
func loadKernels() *types.Package {
	paths := must(filepath.Glob("../*.go"))
	positions := token.NewFileSet()
	var files []*ast.File
	for _, path := range paths {
		if !regexp.MustCompile(`_(test|amd64|arm64)\.go$`).MatchString(path) {
			files = append(files, must(parser.ParseFile(positions, path, nil, 0)))
		}
	}
	config := types.Config{IgnoreFuncBodies: true, Error: func(error) {}}
	kernels, _ := config.Check("kernels", positions, files, nil) // imports fail, and no signature needs them
	return kernels
}

// kernel writes the assembly twin of the function nameGo, and enters it in the Set.
func (g *generator) kernel(name string, body func()) {
	portable := g.kernels.Scope().Lookup(name + "Go").Type()
	fmt.Fprintf(&g.fields, "%s: %s,\n", name, g.function(name, types.TypeString(portable, types.RelativeTo(g.kernels)), body))
}

// function writes one assembly function and returns its name.
func (g *generator) function(name, signature string, body func()) string {
	name += g.name
	g.labels = 0
	g.Function(name)
	g.Attributes(attr.NOSPLIT)
	g.Signature(must(gotypes.ParseSignatureInPackage(g.kernels, signature)))
	body()
	g.VZEROUPPER()
	g.RET()
	fmt.Fprintf(&g.stubs, "//go:noescape\nfunc %s%s\n\n", name, strings.TrimPrefix(signature, "func"))
	return name
}

func printerConfig() printer.Config {
	return printer.Config{Name: "the generator in _asm", Pkg: "kernels"}
}

func (g *generator) amd64Assembly(file *ir.File) []byte {
	check(pass.Compile.Execute(file))
	assembly := must(printer.NewGoAsm(printerConfig()).Print(file))
	// avo hands out the sixteen upper registers even to code for processors that lack them.
	if upper := regexp.MustCompile(`\b[XY](1[6-9]|[23]\d)\b`).Find(assembly); upper != nil && !g.wide() {
		log.Fatalf("%s: a kernel needs more vector registers than there are: %s", g.name, upper)
	}
	return assembly
}

func (g *generator) write() {
	g.ConstraintExpr("!purego")
	assembly := g.amd64Assembly
	if g.arch == "arm64" {
		assembly = g.arm64Assembly
	}
	lower := strings.ToLower(g.name)
	path := "../" + lower + "_" + g.arch
	check(os.WriteFile(path+".s", assembly(must(g.Result())), 0o644))
	source := fmt.Sprintf("// %s\n\n//go:build !purego\n\npackage kernels\n\nfunc set%s() *Set {\nreturn &Set{\nname: %q,\nlanes: %d,\n%s}\n}\n\n%s",
		printerConfig().GeneratedWarning(), g.name, lower, g.lanes, &g.fields, &g.stubs)
	check(os.WriteFile(path+".go", must(format.Source([]byte(source))), 0o644))
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
