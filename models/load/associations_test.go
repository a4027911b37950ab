package load_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load"
)

func TestEveryFormOfTheSamePairsLoadsAlike(t *testing.T) {
	rows := strings.Join(fourPairs, "\n") + "\n"
	tabs := strings.ReplaceAll(rows, "|", "\t")
	each := func(format string) (text string) {
		for i, pair := range fourPairs {
			lncRNA, disease, _ := strings.Cut(pair, "|")
			text += strings.NewReplacer("$L", lncRNA, "$D", disease, "$N", fmt.Sprint(i+1)).Replace(format) + "\n"
		}
		return text
	}
	utf16, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(pairsCSV)
	require.NoError(t, err)
	const header = "gastric cancer|Leukemia, acute|Sjögren syndrome"
	tabbed := func(text string) string { return strings.ReplaceAll(text, "|", "\t") }

	want, _ := read(t, load.Manifest{Associations: files(t, pairsCSV)})
	require.Equal(t, fourPairs, pairs(want))
	for name, content := range map[string]string{
		"tabs, no header":        tabs,
		"semicolons":             strings.ReplaceAll(rows, "|", ";"),
		"spaces":                 each(`$L   "$D" `),
		"aligned columns":        each("$L    $D"),
		"Windows":                "\ufeff" + strings.ReplaceAll(pairsCSV, "\n", "\r\n"),
		"old Mac":                strings.ReplaceAll(pairsCSV, "\n", "\r"),
		"UTF-16":                 utf16,
		"gzip":                   gzipped(t, pairsCSV),
		"workbook":               workbook(t, rows),
		"workbook with a remark": workbook(t, strings.Replace(rows, "acute", "acute|seen", 1)),
		"workbook with a cover":  workbook(t, "Read me", "\n|lncRNA|Disease\n"+each("|$L|$D")),
		"title and empty rows":   "My pairs, 2020\n\n" + strings.ReplaceAll(pairsCSV, "\n", ",\n,,\n"),
		"comments":               "# made\tby hand\n" + tabs + "# the\tend\n",
		"commented header":       "#lncRNA\tdisease\n" + tabs,
		"code fence":             "```csv\n" + pairsCSV + "```\n",
		"generic header":         "source\ttarget\n" + tabs,
		"half-known header":      "lncRNA\tKrankheit\n" + tabs,
		"disease first":          "Disease Name\tGene Symbol\n" + each("$D\t$L"),
		"disease first, bare":    each("$D\t$L"),
		"row numbers of pandas":  "\tlncRNA\tdisease\n" + each("$N\t$L\t$D"),
		"row numbers of R":       "lncRNA\tdisease\n" + each("$N\t$L\t$D"),
		"files joined":           pairsCSV + pairsCSV,
		"header sorted far down": strings.Repeat(tabs, 20) + "lncRNA\tdisease\n" + tabs,
		"total":                  tabs + "Total\t4\n",
		"other spellings":        tabs + tabs + "aaa1\tGastric\u00a0 cancer.\nＣＣＣ3\tSjo\u0308gren syndrome\u200b\n",
		"labels":                 each("$L\t$D\t1") + "BBB2\tSjögren syndrome\t0\nDDD4\tasthma\t0\n",
		"labels as decimals":     "lncRNA;disease;x\n" + each("$L;$D;1,0") + "BBB2;asthma;0,0\n",
		"labels as words":        "label\tlncRNA\tnote\tdisease\n" + each("yes\t$L\tx\t$D") + "no\tBBB2\tx\tasthma\n",
		"labels as letters":      "lncRNA\tdisease\tlabel\n" + each("$L\t$D\tY") + "BBB2\tasthma\tN\n",
		"labels cut short":       "lncRNA\tdisease\tclass\n" + each("$L\t$D\tpos") + "BBB2\tasthma\tneg\n",
		"labels further on":      "lncRNA\tdisease\tsource\tvalidated\n" + each("$L\t$D\tx\t1") + "BBB2\tasthma\tx\t0\n",
		"labels first":           each("1\t$L\t$D") + "0\tBBB2\tasthma\n",
		"species by value":       each("$L\thuman\t$D") + "Ddd4\tMus musculus\tasthma\n",
		"notes with quotes":      "name\tcancer type\tnote\n" + each("$L\t$D\tthe 5\" end") + "AAA1\tgastric cancer\t\"two\nlines\"\n",
		"matrix":                 matrixCSV,
		"matrix with 0 corner":   "0" + matrixCSV,
		"matrix under a title":   "Known pairs\n\nlncRNA" + matrixCSV,
		"matrix of R":            matrixCSV[1:],
		"matrix of blanks":       tabbed("|" + header + "\nAAA1|1|1\nBBB2|1\nCCC3|||1\n"),
		"matrix of decimals":     tabbed("|" + header + "\nAAA1|1.0|1e0|0.0\nBBB2|1,0|0|0\nCCC3|FALSE|0|TRUE\n"),
		"matrix with remarks":    tabbed("|" + header + "|Remarks\nAAA1|1|1|0|seen\nBBB2|1|0|0\nCCC3|0|0|1|seen\n"),
		"matrix with names last": tabbed(header + "\n1|1|0|AAA1\n1|0|0|BBB2\n0|0|1|CCC3\n"),
		"matrix off the corner":  workbook(t, "\n\n||"+header+"\n|AAA1|1|1|0\n|BBB2|1|0|0\n|CCC3|0|0|1"),
		"matrix of diseases":     tabbed("|AAA1|BBB2|CCC3\ngastric cancer|1|1|0\nLeukemia, acute|1|0|0\nSjögren syndrome|0|0|1\n"),
	} {
		t.Run(name, func(t *testing.T) {
			got, _ := read(t, load.Manifest{Associations: files(t, content)})
			assert.Equal(t, want, got)
		})
	}

	t.Run("standard input", func(t *testing.T) {
		m := load.Manifest{Associations: load.Files{{Path: "-"}}, Stdin: strings.NewReader(gzipped(t, pairsCSV))}
		got, _ := read(t, m)
		assert.Equal(t, want, got)
		m.Stdin, m.Sequences = strings.NewReader(pairsCSV), &load.File{Path: "-"}
		assert.Contains(t, refusal(t, m), "one data file only")
	})
}

func TestBadAssociationFilesAreRefusedWithTheirPlace(t *testing.T) {
	for want, content := range map[string]string{
		"is empty":                             " \n\n",
		"line 1: is a header with no rows":     "lncRNA,disease\n",
		"line 1: has one column":               "AAA1\nBBB2\n",
		"line 3: has 3 cells":                  "AAA1,asthma\nBBB2,asthma\nAAA1,Leukemia, acute\n",
		"line 3: has 4 cells":                  "AAA1,gout,123\nBBB2,gout,456\nAAA1,Leukemia, acute,789\n",
		"line 2: has 3 cells":                  "AAA1 asthma\nBBB2 gastric cancer\nCCC3 asthma\n",
		"line 2: a quotation mark":             "AAA1,asthma\nBBB2,\"gout\nCCC3,asthma\nDDD4,\"gout\"x\n",
		"line 3: is a header, but":             "AAA1,asthma\nBBB2,gout\nlncRNA,disease\nCCC3,gout\n",
		"line 2 is not in the UTF-8":           "AAA1,asthma\nBBB2,Sj\xf6gren\n",
		"line 1 has a NUL byte":                "A\x00,\x00b\x00",
		"line 5: has 2 values where":           matrixCSV + "DDD4,0,1\n",
		"line 5: has 4 values where":           matrixCSV + "DDD4,0,1,0,0\n",
		"line 5: column 3 is empty":            matrixCSV + "DDD4,0,,1\n",
		`line 5: column 3: "x" is not a`:       matrixCSV + "DDD4,0,x,1\n",
		`line 1: column 2: "NaN" is not a`:     "0,NaN,1,0\n1,0,0,1\n0,1,0,1\n",
		`column 3: "0.5" is not 0 or 1`:        matrixCSV + "DDD4,0,0.5,1\n",
		"line 1: column 3 has no name":         ",a,,c\nAAA1,1,0,1\nBBB2,1,0,1\n",
		"the matrix has no 1":                  "0,0,0\n0,0,0\n",
		`line 3: column 3 holds labels`:        "AAA1,gout,1\nBBB2,gout,0\nCCC3,gout,maybe\n",
		`holds labels, but "" is not`:          "lncRNA,disease,label\nAAA1,gout,1\nBBB2,gout,\nCCC3,gout,\n",
		"in 1 row and no species in 1":         "lncRNA,disease,species\nAAA1,gout,mouse\nBBB2,gout,\n",
		`has "Total" in place of a name`:       ",a,b,Total\nAAA1,1,0,1\nBBB2,1,0,1\n",
		"has no row that is a known pair":      "AAA1,gout,0\nBBB2,gout,0\n",
		"line 3: this and 3 more rows lack":    "lncRNA,disease\nAAA1,a\n,b\n,c\n,d\n,e\n",
		`1 "lncRNA", 2 "Method", 3 "year"`:     "lncRNA,Method,year\nAAA1,PCR,2020\n",
		`2 "disease", 3 "cancer type"`:         "lncRNA,disease,cancer type\nAAA1,gout,glioma\n",
		`start with 1 "AAA1", 2 "PCR", 3`:      "AAA1,PCR,gout\n",
		`1 "code", 2 "label", 3 "a", 4 "b"`:    "code,label,a,b,c\nE1,AAA1,0,1,0\nE2,BBB2,1,0,0\n",
		"several species and none is human":    "AAA1,mouse,gout\nBBB2,rat,gout\n",
		"binary .xls":                          "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
		"MATLAB file; save the matrix as CSV":  "MATLAB 5.0 MAT-file\x00",
		"is a web page":                        "<!DOCTYPE html>\n<p>Not, found</p>",
		"the gzip data is damaged or cut off":  gzipped(t, pairsCSV)[:40],
		"the workbook is damaged or cut off":   workbook(t, "a|b")[:500],
		`row 3: column 3: "x" is not a number`: workbook(t, "0|1|0\n1|0|0\n0|0|x"),
	} {
		t.Run(want, func(t *testing.T) {
			list := files(t, content)
			message := refusal(t, load.Manifest{Associations: list})
			assert.Contains(t, message, want)
			assert.True(t, strings.HasPrefix(message, list[0].Path+": "), message)
		})
	}
	assert.Contains(t, refusal(t, load.Manifest{Associations: load.Files{{Path: "absent.csv"}}}), "absent.csv: ")
	assert.Contains(t, refusal(t, load.Manifest{Associations: load.Files{{Path: t.TempDir()}}}), "is a folder")
}

func TestWhatIsLeftOutOrGuessedIsSaid(t *testing.T) {
	for want, content := range map[string]string{
		"left out 1 row without two names, first line 6": pairsCSV + "DDD4,NA\n",
		"left out 1 row labelled 0":                      "AAA1,gout,1\nBBB2,gout,0\n",
		"every row counts as a known pair":               "AAA1,gout,0.9\nBBB2,gout,0.1\n",
		`("label") does not hold 0/1`:                    "lncRNA,disease,label\nAAA1,gout,+\nBBB2,gout,-\n",
		`("seen") looks like labels`:                     "lncRNA,disease,method,seen\nAAA1,gout,PCR,1\nBBB2,gout,PCR,0\n",
		"left out 1 row with no species":                 "lncRNA,disease,species\nAAA1,gout,human\nBBB2,gout,mouse\nCCC3,gout,\n",
		`a row of its own: "gout; asthma"`:               "lncRNA,disease\nAAA1,gout; asthma\nBBB2,gout\n",
		"only a full stop tells":                         "AAA1,gout\nAAA1.,gout\n",
		"the diseases come first":                        "glioma,AAA1\n",
		"is about Mus musculus":                          "AAA1,mouse,gout\n",
		"line 1 was read as a pair":                      "Gen,Krankheit\nAAA1,gout\nBBB2,gout\nCCC3,gout\n",
		`not the others`:                                 workbook(t, "AAA1|gout", "BBB2|gout"),
	} {
		_, notes := read(t, load.Manifest{Associations: files(t, content)})
		assert.Contains(t, notes, want)
	}
	_, notes := read(t, load.Manifest{Associations: files(t, pairsCSV)})
	assert.Empty(t, notes)
}

func TestMatricesWithoutNamesAreNumbered(t *testing.T) {
	d, _ := read(t, load.Manifest{Associations: files(t, strings.Repeat("0 0 0\n", 9)+"0 0 1\n")})
	assert.Equal(t, []string{"10|3"}, pairs(d))
	assert.Equal(t, "01", d.LncRNAs[0])

	for content, want := range map[string]string{
		"AAA1,0,1\nBBB2,0,0\n":       "AAA1|2",
		"gout,glioma\n0,0\n1,0\n":    "2|gout",
		",0,1,2\n0,0,0,0\n1,0,0,1\n": "1|2",
		"7,12\n":                     "7|12",
		"7,12,1\n7,13,0\n":           "7|12",
	} {
		d, _ = read(t, load.Manifest{Associations: files(t, content)})
		assert.Equal(t, []string{want}, pairs(d), content)
	}

	f := file(t, "0,0,1\n0,0,0\n")
	f.Transpose, f.RowNames, f.ColumnNames = true, file(t, "disease\nLeukemia, acute\ngout\n"), file(t, "1,2,3")
	f.ColumnNames.Prefix = "L"
	d, _ = read(t, load.Manifest{Associations: load.Files{*f}})
	assert.Equal(t, []string{"L3|Leukemia, acute"}, pairs(d))
	f.ColumnNames = file(t, "a\nb\n")
	assert.Contains(t, refusal(t, load.Manifest{Associations: load.Files{*f}}), "has 2 names for the 3 columns")
	assert.Contains(t, refusal(t, load.Manifest{Associations: files(t, pairsCSV, "0,1\n1,0\n")}), "cannot be united")
}

const export = `ncRNA Symbol,Species,Disease Name,Method,PubMed ID,Year
AAA1,Homo sapiens,gout,PCR,30,2015
AAA1,human,Gout,blot,"20; PMID:30; PMC5",2012.0
AAA1,Homo sapiens,gout,PCR,,218
BBB2,Homo sapiens,gout,PCR,"28,151,474",2999
BBB2,Mus musculus;Homo sapiens,glioma,blot,30,12/31/2001
Aaa1,Mus musculus,glioma,PCR,40,2001
CCC3,rat,gout,PCR,50,2001
`

func TestExportsKeepHumanRowsWithTheirEvidence(t *testing.T) {
	d, notes := read(t, load.Manifest{Associations: files(t, export)})
	assert.Equal(t, []string{"AAA1|gout", "BBB2|glioma", "BBB2|gout"}, pairs(d))
	assert.Equal(t, []dataset.Evidence{{PubMed: []int{20, 30}, Year: 2012}, {PubMed: []int{30}, Year: 2001}, {PubMed: []int{28151474}}}, d.Evidence)
	assert.Contains(t, notes, "kept the 5 human rows and left out 2")

	year := time.Now().Year()
	d, _ = read(t, load.Manifest{Associations: files(t, fmt.Sprintf("lncRNA,disease,year\nA,x,1949\nB,x,1950\nC,x,%d\nD,x,%d\n", year, year+1))})
	assert.Equal(t, []dataset.Evidence{{}, {Year: 1950}, {Year: year}, {}}, d.Evidence)
}

func TestColumnsAndFilters(t *testing.T) {
	for filters, want := range map[string][]string{
		"species=mouse":              {"Aaa1|glioma"},
		"Species=mouse&Species=rat":  {"Aaa1|glioma", "CCC3|gout"},
		"2!=Homo sapiens&method=pcr": {"Aaa1|glioma", "CCC3|gout"},
		"Method=PCR":                 {"AAA1|gout", "BBB2|gout"}, // a filter on another column still merges no species
		"year=2012":                  {"AAA1|Gout"},
	} {
		d, _ := read(t, load.Manifest{Associations: files(t, export), Where: where(t, strings.Split(filters, "&")...)})
		assert.Equal(t, want, pairs(d), filters)
	}
	d, notes := read(t, load.Manifest{Associations: files(t, export, "DDD4,gout\nEEE5,gout\n"), Where: where(t, "Method=blot")})
	assert.Equal(t, []string{"AAA1|gout", "BBB2|glioma", "DDD4|gout", "EEE5|gout"}, pairs(d))
	assert.Contains(t, notes, "united with no ontology")

	assert.Contains(t, refusal(t, load.Manifest{Associations: files(t, export), Where: where(t, "tissue=skin")}), `4 "Method"`)
	assert.Contains(t, refusal(t, load.Manifest{Associations: files(t, export), Where: where(t, "Method=FISH")}), `such as "PCR", "blot"`)
	assert.Contains(t, refusal(t, load.Manifest{Associations: files(t, export, "DDD4,mouse,gout\n")}), "to unite species")

	for _, columns := range [][]load.Column{{"c", "A"}, {"3", "1"}} {
		f := file(t, "a,b,c,year\ngout,x,AAA1,2001\n")
		f.Columns = columns
		d, _ = read(t, load.Manifest{Associations: load.Files{*f}})
		assert.Equal(t, []string{"AAA1|gout"}, pairs(d))
	}
	f := file(t, export)
	f.Columns = []load.Column{"1", "9"}
	assert.Contains(t, refusal(t, load.Manifest{Associations: load.Files{*f}}), `has no column "9"`)
}

func TestTheOrderOfRowsChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sample := dataset.Synthetic(30, 20, 300, 1)
	var rows []string
	for pair := range sample.Associations.Entries() {
		name := []func(string) string{strings.ToUpper, strings.ToLower}[random.IntN(2)](sample.LncRNAs[pair.Row])
		species := []string{"human", "human", "mouse"}[random.IntN(3)]
		rows = append(rows, fmt.Sprintf("%s,%s,%s,%d,%d\n", name, species, sample.Diseases[pair.Col%15], 100+random.IntN(9), 2000+random.IntN(20)))
	}
	for _, header := range []string{"", "lncRNA,species,disease,PMID,year\n"} {
		want, _ := read(t, load.Manifest{Associations: files(t, header+strings.Join(rows, ""))})
		require.Len(t, want.Diseases, 15)
		for range 10 {
			random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
			got, _ := read(t, load.Manifest{Associations: files(t, header+strings.Join(rows, ""))})
			require.Equal(t, want, got)
		}
	}
}

func TestLimitsOnNames(t *testing.T) {
	var text strings.Builder
	for i := range dataset.MaxNodes + 1 {
		fmt.Fprintf(&text, "L%d,gout\n", i)
	}
	assert.Contains(t, refusal(t, load.Manifest{Associations: files(t, text.String())}), "the limit of 500000")
	wide := strings.Repeat("0,", load.MaxSimilarityDiseases) + "1\n"
	assert.Contains(t, refusal(t, load.Manifest{Associations: files(t, matrixCSV), DiseaseSimilarity: file(t, wide)}), "the limit of 10000")
}

func TestLoadingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, _, err := load.Associations(ctx, file(t, pairsCSV).Path)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestAFilterNeverDoesLessThanItSeemsTo(t *testing.T) {
	for _, text := range []string{"year>=2015", "year <= 2015", "method~=PCR", "year>!=2015"} {
		assert.ErrorContains(t, new(load.Filter).UnmarshalText([]byte(text)), "other than = or !=", text)
	}
	const export = "lncRNA,disease,method,species\nAAA1,gout,PCR//blot,mouse\nBBB2,gout,blot,mouse\nCCC3,gout,FISH,human\n"
	_, notes := read(t, load.Manifest{Associations: files(t, export), Where: where(t, "species=mouse", "method!=PCR", "method!=fish")})
	assert.Contains(t, notes, `the filter "method!=PCR" has no effect`)
	assert.NotContains(t, notes, "fish", "it occurs, if only in a row that another filter drops")

	_, notes = read(t, load.Manifest{Associations: files(t, export, pairsCSV), Where: where(t, "species=mouse")})
	assert.Contains(t, notes, `lacks the column of the filter "species=mouse"`)
}

func TestDatesAreReadAsWorkbooksStoreThem(t *testing.T) {
	const rows = "\nAAA1|gout|43830\nBBB2|gout|43831.5\nCCC3|gout|20170315\nDDD4|gout|2016"
	for header, want := range map[string][]int{"Publication Date": {2019, 2020, 2017, 2016}, "Year": {0, 0, 0, 2016}} {
		d, _ := read(t, load.Manifest{Associations: files(t, workbook(t, "lncRNA|disease|"+header+rows))})
		var years []int
		for _, e := range d.Evidence {
			years = append(years, e.Year)
		}
		assert.Equal(t, want, years, header)
	}
}
