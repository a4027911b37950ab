package kernels

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// Sizes on both sides of every vector width and tile height.
var (
	widths  = []int{1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 33, 48, 63, 64, 65, 127, 128, 145, 257}
	heights = []int{1, 2, 3, 5, 7, 13, 25}
)

// guard is a NaN: reading it spoils a result, and writing over it is seen.
const guard = 0x7fc0dead

// trial makes matrices with guard values before, after and between their rows.
type trial struct {
	*testing.T
	*Set
	random *rand.Rand
	guards []*float32
}

func onEachSet(t *testing.T, test func(t *trial)) {
	for _, set := range Available() {
		t.Run(set.String(), func(t *testing.T) { test(&trial{T: t, Set: set, random: rand.New(rand.NewPCG(1, 2))}) })
	}
}

func onEachShape(t *testing.T, test func(t *trial, rows, cols int)) {
	onEachSet(t, func(t *trial) {
		for _, rows := range heights {
			for _, cols := range widths {
				test(t, rows, cols)
				t.checkGuards()
			}
		}
	})
}

// matrix returns standard normal values, at a random alignment and with or without gaps.
func (t *trial) matrix(rows, cols int) Matrix {
	return t.strided(rows, cols, cols+t.random.IntN(2)*t.random.IntN(20))
}

func (t *trial) strided(rows, cols, stride int) Matrix {
	margin := 32 + t.random.IntN(16)
	data := make([]float32, rows*stride+2*margin)
	for at := range data {
		if inner := at - margin; inner >= 0 && inner/stride < rows && inner%stride < cols {
			data[at] = float32(t.random.NormFloat64())
		} else {
			data[at] = math.Float32frombits(guard)
			t.guards = append(t.guards, &data[at])
		}
	}
	return Matrix{data[margin : margin+(rows-1)*stride+cols], rows, cols, stride}
}

func (t *trial) checkGuards() {
	for _, value := range t.guards {
		if math.Float32bits(*value) != guard {
			t.Fatalf("a guard was overwritten with %v", *value)
		}
	}
	t.guards = t.guards[:0]
}

// sparse returns a matrix with some empty rows, and its dense form.
func (t *trial) sparse(rows, cols int) (*Sparse, Matrix) {
	dense := t.matrix(rows, cols)
	offsets, columns, values := []int32{0}, []int32{}, []float32{}
	for i := range rows {
		density := float64(t.random.IntN(3)) / 4
		for j, value := range dense.Row(i) {
			if t.random.Float64() < density {
				columns, values = append(columns, int32(j)), append(values, value)
			} else {
				dense.Row(i)[j] = 0
			}
		}
		offsets = append(offsets, int32(len(columns)))
	}
	sparse, err := NewSparse(rows, cols, offsets, columns, values)
	require.NoError(t, err)
	return sparse, dense
}

// expect compares got with a float64 definition, within tolerance times (1 + its size).
func (t *trial) expect(what string, got Matrix, tolerance float64, want func(i, j int) float64) {
	t.Helper()
	for i := range got.Rows {
		for j := range got.Cols {
			if w := want(i, j); !(math.Abs(got.at(i, j)-w) <= tolerance*(1+math.Abs(w))) {
				t.Fatalf("%s, %dx%d: (%d, %d) is %v, want %v", what, got.Rows, got.Cols, i, j, got.at(i, j), w)
			}
		}
	}
}

// at repeats a row, a column or one value, as Binary does.
func (m Matrix) at(i, j int) float64 { return float64(m.Row(i % m.Rows)[j%m.Cols]) }

func (m Matrix) clone() Matrix {
	m.Data = append([]float32{}, m.Data...)
	return m
}

func (m Matrix) change(f func(float32) float32) Matrix {
	for i := range m.Rows {
		for j, value := range m.Row(i) {
			m.Row(i)[j] = f(value)
		}
	}
	return m
}

func sum(n int, term func(k int) float64) (total float64) {
	for k := range n {
		total += term(k)
	}
	return total
}
