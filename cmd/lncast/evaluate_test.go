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

	"github.com/lncast/lncast/internal/realdata"
	"github.com/lncast/lncast/models/dataset"
)

type evaluation struct {
	Results []struct {
		Model, Protocol string
		AUC, AP         float64
		APLow           *float64 `json:"ap_low"`
		APHigh          *float64 `json:"ap_high"`
	}
	Differences []struct {
		Model, Minus string
		AP           float64
	}
}

func TestEvaluateMarksWhatIsOptimistic(t *testing.T) {
	o := succeed(t, "evaluate", "--model", "ResGCN-A,degree", "--set", "epochs=2", "--folds", "2", "--protocol", "paper", "--format", "csv")
	lines := strings.Split(o.stdout, "\n")
	require.Len(t, lines, 4)
	assert.Regexp(t, "^model,protocol,auc,ap,aupr_balanced,recall_at_20,auc_degree_matched,auc_low,auc_high,ap_low,", lines[0])
	assert.Regexp(t, `^resgcna,paper \(optimistic\)(,0\.\d+){5}(,[\d.]+){10}$`, lines[1])
	assert.Regexp(t, `^degree,held-out(,0\.\d+){5}(,[\d.]+){10}$`, lines[2])
	assert.Contains(t, o.stderr, "resgcna's figures are optimistic")
}

// The reference values are those of NumPy and scikit-learn, on other folds.
func TestDegreeProductOnThePublicSets(t *testing.T) {
	for set, want := range map[string][2]float64{"rflda": {0.924, 0.315}, "hgc1": {0.960, 0.249}, "hgc4": {0.932, 0.077}, "tpglda": {0.788, 0.130}} {
		realdata.Path(t, set)
		got := succeedAs[evaluation](t, "evaluate", "--model", "degree", "--data", set, "--repeats", "3").Results[0]
		assert.InDelta(t, want[0], got.AUC, 0.01, set)
		assert.InDelta(t, want[1], got.AP, 0.02, set)
	}
}

func TestResGCNAOnRFLDA(t *testing.T) {
	command := append([]string{"evaluate", "--model", "resgcna,degree"}, rfldaFlags(t)...)
	heldOut := succeedAs[evaluation](t, command...).Results
	assert.Greater(t, heldOut[0].AUC, 0.94)
	assert.Less(t, heldOut[0].AUC, 0.965, "higher means a leak")
	paper := succeedAs[evaluation](t, append(command, "--protocol", "paper")...).Results
	assert.Greater(t, paper[0].AUC, 0.98, "about 0.97 means that the classifier takes held-out pairs for negative examples")
	assert.Equal(t, heldOut[1], paper[1])
}

// datedPairs writes a small association file, with names that a spreadsheet or a page could take for code.
func datedPairs(t *testing.T) string {
	text := "lncrna,disease,year\n"
	for pair := range dataset.Synthetic(50, 20, 300, 1).Associations.Entries() {
		text += fmt.Sprintf("=L%d,<b>cancer %d,%d\n", pair.Row, pair.Col, 2010+(7*pair.Row+3*pair.Col)%11)
	}
	return tempFile(t, "<i>pairs.csv", text+"late,<b>cancer 1,2020\n=L1,undated cancer,\n")
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func TestTheBaselineAndIntervalsAreAlwaysShown(t *testing.T) {
	for _, split := range []string{"pairs", "Year = 2017"} {
		e := succeedAs[evaluation](t, "evaluate", "--model", "walk", "--associations", datedPairs(t), "--split", split)
		require.Len(t, e.Results, 2)
		walk, degree := e.Results[0], e.Results[1]
		assert.Equal(t, "degree", degree.Model)
		assert.Less(t, *walk.APLow, walk.AP)
		assert.Greater(t, *walk.APHigh, walk.AP)
		assert.InDelta(t, walk.AP-degree.AP, e.Differences[0].AP, 1e-12)
	}
}

func TestExportedFoldsGiveTheSameResults(t *testing.T) {
	command := []string{"evaluate", "--model", "resgcna,walk", "--set", "epochs=1", "--set", "width=4", "--set", "trees=3", "--associations", datedPairs(t), "--format", "csv"}
	for _, split := range []string{"pairs", "lncrna", "disease", "both", "year=2017"} {
		folds := filepath.Join(t.TempDir(), "folds.csv")
		want := succeed(t, slices.Concat(command, []string{"--split", split, "--repeats", "2", "--export-folds", folds})...)
		assert.Equal(t, want.stdout, succeed(t, append(command, "--folds-from", folds)...).stdout, split)
	}
}

func TestOutsideFoldsAndScores(t *testing.T) {
	pairs := tempFile(t, "pairs.csv", "lncrna,disease\nA,x\nA,y\nB,y\nC,z\n")
	folds := tempFile(t, "folds.csv", "My folds\nDisease;lncRNA;Fold\nX;a;0\nz;C;1\n")
	command := []string{"evaluate", "--model", "degree", "--associations", pairs, "--folds-from", folds}
	scores := func(matrices ...string) []string {
		folder := t.TempDir()
		for fold, matrix := range matrices {
			require.NoError(t, os.WriteFile(filepath.Join(folder, fmt.Sprint(fold)), []byte(matrix), 0o600))
		}
		return slices.Concat(command, []string{"--scores", "theirs=" + filepath.Join(folder, "{fold}")})
	}
	const first = ",x,y,z,other\nA,7.5,NA,-1,9\nB,-2,,-3,9\nC,-4,-5,,9\nstranger,9,9,9,9\n" // a perfect ranking
	const second = "C\tB\tA\nz\t2\t3\t1\ny\t1\t0\t0\nx\t1\t1\t0\n"                          // turned, as R writes it; one mistake
	theirs := succeedAs[evaluation](t, scores(first, second)...).Results[1]
	assert.Equal(t, "outside", theirs.Protocol)
	assert.InDelta(t, (1+0.8)/2, theirs.AUC, 1e-12)
	assert.InDelta(t, (1+0.5)/2, theirs.AP, 1e-12)

	fail(t, exitFailure, "no such file", scores(first)...)
	for want, matrix := range map[string]string{
		`no score for "C" and "x"`: ",x,y,z\nA,1,1,1\nB,1,1,1\n",
		`column 3: "inf" is not a`: ",x,y,z\nA,1,inf,1\n",
		"a second row":             ",x,y,z\nA,1,1,1\na,1,1,1\n",
		"a second column":          ",x,y,Y\nA,1,1,1\n",
		"the data's names above":   "1,2,3\n4,5,6\n7,8,9\n",
	} {
		fail(t, exitFailure, want, scores(matrix, second)...)
	}
	fail(t, exitUsage, "put {fold}", append(command, "--scores", "theirs="+pairs)...)
	fail(t, exitUsage, "is taken", append(command, "--scores", "degree="+pairs)...)
	fail(t, exitUsage, "brings its own folds", append(command, "--folds", "3")...)
	fail(t, exitUsage, "would overwrite the input", append(command, "--report", folds)...)
	for want, text := range map[string]string{
		"need a header":              "A,x,1\nB,y,2\n",
		`line 2: the data has no`:    "fold,lncrna,disease\n1,Q,x\n",
		"not a known pair":           "fold,lncrna,disease\n1,B,x\n",
		"not the number of a fold":   "fold,lncrna,disease\n1.5,A,x\n",
		"both trained on and tested": "fold,lncrna,disease,part\n1,A,x,train\n1,A,x,test\n",
		"no pair is held out":        "fold,lncrna,disease,part\n1,A,x,train\n",
		"the same number of folds":   "repeat,fold,lncrna,disease\n1,1,A,x\n1,2,A,y\n2,1,B,y\n",
	} {
		fail(t, exitFailure, want, "evaluate", "--associations", pairs, "--folds-from", tempFile(t, "folds.csv", text))
	}
}

func TestBareScoresFollowABareMatrix(t *testing.T) {
	command := []string{"evaluate", "--model", "degree", "--associations", tempFile(t, "matrix", "1 1 0\n0 1 0\n0 0 1\n"),
		"--folds-from", tempFile(t, "folds", "fold,lncrna,disease\n1,1,2\n"), "--scores"}
	fail(t, exitFailure, "is 4 x 4 with no names", append(command, "theirs="+tempFile(t, "from-zero", ",0,1,2\n0,1,3,2\n1,4,0,1\n2,0,0,0\n"))...)
	e := succeedAs[evaluation](t, append(command, "theirs="+tempFile(t, "scores", "1 3 2\n4 0 1\n0 0 −1\n"))...)
	assert.InDelta(t, 0.8, e.Results[1].AUC, 1e-12)
	assert.Nil(t, e.Results[1].APLow, "one pair gives no interval")
}

func TestDegreeProductOnLaterDiscoveries(t *testing.T) {
	o := succeed(t, "evaluate", "--model", "degree", "--associations", realdata.Path(t, "exports/lncRNA.xlsx"), "--split", "year=2018")
	assert.Contains(t, o.stderr, "1260 later pairs between those are held out")
	assert.Regexp(t, `held-out +0\.9453 \S+ +0\.1415 `, o.stdout)
}
