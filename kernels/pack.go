package kernels

// PackedShape returns the shape of the matrix that holds a packed right operand of depth x cols.
// Each of its rows is one panel.
func (s *Set) PackedShape(depth, cols int) (panels, size int) {
	return ceilDiv(cols, s.strips.width), depth * min(s.strips.width, ceilDiv(cols, s.lanes)*s.lanes)
}

// Pack copies panels [from, to) of the right operand b, which is Plain or Transposed, into the same rows of packed.
// Gemm then reads each panel as one run of memory. Only the Set that packed an operand can use it.
func (s *Set) Pack(packed, b Matrix, layout Layout, from, to int) {
	depth, cols := b.Rows, b.Cols
	if layout == Transposed {
		depth, cols = cols, depth
	}
	panels, size := s.PackedShape(depth, cols)
	b.require("pack: b", b.Rows, b.Cols)
	packed.require("pack: result", panels, size)
	requireRange("pack: panels", from, to, panels, 1)
	for panel := from; panel < to && depth > 0; panel++ {
		j := panel * s.strips.width
		s.packPanel(Matrix{packed.Row(panel), depth, min(s.strips.width, cols-j), size / depth}, b, layout, 0, j)
	}
}

// packPanel fills dst from the operand b, starting at depth k and column j.
func (s *Set) packPanel(dst, b Matrix, layout Layout, k, j int) {
	if layout == Transposed {
		s.Transpose(dst, b.RowRange(j, j+dst.Cols).ColRange(k, k+dst.Rows))
	} else {
		s.Broadcast(dst, b.RowRange(k, k+dst.Rows).ColRange(j, j+dst.Cols))
	}
}

func (s *Set) panelBuffer() *[]float32 {
	if buffer, ok := s.panels.Get().(*[]float32); ok {
		return buffer
	}
	buffer := Aligned(blockDepth * s.strips.width)
	return &buffer
}

// Transpose sets dst to the transpose of src.
func (s *Set) Transpose(dst, src Matrix) {
	src.require("transpose: source", src.Rows, src.Cols)
	dst.require("transpose: result", src.Cols, src.Rows)
	// The assembly takes blocks of a vector's rows by four columns. Where those do not
	// divide the matrix, a last row or column of blocks overlaps the one before it.
	if src.Rows < s.lanes || src.Cols < 4 || s.lanes == 1 {
		transposeGo(dst, src)
		return
	}
	for _, rows := range blockSpans(src.Rows, s.lanes) {
		for _, cols := range blockSpans(src.Cols, 4) {
			if rows[0] < rows[1] && cols[0] < cols[1] {
				s.transpose(dst.RowRange(cols[0], cols[1]).ColRange(rows[0], rows[1]),
					src.RowRange(rows[0], rows[1]).ColRange(cols[0], cols[1]))
			}
		}
	}
}

// blockSpans covers [0, n) with two spans of whole blocks, of which the second may be empty.
func blockSpans(n, block int) [2][2]int {
	if n%block == 0 {
		return [2][2]int{{0, n}}
	}
	return [2][2]int{{0, n - n%block}, {n - block, n}}
}

func transposeGo(dst, src Matrix) {
	for i := range src.Rows {
		for j, value := range src.Row(i) {
			dst.Data[j*dst.Stride+i] = value
		}
	}
}
