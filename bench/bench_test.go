package bench_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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
		for _, shape := range []string{"/9,7", "/9,7,20", "/9,7,8,20,20,20"} {
			if fitting, err := bench.Select(strings.TrimRight(name, "/0123456789,") + shape); err == nil {
				cases = append(cases, fitting...)
			}
		}
		require.Len(t, cases, 1, name)
		work, err := cases[0].Prepare(t.Context(), models.Run{})
		require.NoError(t, err, name)
		_, err = work.Time(t.Context(), 0)
		assert.NoError(t, err, name)
	}
}
