package similarity

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

func fromRows(cols int, rows ...[]int) *tensor.CSR {
	var entries []tensor.Entry
	for i, row := range rows {
		for _, j := range row {
			entries = append(entries, tensor.Entry{Row: i, Col: j, Value: 1})
		}
	}
	return tensor.NewCSR(len(rows), cols, entries)
}

func rowOf(m *Measure, i int) []float64 {
	row := slices.Repeat([]float64{math.NaN()}, m.Size)
	m.Row(i, row)
	return row
}

func TestGIP(t *testing.T) {
	gamma := 4.0 / 6 // rows over ones
	gip := GIP(fromRows(4, []int{0, 1}, []int{1, 2, 3}, nil, []int{0}))
	assert.InDeltaSlice(t, []float64{1, math.Exp(-3 * gamma), math.Exp(-2 * gamma), math.Exp(-gamma)}, rowOf(gip, 0), 1e-15)
	assert.Equal(t, []float64{1, 1}, rowOf(GIP(fromRows(3, nil, nil)), 0), "no pairs at all")
}

func TestWang(t *testing.T) {
	// Term 0 is the root of 1 and 2. Term 3 lies below 1, and also directly below the root.
	wang := Wang(&dataset.Hierarchy{Parents: [][]int{nil, {0}, {0}, {1, 0}}, Terms: []int{3, 1, 2, -1, 3}}, 0.5)
	assert.InDeltaSlice(t, []float64{1, (0.5 + 1 + 0.5 + 0.5) / 3.5, 1 / 3.5, 0, 1}, rowOf(wang, 0), 1e-15)
	assert.Equal(t, []float64{0, 0, 0, 1, 0}, rowOf(wang, 3), "not in the ontology")
}

func TestSuppliedMatrixOutranksOntology(t *testing.T) {
	data := &dataset.Dataset{}
	assert.Nil(t, Semantic(data, 0.5))
	data.Hierarchy = &dataset.Hierarchy{Parents: [][]int{nil}, Terms: []int{0, 0}}
	data.DiseaseSimilarity = tensor.FromSlice(2, 2, []float32{1, 0.25, 0.25, 1})
	assert.Equal(t, []float64{1, 0.25}, rowOf(Semantic(data, 0.5), 0))
}

func TestFunctional(t *testing.T) {
	semantic := tensor.FromSlice(3, 3, []float32{1, 0.5, 0.25, 0.5, 1, 0.125, 0.25, 0.125, 1})
	functional := Functional(fromRows(3, []int{0, 1}, []int{2}, nil), semantic)
	assert.InDeltaSlice(t, []float64{1, (0.25 + 0.125 + 0.25) / 3, 0}, rowOf(functional, 0), 1e-15)
	assert.Equal(t, []float64{0, 0, 0}, rowOf(functional, 2))
}

func TestOwnEntryCompetesAndTiesGoLow(t *testing.T) {
	graph, err := fromDense(tensor.Full(4, 4, 1)).Graph(t.Context(), nil, 2)
	require.NoError(t, err)
	assert.Equal(t, fromRows(4, []int{0, 1}, []int{0, 1}, []int{0, 1, 2}, []int{0, 1, 3}), graph)
}

// sortedGraph is the definition of a graph: every row in full, sorted.
func sortedGraph(m *Measure, k int) *tensor.CSR {
	rows := make([][]int, m.Size)
	for i := range rows {
		row, order := rowOf(m, i), make([]int, m.Size)
		for j := range order {
			order[j] = j
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(row[b], row[a]) })
		rows[i] = append(order[:min(k, m.Size)], i)
	}
	return fromRows(m.Size, rows...)
}

func randomHierarchy(random *rand.Rand, diseases int) *dataset.Hierarchy {
	h := &dataset.Hierarchy{Parents: make([][]int, 2*diseases), Terms: make([]int, diseases)}
	for term := 1; term < len(h.Parents); term++ {
		h.Parents[term] = []int{random.IntN(term)}
		if random.IntN(5) == 0 {
			h.Parents[term] = append(h.Parents[term], random.IntN(term))
		}
	}
	for disease := range h.Terms {
		h.Terms[disease] = random.IntN(len(h.Parents)+1) - 1
	}
	return h
}

func TestGraphsAgreeWithSortingEveryRow(t *testing.T) {
	pool := kernels.NewPool(3)
	defer pool.Close()
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 0))
		lncRNAs, diseases := 1+random.IntN(90), 1+random.IntN(25)
		data := dataset.Synthetic(lncRNAs, diseases, 1+random.IntN(min(5*lncRNAs, lncRNAs*diseases)), seed)
		switch seed % 4 {
		case 1:
			data.Hierarchy = randomHierarchy(random, diseases)
		case 2, 3: // not symmetric, with any diagonal and many ties; in the second case mostly zeros
			data.DiseaseSimilarity = tensor.NewDense(diseases, diseases)
			for i := range data.DiseaseSimilarity.Data {
				data.DiseaseSimilarity.Data[i] = max(0, float32(8-random.IntN(9+int(seed%2)*60))/8)
			}
		}
		kl, kd := 1+random.IntN(1+random.IntN(100)), 1+random.IntN(30)

		wantLncRNAs, wantDiseases := GIP(data.Associations), GIP(data.Associations.Transpose())
		semantic, err := SemanticMatrix(t.Context(), pool, data, 0.5)
		require.NoError(t, err)
		if semantic != nil {
			wantLncRNAs = Mean(wantLncRNAs, Functional(data.Associations, semantic))
			wantDiseases = Mean(wantDiseases, fromDense(semantic))
		}
		gotLncRNAs, gotDiseases, err := Graphs(t.Context(), pool, data, 0.5, kl, kd)
		require.NoError(t, err)
		require.Equal(t, sortedGraph(wantLncRNAs, kl), gotLncRNAs, "seed %d", seed)
		require.Equal(t, sortedGraph(wantDiseases, kd), gotDiseases, "seed %d", seed)
	}
}

func TestGraphsRefuse(t *testing.T) {
	_, _, err := Graphs(t.Context(), nil, dataset.Sample(), 0.5, 0, 10)
	assert.ErrorContains(t, err, "kl=0")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, _, err = Graphs(ctx, nil, dataset.Sample(), 0.5, 20, 10)
	assert.ErrorIs(t, err, context.Canceled)
}

func BenchmarkGraphs(b *testing.B) {
	pool := kernels.NewPool(0)
	defer pool.Close()
	for _, size := range [][3]int{{228, 403, 2588}, {5000, 1000, 20_000}, {50_000, 1000, 200_000}} {
		data := dataset.Synthetic(size[0], size[1], size[2], 1)
		for _, hierarchy := range []*dataset.Hierarchy{nil, randomHierarchy(rand.New(rand.NewPCG(1, 0)), size[1])} {
			data.Hierarchy = hierarchy
			b.Run(fmt.Sprintf("%dx%d/ontology=%t", size[0], size[1], hierarchy != nil), func(b *testing.B) {
				for b.Loop() {
					_, _, err := Graphs(b.Context(), pool, data, DefaultWeight, 20, 10)
					require.NoError(b, err)
				}
			})
		}
	}
}
