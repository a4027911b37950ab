package conformance

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/tensor"
)

type (
	shapes = [][2]int
	values = []*Value
	inputs = []*tensor.Dense
)

// opCase is one row of the table that every backend must pass: a graph, and the definition of its result.
type opCase struct {
	name   string
	shapes shapes
	build  func(in values) *Value
	want   func(in inputs, i, j int) float64
}

func opCases() []opCase {
	links := randomSparse(rand.New(rand.NewPCG(3, 4)), 9, 7)
	sparse, dense := NewSparse(links), links.Dense()
	picks := []float32{6, 0, 6, 2}
	rows := Constant(tensor.FromSlice(len(picks), 1, picks))

	// One row and one column of the hub are full, and the others are nearly or wholly empty.
	var spokes []tensor.Entry
	var many []float32
	for i := range 150 {
		spokes = append(spokes, tensor.Entry{Row: 3, Col: i, Value: float32(i%7) / 8}, tensor.Entry{Row: 1 + i%139, Col: 5, Value: 0.5})
		many = append(many, float32(i*i%140))
	}
	hubLinks := tensor.NewCSR(141, 150, spokes)
	hub, denseHub, manyRows := NewSparse(hubLinks), hubLinks.Dense(), Constant(tensor.FromSlice(len(many), 1, many))

	product := func(a, b *tensor.Dense, i, j int) float64 {
		return sum(a.Cols, func(k int) float64 { return at(a, i, k) * at(b, k, j) })
	}
	productT := func(in inputs, i, j int) float64 {
		return sum(in[0].Cols, func(k int) float64 { return at(in[0], i, k) * at(in[1], j, k) })
	}
	productOfT := func(in inputs, i, j int) float64 {
		return sum(in[0].Rows, func(k int) float64 { return at(in[0], k, i) * at(in[1], k, j) })
	}
	plain := func(in inputs, i, j int) float64 { return product(in[0], in[1], i, j) }
	rowSum := func(x *tensor.Dense, i int) float64 { return sum(x.Cols, func(j int) float64 { return at(x, i, j) }) }
	norm := func(in inputs, i, j int) float64 {
		x, n := in[0], float64(in[0].Cols)
		mean := rowSum(x, i) / n
		variance := sum(x.Cols, func(k int) float64 { return math.Pow(at(x, i, k)-mean, 2) }) / n
		return (at(x, i, j)-mean)/math.Sqrt(variance+1e-5)*at(in[1], i, 0) + at(in[2], i, 0)
	}
	matMul := func(in values) *Value { return in[0].MatMul(in[1]) }
	matMulT := func(in values) *Value { return in[0].MatMulT(in[1]) }
	tMatMul := func(in values) *Value { return in[0].TMatMul(in[1]) }

	cases := []opCase{
		{"matmul", shapes{{7, 5}, {5, 19}}, matMul, plain},
		{"matmul, a vector", shapes{{7, 18}, {18, 1}}, matMul, plain},
		{"matmul, an outer product", shapes{{7, 1}, {1, 18}}, matMul, plain},
		{"matmul, many rows", shapes{{301, 70}, {70, 67}}, matMul, plain},
		{"matmul, few rows and large weights", shapes{{9, 200}, {200, 331}}, matMul, plain},
		{"matmul by a transpose", shapes{{7, 5}, {70, 5}}, matMulT, productT},
		{"matmul by a large transpose", shapes{{5, 90}, {131, 90}}, matMulT, productT},
		{"matmul of a transpose", shapes{{5, 7}, {5, 19}}, tMatMul, productOfT},
		{"matmul of a transpose, few rows", shapes{{200, 9}, {200, 331}}, tMatMul, productOfT},
		{"matmul, bias, addend and ReLU", shapes{{7, 5}, {5, 19}, {1, 19}, {7, 19}},
			func(in values) *Value { return in[3].Add(matMul(in).Add(in[2])).ReLU() },
			func(in inputs, i, j int) float64 { return max(0, plain(in, i, j)+at(in[2], i, j)+at(in[3], i, j)) }},
		{"matmul, then ReLU, then bias", shapes{{7, 5}, {5, 19}, {1, 19}},
			func(in values) *Value { return matMul(in).ReLU().Add(in[2]) },
			func(in inputs, i, j int) float64 { return max(0, plain(in, i, j)) + at(in[2], i, j) }},
		{"matmul that is repeated over rows", shapes{{1, 5}, {5, 19}, {7, 19}},
			func(in values) *Value { return in[2].Add(matMul(in)) },
			func(in inputs, i, j int) float64 { return plain(in, 0, j) + at(in[2], i, j) }},
		{"matmul that is used twice", shapes{{7, 5}, {5, 19}},
			func(in values) *Value { p := matMul(in); return p.ReLU().Add(p) },
			func(in inputs, i, j int) float64 { return max(0, plain(in, i, j)) + plain(in, i, j) }},
		{"sparse product", shapes{{7, 19}}, func(in values) *Value { return sparse.Mul(in[0]) },
			func(in inputs, i, j int) float64 { return product(dense, in[0], i, j) }},
		{"rows of a sparse product", shapes{{7, 19}}, func(in values) *Value { return sparse.MulRows(in[0], rows) },
			func(in inputs, i, j int) float64 { return product(dense, in[0], int(picks[i]), j) }},
		{"matmul, one past a tile each way", shapes{{33, 129}, {129, 33}}, matMul, plain},
		{"matmul, a long vector", shapes{{2, 2100}, {2100, 1}}, func(in values) *Value { return matMul(in).Scale(0.1) },
			func(in inputs, i, j int) float64 { return plain(in, i, j) / 10 }},
		{"matmul, a vector with bias and ReLU", shapes{{7, 70}, {70, 1}, {1, 1}},
			func(in values) *Value { return matMul(in).Add(in[2]).ReLU() },
			func(in inputs, i, j int) float64 { return max(0, plain(in, i, j)+at(in[2], i, j)) }},
		{"matmul, deep, with bias, addend and ReLU", shapes{{35, 260}, {260, 37}, {1, 37}, {35, 37}},
			func(in values) *Value { return in[3].Add(matMul(in).Add(in[2])).ReLU() },
			func(in inputs, i, j int) float64 { return max(0, plain(in, i, j)+at(in[2], i, j)+at(in[3], i, j)) }},
		{"matmul of a very long transpose", shapes{{8300, 2}, {8300, 3}}, func(in values) *Value { return tMatMul(in).Scale(0.01) },
			func(in inputs, i, j int) float64 { return productOfT(in, i, j) / 100 }},
		{"sparse product with a hub", shapes{{150, 35}}, func(in values) *Value { return hub.Mul(in[0]) },
			func(in inputs, i, j int) float64 { return product(denseHub, in[0], i, j) }},
		{"many rows of a sparse product", shapes{{150, 35}}, func(in values) *Value { return hub.MulRows(in[0], manyRows) },
			func(in inputs, i, j int) float64 { return product(denseHub, in[0], int(many[i]), j) }},
		{"sparse product with no entries", shapes{{7, 3}}, func(in values) *Value { return NewSparse(tensor.NewCSR(2, 7, nil)).Mul(in[0]) },
			func(inputs, int, int) float64 { return 0 }},
		{"a long chain on long rows", shapes{{2, 1100}}, func(in values) *Value {
			x := in[0]
			for range 20 {
				x = x.Add(in[0]).Scale(0.5)
			}
			return x
		}, func(in inputs, i, j int) float64 { return at(in[0], i, j) }},
		{"norm of long rows", shapes{{3, 301}, {3, 1}, {3, 1}}, func(in values) *Value { return in[0].Norm(in[1], in[2]) }, norm},
		{"gather", shapes{{7, 19}}, func(in values) *Value { return in[0].Gather(rows) },
			func(in inputs, i, j int) float64 { return at(in[0], int(picks[i]), j) }},
		{"gather sparse rows", shapes{{4, 7}}, func(in values) *Value { return sparse.Gather(rows).Mul(in[0]) },
			func(in inputs, i, j int) float64 { return at(dense, int(picks[i]), j) * at(in[0], i, j) }},
		{"relu", shapes{{3, 19}}, func(in values) *Value { return in[0].ReLU() },
			func(in inputs, i, j int) float64 { return max(0, at(in[0], i, j)) }},
		{"abs", shapes{{3, 19}}, func(in values) *Value { return in[0].Abs() },
			func(in inputs, i, j int) float64 { return math.Abs(at(in[0], i, j)) }},
		{"square", shapes{{3, 19}}, func(in values) *Value { return in[0].Mul(in[0]).Scale(3) },
			func(in inputs, i, j int) float64 { return 3 * at(in[0], i, j) * at(in[0], i, j) }},
		{"sigmoid", shapes{{3, 19}}, func(in values) *Value { return in[0].Sigmoid() },
			func(in inputs, i, j int) float64 { return 1 / (1 + math.Exp(-at(in[0], i, j))) }},
		{"broadcast", shapes{{1, 19}, {3, 1}}, func(in values) *Value { return in[0].Broadcast(3, 19).Mul(in[1].Broadcast(3, 19)) },
			func(in inputs, i, j int) float64 { return at(in[0], i, j) * at(in[1], i, j) }},
		{"concat", shapes{{3, 17}, {3, 1}, {3, 17}}, func(in values) *Value { return in[0].Concat(in[1], in[2]) },
			func(in inputs, i, j int) float64 {
				return float64(slices.Concat(in[0].Row(i), in[1].Row(i), in[2].Row(i))[j])
			}},
		{"columns", shapes{{3, 23}}, func(in values) *Value { return in[0].Columns(2, 20) },
			func(in inputs, i, j int) float64 { return at(in[0], i, j+2) }},
		{"row sum", shapes{{3, 19}}, func(in values) *Value { return in[0].RowSum() },
			func(in inputs, i, _ int) float64 { return rowSum(in[0], i) }},
		{"column sum", shapes{{3, 19}}, func(in values) *Value { return in[0].ColumnSum() },
			func(in inputs, _, j int) float64 { return sum(3, func(i int) float64 { return at(in[0], i, j) }) }},
		{"mean", shapes{{3, 19}}, func(in values) *Value { return in[0].Mean() },
			func(in inputs, _, _ int) float64 { return sum(3, func(i int) float64 { return rowSum(in[0], i) }) / 57 }},
		{"row dot", shapes{{3, 19}, {3, 19}}, func(in values) *Value { return in[0].RowDot(in[1]) },
			func(in inputs, i, _ int) float64 { return productT(in, i, i) }},
		{"top k", shapes{{3, 6}}, func(in values) *Value { return in[0].Mul(in[0].TopK(2)) },
			func(in inputs, i, j int) float64 {
				if in[0].At(i, j) < slices.Sorted(slices.Values(in[0].Row(i)))[4] {
					return 0
				}
				return at(in[0], i, j)
			}},
		{"norm", shapes{{3, 19}, {3, 1}, {3, 1}}, func(in values) *Value { return in[0].Norm(in[1], in[2]) }, norm},
		{"norm, residual and ReLU", shapes{{3, 19}, {3, 1}, {3, 1}, {3, 19}},
			func(in values) *Value { return in[0].Norm(in[1], in[2]).Add(in[3]).ReLU() },
			func(in inputs, i, j int) float64 { return max(0, norm(in, i, j)+at(in[3], i, j)) }},
		{"cross-entropy", shapes{{9, 7}}, func(in values) *Value { return in[0].CrossEntropy(sparse) },
			func(in inputs, i, _ int) float64 {
				return sum(7, func(j int) float64 {
					p, y := 1/(1+math.Exp(-at(in[0], i, j))), at(dense, i, j)
					return -y*math.Log(p) - (1-y)*math.Log(1-p)
				})
			}},
	}
	for name, b := range map[string][2]int{"matrix": {3, 19}, "row": {1, 19}, "column": {3, 1}, "number": {1, 1}} {
		binary := func(op string, build func(a, b *Value) *Value, want func(a, b float64) float64) {
			cases = append(cases, opCase{op + " a " + name, shapes{{3, 19}, b},
				func(in values) *Value { return build(in[0], in[1]) },
				func(in inputs, i, j int) float64 { return want(at(in[0], i, j), at(in[1], i, j)) }})
		}
		binary("add", (*Value).Add, func(a, b float64) float64 { return a + b })
		binary("subtract", (*Value).Sub, func(a, b float64) float64 { return a - b })
		binary("multiply by", (*Value).Mul, func(a, b float64) float64 { return a * b })
		binary("divide by", (*Value).Div, func(a, b float64) float64 { return a / b })
		binary("mask with", (*Value).Where, func(a, b float64) float64 { return a * max(0, math.Copysign(1, b)) })
	}
	return cases
}

func (c opCase) draw(leaf func(*tensor.Dense) *Value) (matrices inputs, leaves values) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, shape := range c.shapes {
		m := randomDense(random, shape[0], shape[1])
		matrices, leaves = append(matrices, m), append(leaves, leaf(m))
	}
	return matrices, leaves
}

func opsMatchTheirDefinitions(t *testing.T, backend Backend) {
	for _, c := range opCases() {
		for _, leaf := range []func(*tensor.Dense) *Value{Variable, Constant} {
			matrices, leaves := c.draw(leaf)
			got := evaluate(t, backend, c.build(leaves))
			for i := range got.Rows {
				for j := range got.Cols {
					if want := c.want(matrices, i, j); !(math.Abs(at(got, i, j)-want) < 1e-4) {
						t.Fatalf("%s: (%d, %d) is %v, want %v", c.name, i, j, got.At(i, j), want)
					}
				}
			}
		}
	}
}

// The differences are taken of the float64 definitions, where a step can be too small to cross a ReLU's corner.
func gradientsMatchFiniteDifferences(t *testing.T, backend Backend) {
	for _, c := range opCases() {
		random := rand.New(rand.NewPCG(5, 6))
		matrices, leaves := c.draw(Variable)
		result := c.build(leaves)
		weights := randomDense(random, result.Rows(), result.Cols())
		loss := func() float64 {
			return sum(len(weights.Data), func(n int) float64 {
				return float64(weights.Data[n]) * c.want(matrices, n/weights.Cols, n%weights.Cols)
			})
		}
		for input, grad := range Gradients(result.Mul(Constant(weights)).Sum(), leaves...) {
			x, got := matrices[input].Data, make([]float32, len(matrices[input].Data))
			if grad != nil {
				got = evaluate(t, backend, grad).Data
			}
			checks := min(len(x), 2+20_000/len(weights.Data)/max(matrices[0].Cols, matrices[0].Rows/10))
			for _, n := range random.Perm(len(x))[:checks] {
				const step = 1.0 / (1 << 12)
				centre := x[n]
				x[n] = centre + step
				above, high := loss(), x[n]
				x[n] = centre - step
				want := (above - loss()) / (float64(high) - float64(x[n]))
				x[n] = centre
				require.InDelta(t, want, got[n], 2e-4*(1+math.Abs(want)), "%s: input %d, element %d", c.name, input, n)
			}
		}
	}
}

func randomOpsFollowTheirCounter(t *testing.T, backend Backend) {
	key, step := kernels.NewKey(9), Zeros(1, 1)
	uniform, chosen := Uniform(70, 300, key, step), Choose(40, 50, key, step)
	program, err := Compile(backend, uniform, chosen, step.Assign(step.Add(Scalar(1))))
	require.NoError(t, err)
	for run := range uint64(3) {
		require.NoError(t, program.Run())
		want := tensor.NewDense(70, 300)
		kernels.Available()[0].Uniform(want.Matrix(), 0, key.Derive(run))
		assert.Equal(t, want, read(t, backend, uniform))
		for i, number := range read(t, backend, chosen).Data {
			assert.EqualValues(t, key.Derive(run).Permute(i, 50), number)
		}
	}
}
