package similarity

import (
	"context"
	"fmt"
	"slices"

	"github.com/lncast/lncast/internal/topk"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

// Graphs returns the two 0/1 graphs of ResGCN-A; see [Measure.Graph]. The lncRNAs' similarity is the mean of
// [GIP] and [Functional], the diseases' that of [GIP] and [Semantic]. With no semantic similarity, GIP stands alone.
func Graphs(ctx context.Context, pool *kernels.Pool, data *dataset.Dataset, weight float64, kl, kd int) (lncRNAs, diseases *tensor.CSR, err error) {
	if kl < 1 || kd < 1 || !(0 <= weight && weight <= 1) {
		return nil, nil, fmt.Errorf("similarity: kl=%d and kd=%d must be at least 1, and weight=%g from 0 to 1", kl, kd, weight)
	}
	semantic, err := SemanticMatrix(ctx, pool, data, weight)
	if err != nil {
		return nil, nil, err
	}
	measure := GIP(data.Associations.Transpose())
	if semantic != nil {
		measure = Mean(measure, fromDense(semantic))
	}
	if diseases, err = measure.Graph(ctx, pool, kd); err != nil {
		return nil, nil, err
	}
	if lncRNAs, err = lncRNAGraph(ctx, pool, data.Associations, semantic, kl); err != nil {
		return nil, nil, err
	}
	return lncRNAs, diseases, nil
}

// Graph marks the k largest entries of each row, its own competing like any other, and then the diagonal.
// Ties go to the lower index, and a k above the number of nodes takes all.
func (m *Measure) Graph(ctx context.Context, pool *kernels.Pool, k int) (*tensor.CSR, error) {
	nearest := make([][]int32, m.Size)
	err := eachRow(ctx, pool, m.Size, func() func(int) {
		row, top := make([]float64, m.Size), topk.New(k)
		return func(i int) {
			m.Row(i, row)
			for j, value := range row {
				top.Offer(value, j)
			}
			nearest[i] = drainNodes(top)
		}
	})
	if err != nil {
		return nil, err
	}
	return withDiagonal(nearest), nil
}

// drainNodes empties top and returns its nodes in rising order.
func drainNodes(top *topk.Set) []int32 {
	items := top.Drain()
	nodes := make([]int32, len(items))
	for i, item := range items {
		nodes[i] = int32(item.Index)
	}
	slices.Sort(nodes)
	return nodes
}

func withDiagonal(nearest [][]int32) *tensor.CSR {
	n := len(nearest)
	graph := &tensor.CSR{Rows: n, Cols: n, Offsets: make([]int32, n+1)}
	for i, nodes := range nearest {
		at, found := slices.BinarySearch(nodes, int32(i))
		graph.Columns = append(graph.Columns, nodes[:at]...)
		if !found {
			graph.Columns = append(graph.Columns, int32(i))
		}
		graph.Columns = append(graph.Columns, nodes[at:]...)
		graph.Offsets[i+1] = int32(len(graph.Columns))
	}
	graph.Values = slices.Repeat([]float32{1}, len(graph.Columns))
	return graph
}
