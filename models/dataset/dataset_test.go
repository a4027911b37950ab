package dataset

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/tensor"
)

func TestFold(t *testing.T) {
	for name, want := range map[string]string{
		"HOX-AS1": "hox-as1", " a \t\u00a0b ": "a b", "Ａ‐1–2−3": "a-1-2-3", "Sjo\u0308gren\u200b": "sjögren", "STRAẞE": "strasse", "": "",
		"Crohn’s": "crohn's",
	} {
		assert.Equal(t, want, Fold(name))
		assert.Equal(t, want, Fold(Tidy(name)))
	}
	assert.Equal(t, "doid12", Skeleton("DOID: 12"))
}

func small(t *testing.T) *Dataset {
	d, err := FromPairs([][2]string{{"b-1", "gout"}, {"B-1", "Gout"}, {"B-1", "X:1"}, {"a12", "gout"}, {"A1.2", "gastric cancer"}})
	require.NoError(t, err)
	return d
}

func TestFromPairs(t *testing.T) {
	d := small(t)
	assert.Equal(t, []string{"A1.2", "a12", "B-1"}, d.LncRNAs)
	assert.Equal(t, []string{"gastric cancer", "gout", "X:1"}, d.Diseases)
	assert.Equal(t, []float32{1, 0, 0, 0, 1, 0, 0, 1, 1}, d.Associations.Dense().Data)

	_, err := FromPairs(nil)
	assert.ErrorContains(t, err, "no known")
	_, err = FromPairs([][2]string{{"a", "b"}, {"a", " "}})
	assert.ErrorContains(t, err, "pair 2 of 2")
}

func TestFind(t *testing.T) {
	d := small(t)
	d.DiseaseTitles, d.DiseaseAliases = []string{"", "", "Nerve growth"}, map[string]int{"stomach cancer": 0}
	for name, want := range map[string]int{"GOUT": 1, "x_1": 2, "nerve  growth": 2, "Stomach-cancer": 0} {
		got, err := d.FindDisease(name)
		require.NoError(t, err)
		assert.Equal(t, want, got, name)
	}
	for name, want := range map[string]string{
		"gastirc cancer": `did you mean "gastric cancer"?`, "nerve": `"Nerve growth"`, "zzzzzz": "names such as", "": "unknown disease",
	} {
		_, err := d.FindDisease(name)
		assert.ErrorContains(t, err, want)
	}
	_, err := d.FindLncRNA("a-12")
	assert.ErrorContains(t, err, `could be "A1.2" or "a12"`)
}

func TestWithAssociationsKeepsOnlyTheirEvidence(t *testing.T) {
	d := small(t)
	d.Evidence = []Evidence{{Year: 2001}, {Year: 2002}, {Year: 2003}, {PubMed: []int{4}, Year: 2004}}
	part := d.WithAssociations(tensor.NewCSR(3, 3, []tensor.Entry{{Row: 2, Col: 2, Value: 1}, {Row: 0, Col: 1, Value: 1}}))
	assert.Equal(t, []Evidence{{}, {PubMed: []int{4}, Year: 2004}}, part.Evidence)
	assert.Zero(t, part.EvidenceFor(0, 0))
	assert.Equal(t, 2001, d.EvidenceFor(0, 0).Year)
}

func TestValidate(t *testing.T) {
	for want, spoil := range map[string]func(*Dataset){
		"the names call for 2 x 3": func(d *Dataset) { d.LncRNAs = d.LncRNAs[:2] },
		"the limit is":             func(d *Dataset) { d.MiRNAs = make([]string, MaxNodes+1) },
		"offsets":                  func(d *Dataset) { d.Associations.Offsets[1] = 9 },
		"out of place":             func(d *Dataset) { d.Associations.Columns[3] = 1 },
		"where a link is 1":        func(d *Dataset) { d.Associations.Values[0] = 2 },
		"has NaN":                  func(d *Dataset) { d.DiseaseSimilarity = tensor.Full(3, 3, float32(math.NaN())) },
		"Sequences has 1":          func(d *Dataset) { d.Sequences = [][]string{nil} },
		"leads to node 3":          func(d *Dataset) { d.LncRNAAliases = map[string]int{"x": 3} },
		"beyond its 1":             func(d *Dataset) { d.Hierarchy = &Hierarchy{[][]int{{1}}, []int{0, 0, -1}} },
		"has a cycle":              func(d *Dataset) { d.Hierarchy = &Hierarchy{[][]int{{1}, {2}, {1}}, []int{0, 0, -1}} },
	} {
		d := small(t)
		spoil(d)
		assert.ErrorContains(t, d.Validate(), want)
	}
	d := small(t)
	d.Hierarchy = &Hierarchy{[][]int{{1, 2}, {3}, {3}, nil}, []int{0, 3, -1}}
	assert.NoError(t, d.Validate())
	assert.Equal(t, []int{1, 2, 3}, d.Hierarchy.Ancestors(0))
}

func TestSynthetic(t *testing.T) {
	for _, size := range [][3]int{{1, 1, 1}, {5, 40, 3}, {9, 7, 63}, {300, 3, 500}} {
		d := Synthetic(size[0], size[1], size[2], 1)
		require.NoError(t, d.Validate())
		assert.Equal(t, size, [3]int{len(d.LncRNAs), len(d.Diseases), d.Associations.Count()})
	}
	d := Sample()
	assert.Equal(t, Synthetic(228, 403, 2588, 1), d)
	assert.NotEqual(t, Synthetic(228, 403, 2588, 2), d)
	assert.True(t, slices.IsSorted(d.LncRNAs))
	for _, side := range []*tensor.CSR{d.Associations, d.Associations.Transpose()} {
		degrees := make([]int, side.Rows)
		for i := range degrees {
			degrees[i] = side.Degree(i)
		}
		assert.Positive(t, slices.Min(degrees))
		assert.Greater(t, slices.Max(degrees), 4*side.Count()/side.Rows, "degrees are skewed")
	}
}

func TestKmerFrequencies(t *testing.T) {
	transcripts := []string{"ACGTTGCANACGGA", "T", "GGGACRT"}
	for k := 1; k <= 5; k++ {
		counts, total := map[string]int{}, 0
		for _, transcript := range transcripts {
			for i := 0; i+k <= len(transcript); i++ {
				if window := transcript[i : i+k]; !strings.ContainsAny(window, "NR") {
					counts[window]++
					total++
				}
			}
		}
		got := make([]float32, 1<<(2*k))
		require.Equal(t, total, KmerFrequencies(transcripts, k, got))
		for i, share := range got {
			require.InDelta(t, float64(counts[KmerName(i, k)])/float64(total), share, 1e-7)
		}
		assert.Zero(t, KmerFrequencies([]string{"N"}, k, got))
		assert.Zero(t, slices.Max(got))
	}
	assert.Equal(t, "ACT", KmerName(0b00_01_11, 3))
}
