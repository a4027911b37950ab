package load_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load"
)

func TestEveryFormOfSequencesLoadsAlike(t *testing.T) {
	want := []dataset.Record{{Name: "BBB2", Transcripts: []string{"ACGTNRACGT"}}, {Name: "AAA1", Transcripts: []string{"TTGCA"}}}
	for _, content := range []string{
		">BBB2\nACGTNRACGT\n>AAA1\nTTGCA\n",
		"; comment\r\n> BBB2 a gene\r\nacgu\r\n\r\n5 nr-ac gu\r\n>AAA1\r\nUUGCA\r\n>aaa1\r\nTTGCA",
		gzipped(t, ">BBB2\nACGTNRACGT\n>AAA1\nTTGCA\n"),
		"BBB2 ACGTNRACGT\nAAA1  ttgca\n",
		"name,sequence\nBBB2,ACGTNRACGT\nAAA1,TTGCA\n",
		"Sequence\tlength\tlncRNA\nACGTNRACGT\t10\tBBB2\nTTGCA\t5\tAAA1\n",
		workbook(t, "BBB2|ACGTNRACGT\nAAA1|TTGCA"),
	} {
		records, notes, err := load.Sequences(file(t, content).Path)
		require.NoError(t, err, content)
		assert.Equal(t, want, records, content)
		assert.Empty(t, notes)
	}
}

func TestBadSequencesAreRefusedByName(t *testing.T) {
	for want, content := range map[string]string{
		`line 3: the record "P1" looks like a protein`: ">A\nACGT\n>P1\nMKVLLEAFQ\n",
		`line 1: the record "P2" looks like a protein`: "P2 MKVSHRWDA\n",
		`line 1: the record "E1" is empty`:             ">E1\n>A\nACGT\n",
		`line 2: the record "E2" is empty`:             "A ACGT\nE2\nB ACGT\n",
		`line 1: the record "E3" is empty`:             "E3\nA ACGT\nB ACGT\n",
		`has '*' at position 3`:                        ">A\nAC*\n",
		`line 1: the record "" has no name`:            ">\nACGT\n",
		"before the first FASTA record":                "ACGT\n>A\nACGT\n",
		"neither a FASTA title":                        "ACGT\nACGT\n",
	} {
		_, _, err := load.ReadSequences(t.Context(), "-", strings.NewReader(content))
		assert.ErrorContains(t, err, want)
	}
}

func TestSequencesOfOneNameArePooled(t *testing.T) {
	twice := file(t, ">AAA1\nTTTT\n>aaa1\nCCCC\n")
	records, notes, err := load.Sequences(twice.Path)
	require.NoError(t, err)
	assert.Equal(t, []dataset.Record{{Name: "AAA1", Transcripts: []string{"CCCC", "TTTT"}}}, records)
	require.Len(t, notes, 1)
	assert.Contains(t, notes[0], `different sequences of 1 name given more than once: "AAA1"`)

	d, text := read(t, load.Manifest{Associations: files(t, pairsCSV), Sequences: twice})
	assert.Equal(t, [][]string{{"CCCC", "TTTT"}, nil, nil}, d.Sequences)
	assert.Contains(t, text, "2 of 3 lncRNAs have no sequence")
}

func TestFASTATitlesOfDatabasesFindTheirGene(t *testing.T) {
	for _, title := range []string{
		"T1.1|G1.1|-|BBB2-201|BBB2|4|", "T1.1 ncrna gene:G1.1 gene_symbol:BBB2 description:x", "NR_1.1 Homo sapiens a gene (BBB2), long",
		"ID|1|NR_1 BBB2 Homo sapiens",
	} {
		d, _ := read(t, load.Manifest{Associations: files(t, pairsCSV), Sequences: file(t, ">"+title+"\nACGT\n")})
		assert.Equal(t, [][]string{nil, {"ACGT"}, nil}, d.Sequences, title)
	}
	m := load.Manifest{Associations: files(t, pairsCSV), Sequences: file(t, ">BBB2-AS1 BBB2 antisense\nACGT\n")}
	assert.Contains(t, refusal(t, m), "none of its names")
}
