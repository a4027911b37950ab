package kernels

// Block sizes. A block of a (blockRows x blockDepth) and a panel of b stay in the second-level cache together.
const (
	blockRows  = 192
	blockDepth = 512
	// packRows is the number of rows from which it pays to pack a b whose rows crowd into a few cache sets.
	packRows = 24
)

// Layout says how an operand's matrix is stored.
type Layout uint8

const (
	// Plain is the operand itself.
	Plain Layout = iota
	// Transposed is the operand's transpose.
	Transposed
	// Packed is the result of [Set.Pack], for a right operand only.
	Packed
)

// Product describes A·B + Bias + Addend, followed by a ReLU if asked.
type Product struct {
	A, B             Matrix
	ALayout, BLayout Layout
	Bias             Matrix // one row, or absent
	Addend           Matrix // the result's shape, or absent
	ReLU             bool
}

func (p *Product) depth() int {
	if p.ALayout == Transposed {
		return p.A.Rows
	}
	return p.A.Cols
}

// RowRange returns the product that makes rows [from, to) of the result.
func (p Product) RowRange(from, to int) Product {
	if p.ALayout == Transposed {
		p.A = p.A.ColRange(from, to)
	} else {
		p.A = p.A.RowRange(from, to)
	}
	p.Addend = p.Addend.RowRange(from, to)
	return p
}

// PanelWidth returns the number of columns that Gemm computes at a time.
func (s *Set) PanelWidth() int { return s.strips.width }

// Gemm sets c to the product p.
func (s *Set) Gemm(c Matrix, p Product) {
	s.GemmColumns(c, p, 0, c.Cols)
}

// GemmColumns sets columns [from, to) of c to those of the product p. They must start at a panel.
func (s *Set) GemmColumns(c Matrix, p Product, from, to int) {
	s.checkProduct(&c, &p)
	requireRange("gemm: columns", from, to, c.Cols, s.strips.width)
	switch {
	case c.Rows == 0 || from == to:
	case p.depth() == 0:
		panic("kernels: gemm: the operands have no inner dimension")
	case c.Cols == 1 && c.Stride == 1 && p.BLayout == Plain && p.B.Stride == 1 && p.Addend.absent():
		s.matrixVector(c, &p)
	default:
		s.multiply(&c, &p, from, to)
	}
}

// ParallelGemm is Gemm on all the threads of a pool.
func (s *Set) ParallelGemm(pool *Pool, c Matrix, p Product) {
	s.checkProduct(&c, &p)
	const leastTask = 1 << 18 // multiply-adds; less is not worth handing to another thread
	tasks := min(c.Rows*c.Cols*p.depth()/leastTask, 4*pool.Threads())
	if tasks < 2 || pool.Threads() == 1 {
		s.Gemm(c, p)
		return
	}
	// Cut by columns first: then no two tasks pack the same panel.
	width := s.strips.width
	panels := ceilDiv(c.Cols, width)
	across := min(panels, tasks)
	down := min(tasks/across, ceilDiv(c.Rows, TileRows))
	if across%pool.Threads() == 0 {
		down = 1
	}
	height := ceilDiv(ceilDiv(c.Rows, down), TileRows) * TileRows
	down = ceilDiv(c.Rows, height)
	pool.Run(across*down, func(_, task int) {
		top, column := task%down*height, task/down
		bottom := min(top+height, c.Rows)
		s.GemmColumns(c.RowRange(top, bottom), p.RowRange(top, bottom),
			panels*column/across*width, min(panels*(column+1)/across*width, c.Cols))
	})
}

// TileRows is a multiple of the height of every register tile: the best unit for cutting a product by rows.
const TileRows = 24

func (s *Set) checkProduct(c *Matrix, p *Product) {
	rows, cols, depth := c.Rows, c.Cols, p.depth()
	c.require("gemm: c", rows, cols)
	switch p.ALayout {
	case Plain:
		p.A.require("gemm: a", rows, depth)
	case Transposed:
		p.A.require("gemm: transposed a", depth, rows)
	default:
		panic("kernels: gemm: only b can be packed")
	}
	switch p.BLayout {
	case Plain:
		p.B.require("gemm: b", depth, cols)
	case Transposed:
		p.B.require("gemm: transposed b", cols, depth)
	default:
		panels, size := s.PackedShape(depth, cols)
		p.B.require("gemm: packed b", panels, size)
	}
	if !p.Bias.absent() {
		p.Bias.require("gemm: bias", 1, cols)
	}
	if !p.Addend.absent() {
		p.Addend.require("gemm: addend", rows, cols)
	}
}

func (s *Set) multiply(c *Matrix, p *Product, from, to int) {
	width, depth := s.strips.width, p.depth()
	aStride, aStep := p.A.Stride, 1
	if p.ALayout == Transposed {
		aStride, aStep = 1, p.A.Stride
	}
	var buffer *[]float32
	rowsAtOnce := blockRows
	if p.BLayout == Transposed || p.BLayout == Plain && p.B.Stride%256 == 0 && p.B.Stride > 0 && c.Rows >= packRows {
		buffer, rowsAtOnce = s.panelBuffer(), 4*blockRows // more rows repay the packing
		defer s.panels.Put(buffer)
	}
	depthAtOnce := ceilDiv(depth, ceilDiv(depth, blockDepth))

	for top := 0; top < c.Rows; top += rowsAtOnce {
		for k := 0; k < depth; k += depthAtOnce {
			for j := from; j < to; j += width {
				st := strip{
					c: c.Data[top*c.Stride+j:], cStride: c.Stride,
					a: p.A.Data[top*aStride+k*aStep:], aStride: aStride, aStep: aStep,
					rows: min(rowsAtOnce, c.Rows-top), cols: min(width, to-j), depth: min(depthAtOnce, depth-k),
					relu: p.ReLU && k+depthAtOnce >= depth,
				}
				switch {
				case buffer != nil:
					st.b, st.bStride = *buffer, width
					s.packPanel(Matrix{st.b, st.depth, st.cols, width}, p.B, p.BLayout, k, j)
				case p.BLayout == Packed:
					st.bStride = p.B.Cols / depth
					st.b = p.B.Data[j/width*p.B.Stride+k*st.bStride:]
				default:
					st.b, st.bStride = p.B.Data[k*p.B.Stride+j:], p.B.Stride
				}
				if k == 0 && !p.Bias.absent() {
					st.bias = p.Bias.Data[j:]
				}
				if k > 0 {
					st.addend, st.addendStride = st.c, st.cStride
				} else if !p.Addend.absent() {
					st.addend, st.addendStride = p.Addend.Data[top*p.Addend.Stride+j:], p.Addend.Stride
				}
				s.runStrip(&st)
			}
		}
	}
}

// matrixVector handles a result of one column, which would fill one lane of each vector in a register tile.
func (s *Set) matrixVector(c Matrix, p *Product) {
	b := Matrix{p.B.Data, 1, p.B.Rows, p.B.Rows}
	if p.ALayout == Transposed {
		s.multiply(&Matrix{c.Data, 1, c.Rows, c.Rows}, &Product{A: b, B: p.A}, 0, c.Rows)
	} else {
		s.rowDot(c, p.A, b.Repeat(c.Rows))
	}
	if !p.Bias.absent() {
		s.Binary(Add, c, c, p.Bias)
	}
	if p.ReLU {
		s.Binary(Gate, c, c, c)
	}
}
