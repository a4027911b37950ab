package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/bench"
)

func TestBenchSetsCasesAgainstTheLimits(t *testing.T) {
	picture := filepath.Join(t.TempDir(), "roofline.SVG")
	report := succeedAs[struct {
		Limits  []bench.Roofline
		Results []struct {
			Name, Limit string
			Ms, Share   float64
			GFLOPs      float64 `json:"gflop_per_s"`
		}
	}](t, "bench", "gemm/50,60,70", "resgcna/epoch/9,7,20", "rank/top/9,7,20", "--time", "0", "--threads", "1", "--plot", picture)
	require.Len(t, report.Limits, 1)
	require.Len(t, report.Results, 3)
	gemm, epoch, ranking := report.Results[0], report.Results[1], report.Results[2]
	assert.InEpsilon(t, 2*50*60*70, gemm.GFLOPs*gemm.Ms*1e6, 1e-9)
	assert.GreaterOrEqual(t, gemm.Share*1.000001, 1e9*gemm.GFLOPs/report.Limits[0].FLOPs)
	assert.Positive(t, epoch.Share)
	assert.Empty(t, ranking.Limit)

	svg, err := os.ReadFile(picture)
	require.NoError(t, err)
	assert.Contains(t, string(svg), "resgcna/epoch/9,7,20")
}

func TestBenchInGoFormat(t *testing.T) {
	o := succeed(t, "bench", "gemm/5,6,7", "--time", "0", "--threads", "1", "--count", "2", "--format", "go")
	assert.Regexp(t, `^(\w+: .*\n)+(Benchmark/gemm/5,6,7\t\d+\t\S+ ns/op\t\S+ GFLOP/s\t\S+ GB/s\t\S+ %limit\n){2}$`, o.stdout)
}

func TestBenchRefusals(t *testing.T) {
	fail(t, exitUsage, "must end in .svg", "bench", "--plot", "roofline.txt")
	fail(t, exitUsage, "--count must be", "bench", "--count", "0")
	fail(t, exitUsage, "json or go", "bench", "--format", "xml")
}
