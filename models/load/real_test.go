package load_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/internal/realdata"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load"
)

const lncRNADisease, lnc2Cancer = "exports/experimental lncRNA-disease information.xlsx", "exports/lncRNA.xlsx"

func published(t testing.TB, name string) *load.File { return &load.File{Path: realdata.Path(t, name)} }

func counts(d *dataset.Dataset) []int {
	return []int{len(d.LncRNAs), len(d.Diseases), d.Associations.Count()}
}

func miRNACounts(d *dataset.Dataset) []int {
	return []int{len(d.MiRNAs), d.LncRNAMiRNA.Count(), d.MiRNADisease.Count()}
}

func TestNamedSetsHaveTheirPublishedCounts(t *testing.T) {
	realdata.Path(t, "")
	for name, want := range map[string]struct{ pairs, miRNAs []int }{
		"rflda":  {[]int{240, 412, 2697}, []int{495, 1002, 13562}},
		"hgc1":   {[]int{861, 432, 4517}, []int{673, 2105, 4189}},
		"hgc2":   {[]int{1499, 492, 5630}, nil},
		"hgc3":   {[]int{240, 412, 2698}, []int{495, 1002, 13562}},
		"hgc4":   {[]int{1723, 236, 1151}, []int{675, 10102, 4634}},
		"tpglda": {[]int{115, 178, 540}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			d, _, err := load.Named(t.Context(), name)
			require.NoError(t, err)
			assert.Equal(t, want.pairs, counts(d))
			if want.miRNAs != nil {
				assert.Equal(t, want.miRNAs, miRNACounts(d))
			}
			switch name {
			case "rflda":
				assert.Equal(t, "DOID:10283", d.Diseases[findDisease(t, d, "Prostate cancer")])
			case "hgc3":
				assert.Contains(t, d.Diseases, "DOID:10283")
			case "hgc2":
				assert.Len(t, slices.Concat(d.Sequences...), 1499+1)
			}
		})
	}
}

func TestExportsHaveTheirPublishedCounts(t *testing.T) {
	both := load.Files{*published(t, lncRNADisease), *published(t, lnc2Cancer)}
	do := &load.File{Path: "do"}
	for _, c := range []struct {
		load.Manifest
		want []int
	}{
		{load.Manifest{Associations: both[:1]}, []int{5711, 423, 7696}},
		{load.Manifest{Associations: both[1:]}, []int{2659, 216, 5918}},
		{load.Manifest{Associations: both}, []int{7446, 555, 12533}},
		{load.Manifest{Associations: both, Ontology: do}, []int{7446, 527, 12192}},
		{load.Manifest{
			Associations: load.Files{*published(t, "brwmc/associations.tsv")}, DiseaseSimilarity: published(t, "brwmc/disease-similarity.tsv"),
		}, []int{828, 314, 1695}},
	} {
		d, _ := read(t, c.Manifest)
		assert.Equal(t, c.want, counts(d))
	}

	d, _ := read(t, load.Manifest{Associations: both, Ontology: do, KeepNames: true})
	assert.Len(t, slices.DeleteFunc(d.Hierarchy.Terms, func(term int) bool { return term < 0 }), 351)

	d, _ = read(t, load.Manifest{Associations: both, Ontology: do, Aliases: load.Files{{Path: "hgnc"}}})
	assert.Equal(t, []int{7230, 527, 11909}, counts(d))
	assert.Equal(t, findDisease(t, d, "gastric cancer"), findDisease(t, d, "stomach cancer"))
	cytor, err := d.FindLncRNA("CYTOR")
	require.NoError(t, err)
	assert.Equal(t, "LINC00152", d.LncRNAs[cytor])
}

func TestOtherPublishedFilesLoad(t *testing.T) {
	associations := load.Files{*published(t, lnc2Cancer)}
	assert.Contains(t, refusal(t, load.Manifest{Associations: load.Files{*published(t, "brwmc/interaction.mat")}}), "MATLAB")
	for _, name := range []string{"doid-non-classified.obo", "DO_cancer_slim.obo", "tree-numbers.tsv"} {
		d, _ := read(t, load.Manifest{Associations: associations, Ontology: published(t, "ontology/"+name)})
		assert.NotEmpty(t, d.Hierarchy.Ancestors(d.Hierarchy.Terms[findDisease(t, d, "melanoma")]), name)
	}

	d, _ := read(t, load.Manifest{
		Associations: associations, Aliases: load.Files{*published(t, "exports/final_diseases.xlsx")}, Sequences: published(t, "exports/test_set.txt"),
	})
	assert.Equal(t, findDisease(t, d, "DOID:684"), findDisease(t, d, "hepatitis B virus-positive HCC"))
	assert.NotEmpty(t, d.Sequences[slices.Index(d.LncRNAs, "RMRP")])

	// The text file that starBase calls .xls has the links of hgc1's workbook.
	d, _ = read(t, load.Manifest{
		Associations: load.Files{*published(t, "hgc1/lncRNA_Disease.txt")}, MiRNADisease: published(t, "hgc1/miRNA_Disease.txt"),
		LncRNAMiRNA:           published(t, "exports/starBase_Human_Pan-Cancer_miRNA-LncRNA_Interactions.xls"),
		DiseasesFromMiRNAFile: true, KeepNames: true,
	})
	assert.Equal(t, []int{673, 2105, 4189}, miRNACounts(d))
}

func TestStarBaseMiRNAsReachDiseasesThroughTheirPrecursors(t *testing.T) {
	realdata.Path(t, "")
	m, err := load.OpenManifest(t.Context(), "hgc1")
	require.NoError(t, err)
	for keep, want := range map[bool]string{true: "33 of its 269 miRNAs", false: "233 of its 269 miRNAs"} {
		m.KeepNames = keep
		_, report, err := m.Load(t.Context())
		require.NoError(t, err)
		i := slices.IndexFunc(report.Findings, func(f load.Finding) bool { return f.Topic == load.Unmatched })
		assert.Contains(t, report.Findings[i].Text, ": "+want)
	}
}
