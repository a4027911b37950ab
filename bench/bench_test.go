package bench_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/bench"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models"
)

// Benchmark runs the table: go test ./bench -bench /gemm -cpu 1,2
func Benchmark(b *testing.B) {
	cases, err := bench.Select()
	require.NoError(b, err)
	for _, c := range cases {
		b.Run(c.Name, func(b *testing.B) {
			pool := kernels.NewPool(0)
			defer pool.Close()
			work, err := c.Prepare(b.Context(), models.Run{Pool: pool})
			require.NoError(b, err)
			defer func() { assert.NoError(b, work.Close()) }()
			b.ReportAllocs()
			for b.Loop() {
				if err := work.Run(); err != nil {
					b.Fatal(err)
				}
			}
			for unit, amount := range map[string]float64{"GFLOP/s": work.FLOPs, "GB/s": work.Bytes} {
				if amount > 0 {
					b.ReportMetric(amount*float64(b.N)/b.Elapsed().Seconds()/1e9, unit)
				}
			}
		})
	}
}

func names(t *testing.T, prefixes ...string) (names []string) {
	cases, err := bench.Select(prefixes...)
	require.NoError(t, err)
	for _, c := range cases {
		names = append(names, c.Name)
	}
	return names
}

func TestSelect(t *testing.T) {
	assert.Equal(t, []string{"trees/fit", "trees/predict", "trees/rows", "hgcgan/epoch"}, names(t, "trees", "hgcgan/epoch"))
	assert.Equal(t, []string{"gemm/1024,1024,1024", "gemm/5,6,7"}, names(t, "gemm/1024", "gemm/5,6,7"))
	for prefix, want := range map[string]string{
		"nothing":              `no benchmark starts with "nothing"`,
		"gemm/5,0,7":           "gemm takes a shape of M,N,K",
		"gemm/5,6":             "gemm takes a shape of M,N,K",
		"gemm/99999,99999,999": "M x N is above the limit",
	} {
		_, err := bench.Select(prefix)
		assert.ErrorContains(t, err, want)
	}
}

func TestEveryKindRunsAtASmallShape(t *testing.T) {
	for _, name := range names(t) {
		if strings.Contains(name, "job") || strings.Contains(name, "late") {
			continue // whole trainings, of the same parts
		}
		var cases []bench.Case
		for _, shape := range []string{"/9,7", "/9,7,20", "/9,7,5,3,20", "/9,7,8,20,20,20"} {
			if fitting, err := bench.Select(strings.TrimRight(name, "/0123456789,") + shape); err == nil {
				cases = append(cases, fitting...)
			}
		}
		require.Len(t, cases, 1, name)
		work, err := cases[0].Prepare(t.Context(), models.Run{})
		require.NoError(t, err, name)
		_, err = work.Time(t.Context(), 0)
		assert.NoError(t, err, name)
		assert.NoError(t, work.Close(), name)
	}
}

func TestLimitIsTheSlowerOfArithmeticAndTheLevelThatHoldsTheWork(t *testing.T) {
	roofline := bench.Roofline{FLOPs: 100, Levels: []bench.Level{{"L1", 10, 50}, {"L2", 100, 20}, {"memory", 0, 5}}}
	for _, c := range []struct {
		cost    autograd.Cost
		seconds float64
		bound   string
	}{
		{autograd.Cost{}, 0, ""},
		{autograd.Cost{FLOPs: 300, Bytes: 100, WorkingSet: 10}, 3, "fma"},
		{autograd.Cost{Bytes: 100, WorkingSet: 10}, 2, "L1"},
		{autograd.Cost{FLOPs: 300, Bytes: 100, WorkingSet: 11}, 5, "L2"},
		{autograd.Cost{FLOPs: 300, Bytes: 200, WorkingSet: 200}, 40, "memory"},
	} {
		seconds, bound := roofline.Limit(bench.Work{Cost: c.cost})
		assert.Equal(t, c.seconds, seconds)
		assert.Equal(t, c.bound, bound)
	}
}
