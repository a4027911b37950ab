package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASweepsPointsAreEvaluations(t *testing.T) {
	data := []string{"--model", "ease", "--associations", datedPairs(t)}
	swept := succeedAs[struct{ Results []struct{ Ridge, AP float64 } }](t, append([]string{"sweep", "--grid", "Ridge=0.5, 50,5e1"}, data...)...).Results
	require.Len(t, swept, 3, "two points and the baseline")
	for _, point := range swept[:2] {
		alone := succeedAs[evaluation](t, append([]string{"evaluate", "--set", fmt.Sprint("ridge=", point.Ridge)}, data...)...)
		assert.Equal(t, alone.Results[0].AP, point.AP)
	}
	assert.NotEqual(t, swept[0].AP, swept[1].AP)
}

func TestASweepResumesOnlyItself(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	command := []string{"sweep", "--model", "ease", "--grid", "ridge=1,50", "--log", log, "--associations", datedPairs(t)}
	want, whole := succeed(t, command...), readFile(t, log)
	require.NoError(t, os.WriteFile(log, []byte(strings.Join(strings.SplitAfter(whole, "\n")[:5], "")+`{"task":"ea`), 0o600))
	resumed := succeed(t, command...)
	assert.Contains(t, resumed.stderr, "has 4 of 15 results")
	assert.Equal(t, want.stdout, resumed.stdout)
	assert.Len(t, readFile(t, log), len(whole))

	fail(t, exitFailure, "they differ in seed", append(command, "--seed", "2")...)
	fail(t, exitFailure, "they differ in data", append(command, "--where", "year!=2012")...)
}

func TestMergedShardsEqualOneMachine(t *testing.T) {
	common := []string{"--associations", datedPairs(t), "--model", "resgcna,ease", "--set", "epochs=20", "--set", "width=4", "--set", "trees=3", "--folds", "2"}
	for _, command := range [][]string{{"evaluate", "--protocol", "paper", "--repeats", "2"}, {"sweep", "--grid", "classifier=logistic,gbdt", "--split", "lncrna"}} {
		command = append(command, common...)
		folder := t.TempDir()
		one, merged, third := filepath.Join(folder, "one.html"), filepath.Join(folder, "merged.html"), filepath.Join(folder, "third")
		want := succeed(t, slices.Concat(command, []string{"--report", one, "--format", "json"})...)
		shard := func(which string) string {
			return tempFile(t, "shard", succeed(t, slices.Concat(command, []string{"--shard", which, "--threads", "1"})...).stdout)
		}
		first, second := shard("1/3"), shard("2/3")
		assert.Empty(t, succeed(t, slices.Concat(command, []string{"--shard", "3/3", "--log", third})...).stdout)
		assert.Equal(t, want.stdout, succeed(t, "merge", third, first, second, "--report", merged, "--format", "json").stdout)
		page := readFile(t, one)
		assert.True(t, page == readFile(t, merged), "the reports differ")

		for _, part := range []string{"ROC", "Precision and recall", "<svg", "epochs=20", "SHA-256", "&lt;i&gt;pairs.csv", "color: #0072b2"} {
			assert.True(t, strings.Contains(page, part), part)
		}
		assert.Equal(t, command[0] == "sweep", strings.Contains(page, "AP by classifier"))
		assert.True(t, command[0] == "sweep" || strings.Contains(page, "Training of resgcna"))
		assert.NotRegexp(t, `<script|src=|href="[^#]|<i>pairs|ZgotmplZ`, page)

		fail(t, exitFailure, "shard 2/3 is missing", "merge", first, third)
		fail(t, exitFailure, "is repeated", "merge", first, second, second, third)
		fail(t, exitUsage, "would overwrite the input", "merge", first, second, third, "--report", second)
	}
}

func TestStudiesRefuseWrongUsage(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	for want, args := range map[string][]string{
		"a shard is i/n":           {"evaluate", "--shard", "0/2"},
		"give --report":            {"evaluate", "--shard", "1/2", "--report", out},
		"named for two outputs":    {"evaluate", "--log", out, "--report", out},
		"split must be":            {"evaluate", "--split", "year"},
		"has one fold":             {"evaluate", "--split", "year=2018", "--folds", "3"},
		"the tables are results":   {"evaluate", "--table", "none"},
		"sweep needs --grid":       {"sweep"},
		"want KEY=A,B,C":           {"sweep", "--grid", "ridge"},
		`unknown setting "colour"`: {"sweep", "--grid", "colour=red"},
		`"" is not a number`:       {"sweep", "--model", "ease", "--grid", "ridge=1,,2"},
		"ridge twice":              {"sweep", "--model", "ease", "--grid", "ridge=1", "--grid", "ridge=2"},
		"limit of 1000000 fits":    {"sweep", "--model", "ease", "--repeats", "20000", "--grid", "ridge=1,2,3,4,5,6,7,8,9,10,11"},
		"has no paper":             {"reproduce", "degree"},
	} {
		fail(t, exitUsage, want, args...)
	}
	assert.NoFileExists(t, out)
}

func TestASettingIsFixedOrSweptButNotBoth(t *testing.T) {
	fail(t, exitUsage, "both --set and --grid have ridge", "sweep", "--model", "ease", "--set", "ridge=3", "--grid", "ridge=1,5")
}
