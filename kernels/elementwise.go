package kernels

import "math"

// BinaryOp is a function of two numbers, a and b.
type BinaryOp uint8

// The functions that [Set.Binary] applies.
const (
	Add         BinaryOp = iota // a + b
	Sub                         // a - b
	Mul                         // a · b
	Div                         // a / b
	Gate                        // 0 where b ≤ 0, else a: a ReLU, its gradient, or a mask
	TimesSign                   // a times the sign of b, which is 0 at 0: an absolute value, or its gradient
	SigmoidGrad                 // a · b · (1 - b): the gradient a through a sigmoid whose result was b
	second                      // b
	binaryOps
)

func (op BinaryOp) String() string {
	return [...]string{"add", "sub", "mul", "div", "gate", "times-sign", "sigmoid-grad", "second"}[op]
}

// Binary sets dst to op(a, b). b has their shape, or is a row, a column or one value, which is repeated.
func (s *Set) Binary(op BinaryOp, dst, a, b Matrix) {
	dst.require("binary: result", dst.Rows, dst.Cols)
	a.require("binary: a", dst.Rows, dst.Cols)
	if b.Rows == 1 && dst.Rows != 1 {
		b = b.Repeat(dst.Rows)
	}
	if b.Cols == 1 && (dst.Cols != 1 || b.Stride == 0) {
		b.require("binary: b", dst.Rows, 1)
		if b.Stride == 0 {
			flatten(&dst, &a)
		}
		s.binaryColumn[op](dst, a, b)
		return
	}
	b.require("binary: b", dst.Rows, dst.Cols)
	flatten(&dst, &a, &b)
	s.binary[op](dst, a, b)
}

// Broadcast copies x into dst, repeating it if it is a row, a column or one value.
func (s *Set) Broadcast(dst, x Matrix) { s.Binary(second, dst, dst, x) }

// Sigmoid sets dst to 1/(1+exp(-x)).
func (s *Set) Sigmoid(dst, x Matrix) {
	x.require("sigmoid: x", x.Rows, x.Cols)
	dst.require("sigmoid: result", x.Rows, x.Cols)
	flatten(&dst, &x)
	s.sigmoid(dst, x)
}

// portableBinary returns the kernels in which b moves on by step from one column to the next.
func portableBinary(step int) (table [binaryOps]func(dst, a, b Matrix)) {
	for op, f := range [binaryOps]func(a, b float32) float32{
		Add: func(a, b float32) float32 { return a + b },
		Sub: func(a, b float32) float32 { return a - b },
		Mul: func(a, b float32) float32 { return a * b },
		Div: func(a, b float32) float32 { return a / b },
		Gate: func(a, b float32) float32 {
			if b <= 0 {
				return 0
			}
			return a
		},
		TimesSign: func(a, b float32) float32 {
			if b == 0 {
				return 0
			}
			return math.Float32frombits(math.Float32bits(a) ^ math.Float32bits(b)&(1<<31))
		},
		SigmoidGrad: func(a, b float32) float32 { return a * b * (1 - b) },
		second:      func(_, b float32) float32 { return b },
	} {
		table[op] = func(dst, a, b Matrix) { binaryGo(dst, a, b, step, f) }
	}
	return table
}

func binaryGo(dst, a, b Matrix, step int, f func(a, b float32) float32) {
	for i := range dst.Rows {
		out, right := dst.Row(i), b.Data[i*b.Stride:]
		for j, left := range a.Row(i) {
			out[j] = f(left, right[j*step])
		}
	}
}

func sigmoidGo(dst, x Matrix) {
	for i := range x.Rows {
		out := dst.Row(i)
		for j, z := range x.Row(i) {
			out[j], _ = logistic(z)
		}
	}
}

// logisticLimit bounds |z| inside the exponential. exp(-60) is far too small to count beside
// anything in a sum, and yet its products stay clear of the slow denormal numbers.
const logisticLimit = 60

// logistic returns the sigmoid of z, and exp(-|z|).
func logistic(z float32) (sigmoid float32, e float64) {
	e = math.Exp(-min(math.Abs(float64(z)), logisticLimit))
	if z < 0 {
		return float32(e / (1 + e)), e
	}
	return float32(1 / (1 + e)), e
}
