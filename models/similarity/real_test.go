package similarity

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/internal/realdata"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load"
)

// wangOf returns Wang's measure on the Disease Ontology of 2015, between any two of the given identifiers.
func wangOf(t *testing.T, identifiers []string, weight float64) func(a, b string) float64 {
	pairs := filepath.Join(t.TempDir(), "pairs.tsv")
	require.NoError(t, os.WriteFile(pairs, []byte("lncRNA\tdisease\nL1\t"+strings.Join(identifiers, "\nL1\t")), 0o600))
	manifest := load.Manifest{
		Associations: load.Files{{Path: pairs}}, KeepNames: true,
		Ontology: &load.File{Path: realdata.Path(t, "ontology/doid-non-classified.obo")},
	}
	data, _, err := manifest.Load(t.Context())
	require.NoError(t, err)
	wang, rows := Semantic(data, weight), map[string][]float64{}
	for disease, name := range data.Diseases {
		rows[name] = rowOf(wang, disease)
	}
	return func(a, b string) float64 { return rows[a][slices.Index(data.Diseases, b)] }
}

func TestWangAgreesWithDOSE(t *testing.T) {
	text, err := os.ReadFile(realdata.Path(t, "ontology/doSim_wang.tsv"))
	require.NoError(t, err)
	cells := strings.Fields(string(text))[3:]
	require.Len(t, cells, 3*50)
	wang := wangOf(t, slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return !strings.HasPrefix(cell, "DOID") }), 0.7)
	for row := range slices.Chunk(cells, 3) {
		want, err := strconv.ParseFloat(row[2], 64)
		require.NoError(t, err)
		assert.InDelta(t, want, wang(row[0], row[1]), 1e-8, row)
	}
}

func rflda(t *testing.T) *dataset.Dataset {
	realdata.Path(t, "rflda")
	data, _, err := load.Named(t.Context(), "rflda")
	require.NoError(t, err)
	return data
}

func TestWangAgreesWithRFLDA(t *testing.T) {
	data := rflda(t)
	// The published matrix departs from this release of the ontology at these terms.
	differing := []string{"DOID:1039", "DOID:3968", "DOID:5680", "DOID:5715", "DOID:5719", "DOID:9074"}
	wang := wangOf(t, data.Diseases, 0.8)
	for i, a := range data.Diseases {
		for j, b := range data.Diseases {
			if !slices.Contains(differing, a) && !slices.Contains(differing, b) {
				require.InDelta(t, data.DiseaseSimilarity.At(i, j), wang(a, b), 1e-6, "%s, %s", a, b)
			}
		}
	}
}

func TestSearchIsExactOnRFLDA(t *testing.T) {
	data := rflda(t)
	got, _, err := Graphs(t.Context(), nil, data, DefaultWeight, 20, 10)
	require.NoError(t, err)
	assert.Equal(t, sortedGraph(Mean(GIP(data.Associations), Functional(data.Associations, data.DiseaseSimilarity)), 20), got)
}
