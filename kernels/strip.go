package kernels

// strip is the contract of the matrix-product microkernels. A kernel of height h and width w computes
//
//	c = a·b + bias + addend, and then its ReLU if asked
//
// for as many whole groups of h rows as c has, holding an h x w tile in registers while it runs down
// the depth. Since it broadcasts the elements of a, those may lie at any strides and are never packed.
type strip struct {
	c, addend      []float32 // addend may be nil
	a, b, bias     []float32 // bias may be nil
	rows, cols     int
	depth          int // at least 1
	cStride        int
	addendStride   int
	aStride, aStep int // from row to row, and along the depth
	bStride        int
	relu           bool
}

// stripKernel is one register tile.
type stripKernel struct {
	height int
	run    func(s strip)
}

// stripTable lists the register tiles of an instruction set. Each list is tallest first and ends at height 1.
type stripTable struct {
	width int             // of the widest tile, and so of a packed panel
	full  []stripKernel   // for exactly that width
	edges [][]stripKernel // for fewer columns, by the number of vectors less one
}

// runStrip covers all the rows of st, which is at most a panel wide.
func (s *Set) runStrip(st *strip) {
	tiles := s.strips.full
	if st.cols < s.strips.width {
		tiles = s.strips.edges[(st.cols-1)/s.lanes]
	}
	for _, tile := range tiles {
		if st.rows < tile.height {
			continue
		}
		tile.run(*st)
		left := st.rows % tile.height
		if left == 0 {
			return
		}
		done := st.rows - left
		st.rows, st.c, st.a = left, st.c[done*st.cStride:], st.a[done*st.aStride:]
		if st.addend != nil {
			st.addend = st.addend[done*st.addendStride:]
		}
	}
}

func portableStrips() stripTable {
	edge := []stripKernel{{1, stripGo}}
	return stripTable{width: 4, full: []stripKernel{{2, strip2x4Go}, {1, stripGo}}, edges: [][]stripKernel{edge, edge, edge}}
}

func stripGo(s strip) {
	for i := range s.rows {
		for j := range s.cols {
			var sum float32
			for k := range s.depth {
				sum += s.a[i*s.aStride+k*s.aStep] * s.b[k*s.bStride+j]
			}
			s.finish(i, j, sum)
		}
	}
}

func strip2x4Go(s strip) {
	for i := 0; i+2 <= s.rows; i += 2 {
		var c00, c01, c02, c03, c10, c11, c12, c13 float32
		top, bottom := s.a[i*s.aStride:], s.a[(i+1)*s.aStride:]
		for k, ak, bk := 0, 0, 0; k < s.depth; k, ak, bk = k+1, ak+s.aStep, bk+s.bStride {
			a0, a1, b := top[ak], bottom[ak], s.b[bk:bk+4:bk+4]
			c00, c10 = c00+a0*b[0], c10+a1*b[0]
			c01, c11 = c01+a0*b[1], c11+a1*b[1]
			c02, c12 = c02+a0*b[2], c12+a1*b[2]
			c03, c13 = c03+a0*b[3], c13+a1*b[3]
		}
		for at, sum := range [...]float32{c00, c01, c02, c03, c10, c11, c12, c13} {
			s.finish(i+at/4, at%4, sum)
		}
	}
}

func (s *strip) finish(i, j int, sum float32) {
	if s.bias != nil {
		sum += s.bias[j]
	}
	if s.addend != nil {
		sum += s.addend[i*s.addendStride+j]
	}
	if s.relu {
		sum = max(sum, 0)
	}
	s.c[i*s.cStride+j] = sum
}
