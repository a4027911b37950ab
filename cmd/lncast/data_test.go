package main

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/internal/realdata"
)

func TestDataListsTheNamedSets(t *testing.T) {
	t.Setenv("LNCAST_DATA", t.TempDir())
	listed := succeed(t, "data", "--format", "tsv").stdout
	assert.Contains(t, listed, "\nhgc1\tfalse\t")
	assert.Equal(t, listed, succeed(t, "data", "list", "--format", "tsv").stdout)
}

func TestFetchAsksItsMirrorForThePinnedCommit(t *testing.T) {
	t.Setenv("LNCAST_DATA", t.TempDir())
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/KorfLab/diseasy/799f6b5d795338afb5bfc59e74ef86dd18d40f8d/doid.obo.gz" {
			http.NotFound(w, r)
		}
	}))
	defer mirror.Close()
	fail(t, exitFailure, "SHA-256", "data", "fetch", "--mirror", mirror.URL, "do")
	fail(t, exitFailure, "404", "data", "fetch", "--mirror", mirror.URL, "hgnc")
	fail(t, exitUsage, "the names are rflda", "data", "fetch", "--mirror", mirror.URL, "do", "hgc9")
	fail(t, exitFailure, "lncast data fetch do", "inspect", "--associations", tempFile(t, "p", "A,x\n"), "--ontology", "do")
}

func TestAFetchedSetLoads(t *testing.T) {
	published := realdata.Path(t, "tpglda")
	t.Setenv("LNCAST_DATA", t.TempDir())
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, filepath.Join(published, filepath.Base(r.URL.Path)))
	}))
	defer mirror.Close()
	succeed(t, "data", "fetch", "--mirror", mirror.URL, "tpglda")
	assert.Equal(t, inspection{115, 178, 0, 540}, succeedAs[inspection](t, "inspect", "--data", "tpglda"))
}

func TestSimilaritiesAreExportedWithNames(t *testing.T) {
	pairs := []string{"--associations", tempFile(t, "p", "A,x\nB,y\n")}
	ontology := tempFile(t, "o", "[Term]\nid: X:1\nname: x\n[Term]\nid: X:2\nname: y\nis_a: X:1\n")
	export := func(kind string, flags ...string) string {
		return succeed(t, append(append([]string{"data", "similarity", kind}, pairs...), flags...)...).stdout
	}
	// Wang's measure of a term and its child is (1 + w) / (2 + w), and GIP here is exp(-2).
	const wang, gip = 0.6, 0.1353353
	for kind, want := range map[string]float64{
		"disease-semantic": wang, "disease-gip": gip, "disease": (wang + gip) / 2,
		"lncrna-functional": wang, "lncrna-gip": gip, "lncrna": (wang + gip) / 2,
	} {
		cells := strings.Fields(export(kind, "--ontology", ontology))
		require.Len(t, cells, 9)
		got, err := strconv.ParseFloat(cells[5], 64)
		require.NoError(t, err)
		assert.InDelta(t, want, got, 1e-6, kind)
	}
	semantic := export("disease-semantic", "--ontology", ontology)
	assert.Equal(t, "disease\tx\ty\nx\t1\t0.6\ny\t0.6\t1\n", semantic)
	assert.Equal(t, semantic, export("disease-semantic", "--disease-similarity", tempFile(t, "s", semantic)))
	assert.JSONEq(t, `{"names": ["x", "y"], "rows": [{"disease": "x", "similarities": [1, 0.5]}, {"disease": "y", "similarities": [0.5, 1]}]}`,
		export("disease-semantic", "--ontology", ontology, "--weight", "0", "--format", "json"))

	fail(t, exitFailure, "needs --ontology", "data", "similarity", "lncrna-functional")
	fail(t, exitUsage, "the kinds are", "data", "similarity", "cosine")
	fail(t, exitUsage, "from 0 to 1", "data", "similarity", "disease", "--weight", "NaN")
}
