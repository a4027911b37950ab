package load_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load"
)

func TestSideFilesAreTurnedByTheirNames(t *testing.T) {
	for _, content := range []string{
		"AAA1,mir-1\nccc3,mir-2\nZZZ9,mir-1\n",
		"mir-1\tAAA1\nmir-2\tCCC3\nmir-3\tZZZ9\n",
		"name,mirAccession,geneName,sites\nmir-1,M1,AAA1,1\nmir-2,M2,CCC3,4\n",
		"Name,CCC3,AAA1,ZZZ9\nmir-1,0,1,1\nmir-2,1,0,0\n",
		"mir-1,mir-2\n1,0\n0,0\n0,1\n",
	} {
		d, _ := read(t, load.Manifest{Associations: files(t, matrixCSV), LncRNAMiRNA: file(t, content)})
		assert.Equal(t, []string{"AAA1|mir-1", "CCC3|mir-2"}, spell(d.LncRNAMiRNA, d.LncRNAs, d.MiRNAs), content)
		assert.Equal(t, fourPairs, pairs(d))
		assert.Len(t, d.MiRNAs, 2)
	}
	m := load.Manifest{Associations: files(t, pairsCSV), MiRNADisease: file(t, "mir-1,gout\n")}
	assert.Contains(t, refusal(t, m), `none of its names ("gout") matches the diseases`)
	m.MiRNADisease = file(t, "1,0,0\n0,1,0\n")
	assert.Contains(t, refusal(t, m), "has no names for the diseases")

	m.MiRNADisease = file(t, "mir-1,gout\nmir-1,asthma\nmir-1,gastric cancer\n")
	_, notes := read(t, m)
	assert.Contains(t, notes, "under half of it joins; dropped 2 of 3 rows")
	m.DiseasesFromMiRNAFile = true
	d, _ := read(t, m)
	assert.Len(t, d.Diseases, 5)
}

func TestMatureMiRNAsJoinTheirPrecursors(t *testing.T) {
	m := load.Manifest{
		Associations: files(t, pairsCSV),
		LncRNAMiRNA:  file(t, "AAA1,hsa-miR-900-3p\nBBB2,hsa-miR-900-5p\n"),
		MiRNADisease: file(t, "hsa-mir-900,gastric cancer\n"),
	}
	d, _ := read(t, m)
	assert.Len(t, d.MiRNAs, 1)
	m.KeepNames = true
	d, notes := read(t, m)
	assert.Len(t, d.MiRNAs, 3)
	assert.Contains(t, notes, "kept as published")
}

func TestSimilarityFollowsNamesOrTheMatrixOrder(t *testing.T) {
	const shuffled = ",c,a,b\nAAA1,1,0,0\nBBB2,0,1,1\n"
	want := []float32{1, .5, .25, .5, 1, 0, .25, 0, 1}
	for _, content := range []string{
		"1,.25,0\n.25,1,.5\n0,.5,1\n",
		"1;0,25;0\n0,25;1;0,5\n0;0,5;1\n",
		workbook(t, "1|0.25|0\n0.25|1|0.5\n0|0.5|1"),
		",B,a,z,c\nc,0,.25,.9,1\nz,.9,.9,1,.9\na,.5,1,.9,.25\nb,1,.5,.9,0\n",
		"a,b,c\n1,.5,.25\n.5,1,0\n.25,0,1\n",
	} {
		d, notes := read(t, load.Manifest{Associations: files(t, shuffled), DiseaseSimilarity: file(t, content)})
		assert.Equal(t, want, d.DiseaseSimilarity.Data, content)
		assert.Contains(t, notes, "kept as published")
	}
	d, notes := read(t, load.Manifest{Associations: files(t, shuffled), DiseaseSimilarity: file(t, ",a,b\na,1,.5\nb,0,1\n")})
	assert.Equal(t, []float32{1, .5, 0, 0, 1, 0, 0, 0, 1}, d.DiseaseSimilarity.Data)
	assert.Contains(t, notes, "lacks 1 of the 3 diseases")
	assert.Contains(t, notes, "is not symmetric")

	for want, content := range map[string]string{
		"is 2 x 2, but":                    "1,0\n0,1\n",
		"is 2 x 3, but a similarity":       "1,0,0\n0,1,0\n",
		`line 2: column 3: "7" is not a s`: "1,0,0\n0,1,7\n0,0,1\n",
		"line 3: column 2 is empty":        ",a,b\na,1,.5\nb,,1\n",
		"none of its names":                ",x,y\nx,1,0\ny,0,1\n",
		"on one side only":                 ",a,b\na,1,0\nc,0,1\n",
	} {
		assert.Contains(t, refusal(t, load.Manifest{Associations: files(t, shuffled), DiseaseSimilarity: file(t, content)}), want)
	}
	bare := file(t, "1,0,0\n0,1,0\n0,0,1\n")
	assert.Contains(t, refusal(t, load.Manifest{Associations: files(t, pairsCSV), DiseaseSimilarity: bare}), "not a pair list")
}

const obo = `format-version: 1.2

[Term]
id: X:1
name: growth
synonym: "lump" EXACT []

[Term]
id: X:2
name: stomach growth
alt_id: X:20
synonym: "gastric \"G\" growth" EXACT []
synonym: "belly ache" RELATED []
synonym: "lump" EXACT []
synonym: "growth" EXACT []
is_a: X:1 ! growth

[Term]
id: X:3
name: nerve growth
is_a: X:1 {source="y"}

[Term]
id: X:4
name: vapours
is_obsolete: true

[Typedef]
id: part_of
name: gout
`

func findDisease(t *testing.T, d *dataset.Dataset, name string) int {
	t.Helper()
	disease, err := d.FindDisease(name)
	require.NoError(t, err)
	return disease
}

func TestNamesOfOneTermBecomeOneDisease(t *testing.T) {
	list := "A\tStomach growth\nA\tgastric G growth\nB\tgastric G growth\nC\tX:20\nA\tX:3\nA\tgrowth\nA\tlump\nA\tbelly ache\nA\tvapours\nA\tgout\n"
	m := load.Manifest{Associations: files(t, list), Ontology: file(t, gzipped(t, obo))}
	d, notes := read(t, m)
	assert.Equal(t, []string{"belly ache", "gastric G growth", "gout", "growth", "lump", "vapours", "X:3"}, d.Diseases)
	assert.Equal(t, &dataset.Hierarchy{Parents: [][]int{{1}, nil, {1}}, Terms: []int{-1, 0, -1, 1, -1, -1, 2}}, d.Hierarchy)
	assert.Equal(t, 9, d.Associations.Count())
	assert.Contains(t, notes, "under half of the diseases join; 4 of 7")
	for _, name := range []string{"STOMACH growth", "x:2", "X_20", `gastric "G" growth`} {
		assert.Equal(t, 1, findDisease(t, d, name), name)
	}
	assert.Equal(t, "nerve growth", d.DiseaseTitle(6))
	assert.Equal(t, 6, findDisease(t, d, "nerve growth"))

	m.KeepNames = true
	d, _ = read(t, m)
	assert.Len(t, d.Diseases, 9)
	assert.Equal(t, d.Hierarchy.Terms[findDisease(t, d, "X:20")], d.Hierarchy.Terms[findDisease(t, d, "stomach growth")])

	assert.Contains(t, refusal(t, load.Manifest{Associations: files(t, pairsCSV), Ontology: m.Ontology}), "none of its terms matches")
	assert.Contains(t, refusal(t, load.Manifest{Associations: m.Associations, Ontology: file(t, pairsCSV)}), "has no terms")
	assert.Contains(t, refusal(t, load.Manifest{Associations: m.Associations, Ontology: file(t, "\n[Term]\nname: a\n")}), "line 2: the term has no id")
}

func TestMeSHTreeNumbers(t *testing.T) {
	for _, content := range []string{
		"mesh_id\tmesh_name\tmesh_tree_number\nD900001\tGrowths\tC90\nD900002\tNerves\tC91\nD900003\tGrowth, Nerve\tC90.1.2\nD900003\tGrowth, Nerve\tC91.1\n",
		"Nerves;C91\nGrowth, Nerve;C91.1\nGrowths;C90\nGrowth, Nerve;C90.1.2\n",
	} {
		d, _ := read(t, load.Manifest{Associations: files(t, "A\tgrowth nerve\nA\tnerves\n"), Ontology: file(t, content)})
		assert.Equal(t, &dataset.Hierarchy{Parents: [][]int{{1, 2}, nil, nil}, Terms: []int{0, 2}}, d.Hierarchy)
	}
}

func TestACycleInAnOntologyIsCut(t *testing.T) {
	circle := "[Term]\nid: X:1\nname: gout\nis_a: X:2\nis_a: X:1\n[Term]\nid: X:2\nis_a: X:3\n[Term]\nid: X:3\nis_a: X:1\n"
	d, notes := read(t, load.Manifest{Associations: files(t, "A,gout\n"), Ontology: file(t, circle)})
	assert.Equal(t, [][]int{{1}, {2}, nil}, d.Hierarchy.Parents)
	assert.Contains(t, notes, `2 links that would close a cycle: "X:1 is a X:1", "X:3 is a X:1"`)
}

const hgnc = "hgnc_id\tsymbol\tlocus_group\tstatus\talias_symbol\tprev_symbol\n" +
	"HGNC:1\tAAA1\tnon-coding RNA\tApproved\t\"NICK|BOTH|OLD2\"\tOLD1\n" +
	"HGNC:2\tBBB2\tnon-coding RNA\tApproved\t\"BOTH|AAA1\"\tOLD2\n" +
	"HGNC:3\tPPP3\tprotein-coding gene\tApproved\tNICK|PRO\t\n"

func TestGenesGoByTheirBestKnownSymbol(t *testing.T) {
	d, _ := read(t, load.Manifest{
		Associations: files(t, "OLD1,a\nOLD1,b\nAAA-1,c\nnick,d\nOLD2,a\nBBB2,b\nBOTH,a\nPPP3,a\nPRO,a\n"),
		Aliases:      files(t, hgnc),
		Sequences:    file(t, ">AAA1\nACGT\n"),
	})
	assert.Equal(t, []string{"BBB2|a", "BBB2|b", "BOTH|a", "OLD1|a", "OLD1|b", "OLD1|c", "OLD1|d", "PPP3|a", "PRO|a"}, pairs(d))
	assert.Equal(t, []string{"ACGT"}, d.Sequences[2])
	for _, name := range []string{"aaa1", "HGNC:1", "Nick"} {
		lncRNA, err := d.FindLncRNA(name)
		require.NoError(t, err)
		assert.Equal(t, 2, lncRNA, name)
	}
}

func TestMapsOfNames(t *testing.T) {
	associations := files(t, "A,x\nA,y\nB,x\nC,z\n")
	for _, content := range []string{
		"alias,name\nB,A\nC,A\ny,x\n",
		"A,B\nA,C\nx,y\n",
		"name,note,alias\nA,seen,B\nB,seen,C\nx,seen,y\n",
		"from,to\nA,B\nB,C\nC,A\nx,y\n",
		"DOID,source name,other name\nDOID:1,x,y\nDOID:2,A,B\nDOID:2,,C\n",
	} {
		d, _ := read(t, load.Manifest{Associations: associations, Aliases: files(t, content)})
		assert.Equal(t, []string{"A|x", "A|z"}, pairs(d), content)
		assert.Equal(t, 0, findDisease(t, d, "Y"))
	}
	d, notes := read(t, load.Manifest{Associations: associations, Aliases: files(t, "alias,name\nC,A\nC,B\n")})
	assert.Len(t, d.LncRNAs, 3)
	assert.Contains(t, notes, "several meanings")
	assert.Contains(t, refusal(t, load.Manifest{Associations: associations, Aliases: files(t, "p,q\n")}), "none of its names is in the data")

	d, _ = read(t, load.Manifest{
		Associations: files(t, "A,SG\nB,X:2\n"), Ontology: file(t, obo), Aliases: files(t, "stomach growth,SG\n"),
	})
	assert.Equal(t, []string{"A|SG", "B|SG"}, pairs(d))
}

func TestReportFindsDuplicatesAndLargePapers(t *testing.T) {
	list := "lncRNA\tdisease\tpmid\nAB-1\tGrowths, Nerve\t7\nAB1\tnerve growth\t7\nC\tgout\t8\n"
	_, report, err := load.Associations(t.Context(), file(t, list).Path)
	require.NoError(t, err)
	var found []string
	for _, f := range report.Findings {
		switch f.Topic {
		case load.Duplicates:
			found = append(found, f.Names...)
		case load.Papers:
			found = append(found, f.Text)
		}
	}
	assert.Equal(t, []string{"AB-1 ~ AB1", "Growths, Nerve ~ nerve growth", "one paper, PubMed 7, is behind 2 of the 3 pairs (67%)"}, found)
}

func TestManifest(t *testing.T) {
	folder := t.TempDir()
	write := func(name, content string) string {
		path := filepath.Join(folder, name)
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		return path
	}
	inputs := []string{
		write("set.json", `{"associations": ["a", {"path": "b", "sheet": "sheet2", "columns": [3, "y"], "where": ["x!=no"]}],
			"sequences": "c", "only_with_sequence": true}`),
		write("a", export), write("b", workbook(t, "a|b", "x|y|z\nyes|asthma|AAA1\nno|flu|AAA1")), write("c", "AAA1 ACGT\n"),
	}
	d, report, err := load.Named(t.Context(), inputs[0])
	require.NoError(t, err)
	assert.Equal(t, []string{"AAA1|asthma", "AAA1|gout"}, pairs(d))
	assert.Equal(t, []dataset.Evidence{{}, {PubMed: []int{20, 30}, Year: 2012}}, d.Evidence)
	assert.Equal(t, inputs, report.Inputs)

	for want, content := range map[string]string{
		`unknown field "colums"`:      `{"associations": {"path": "a", "colums": [1, 2]}}`,
		"line 2: not valid JSON":      "{\n\"associations\": \"a\",}",
		`names no "associations"`:     `{}`,
		`"keep_names" cannot be`:      `{"associations": "a", "keep_names": "yes"}`,
		"is not COLUMN=VALUE":         `{"associations": "a", "where": ["human"]}`,
		"a table with --associations": pairsCSV,
	} {
		_, _, err := load.Named(t.Context(), write("bad.json", content))
		assert.ErrorContains(t, err, want)
	}

	t.Setenv("LNCAST_DATA", folder)
	for name, want := range map[string]string{"hgc1": "run `lncast data fetch hgc1`", "hgc9": "hgc4, rflda", "do": "is not a dataset"} {
		_, _, err = load.Named(t.Context(), name)
		assert.ErrorContains(t, err, want)
	}
	assert.Contains(t, refusal(t, load.Manifest{Associations: files(t, pairsCSV), Ontology: &load.File{Path: "do"}}), "fetch do")
}

// Read as miRNA links, the associations would show a model its held-out pairs.
func TestTheAssociationsAreNoMiRNALinks(t *testing.T) {
	assert.Contains(t, refusal(t, load.Manifest{Associations: files(t, pairsCSV), LncRNAMiRNA: file(t, pairsCSV)}), "look like diseases")
}
