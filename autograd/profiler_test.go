package autograd_test

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/tensor"
)

// denseLayer sums the rows of relu(x·w + bias), where x is 240x64 and w is 64x80.
func denseLayer() *autograd.Value {
	x, w, bias := autograd.Variable(tensor.Full(240, 64, 1)), autograd.Variable(tensor.Full(64, 80, 2)), autograd.Zeros(1, 80)
	return x.MatMul(w).Add(bias).ReLU().RowSum()
}

func TestCostOf(t *testing.T) {
	cost, err := autograd.CostOf(denseLayer())
	require.NoError(t, err)
	const bytes = 4 * (240*64 + 64*80 + 80 + 240)
	assert.Equal(t, autograd.Cost{FLOPs: 240 * 80 * (2*64 + 3), Bytes: bytes, WorkingSet: bytes}, cost)

	// One row of a table, by one link; then three values are both read and written.
	table, sum := autograd.Zeros(1000, 3), autograd.Zeros(1, 3)
	cost, err = autograd.CostOf(sum.Assign(table.Gather(autograd.Zeros(1, 1))))
	require.NoError(t, err)
	assert.Equal(t, autograd.Cost{FLOPs: 6, Bytes: 12 + 8 + 4 + 2*12, WorkingSet: 12 + 8 + 4 + 12}, cost)
}

// profileFolds evaluates denseLayer on 20 backends side by side.
func profileFolds(t *testing.T, profiler *autograd.Profiler) {
	pool := kernels.NewPool(0)
	defer pool.Close()
	require.NoError(t, pool.Each(t.Context(), 20, func(context.Context, int) error {
		backend, err := profiler.NewCPU(pool)
		if err != nil {
			return err
		}
		sums, err := autograd.Evaluate(backend, denseLayer())
		assert.Equal(t, tensor.Full(240, 1, 2*64*80).Data, sums.Data)
		return err
	}))
}

func TestProfilerAddsUpFolds(t *testing.T) {
	profiler := &autograd.Profiler{Labels: true}
	profileFolds(t, profiler)
	ops := profiler.Ops()
	for i := range ops {
		ops[i].Time = 0
	}
	assert.ElementsMatch(t, []autograd.OpProfile{
		{OpKey: autograd.OpKey{Name: "gemm", Shape: "240x80x64", Fused: "bias relu", Feeds: "row-sum"},
			Calls: 20, FLOPs: 20 * 240 * 80 * (2*64 + 2), Bytes: 20 * 4 * (240*64 + 64*80 + 80 + 240*80)},
		{OpKey: autograd.OpKey{Name: "row-sum", Shape: "240x80"}, Calls: 20, FLOPs: 20 * 240 * 80, Bytes: 20 * 4 * (240*80 + 240)},
	}, ops)
}

func TestTraceHasEveryRowOnTracksThatNeverOverlap(t *testing.T) {
	profiler := &autograd.Profiler{TraceLimit: 10_000}
	profileFolds(t, profiler)
	var text bytes.Buffer
	require.NoError(t, profiler.WriteTrace(&text))
	var trace struct {
		TraceEvents []struct {
			Ph, Name string
			Tid      int
			Ts, Dur  float64
			Args     struct{ From, To int }
		}
	}
	require.NoError(t, json.Unmarshal(text.Bytes(), &trace))
	rows, tracks := 0, map[int][][2]float64{}
	for _, e := range trace.TraceEvents {
		if e.Name == "thread_name" {
			tracks[e.Tid] = nil
		} else if e.Ph == "X" {
			require.Contains(t, tracks, e.Tid)
			rows, tracks[e.Tid] = rows+e.Args.To-e.Args.From, append(tracks[e.Tid], [2]float64{e.Ts, e.Ts + e.Dur})
		}
	}
	assert.Equal(t, 20*2*240, rows)
	for _, spans := range tracks {
		slices.SortFunc(spans, func(a, b [2]float64) int { return slices.Compare(a[:], b[:]) })
		for i := 1; i < len(spans); i++ {
			assert.LessOrEqual(t, spans[i-1][1], spans[i][0]+1e-6)
		}
	}

	short := &autograd.Profiler{TraceLimit: 30}
	profileFolds(t, short)
	all, _ := profiler.Traced()
	kept, dropped := short.Traced()
	assert.LessOrEqual(t, kept, 30)
	assert.Equal(t, all, kept+dropped)
}
