package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/internal/realdata"
)

type evaluation struct {
	Results []struct {
		Model, Protocol string
		AUC, AP         float64
	}
}

func TestEvaluateMarksWhatIsOptimistic(t *testing.T) {
	o := succeed(t, "evaluate", "--model", "ResGCN-A,degree", "--set", "epochs=2", "--folds", "2", "--protocol", "paper", "--format", "csv")
	lines := strings.Split(o.stdout, "\n")
	require.Len(t, lines, 4)
	assert.Equal(t, "model,protocol,auc,ap,aupr_balanced,recall_at_20,auc_degree_matched", lines[0])
	assert.Regexp(t, `^resgcna,paper \(optimistic\)(,0\.\d+){5}$`, lines[1])
	assert.Regexp(t, `^degree,held-out(,0\.\d+){5}$`, lines[2])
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
