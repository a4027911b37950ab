package load_test

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load"
	"github.com/lncast/lncast/tensor"
)

// The same four pairs, as a list and as a matrix. All the names of lncRNAs in these tests are invented.
const (
	pairsCSV  = "lncRNA,disease\nAAA1,gastric cancer\nAAA1,\"Leukemia, acute\"\nBBB2,gastric cancer\nCCC3,Sjögren syndrome\n"
	matrixCSV = ",gastric cancer,\"Leukemia, acute\",Sjögren syndrome\nAAA1,1,1,0\nBBB2,1,0,0\nCCC3,0,0,1\n"
)

var fourPairs = []string{"AAA1|gastric cancer", "AAA1|Leukemia, acute", "BBB2|gastric cancer", "CCC3|Sjögren syndrome"}

// file puts content under a name that says nothing of its format.
func file(t testing.TB, content string) *load.File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return &load.File{Path: path}
}

func files(t testing.TB, contents ...string) (list load.Files) {
	for _, content := range contents {
		list = append(list, *file(t, content))
	}
	return list
}

// read returns the dataset and its notes as one text.
func read(t testing.TB, m load.Manifest) (*dataset.Dataset, string) {
	t.Helper()
	d, report, err := m.Load(t.Context())
	require.NoError(t, err)
	return d, strings.Join(report.Notes(), "\n")
}

// refusal returns the message of a load that must fail.
func refusal(t testing.TB, m load.Manifest) string {
	t.Helper()
	_, _, err := m.Load(t.Context())
	require.Error(t, err)
	require.NotContains(t, err.Error(), "\n")
	return err.Error()
}

func spell(m *tensor.CSR, rows, columns []string) (links []string) {
	for e := range m.Entries() {
		links = append(links, rows[e.Row]+"|"+columns[e.Col])
	}
	return links
}

func pairs(d *dataset.Dataset) []string { return spell(d.Associations, d.LncRNAs, d.Diseases) }

func where(t testing.TB, texts ...string) []load.Filter {
	filters := make([]load.Filter, len(texts))
	for i, text := range texts {
		require.NoError(t, filters[i].UnmarshalText([]byte(text)))
	}
	return filters
}

func gzipped(t testing.TB, content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(content))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return packed.String()
}

// workbook has a sheet for each text, whose cells are separated by "|".
func workbook(t testing.TB, sheets ...string) string {
	book := excelize.NewFile()
	for i, text := range sheets {
		name := "Sheet" + string(rune('1'+i))
		_, err := book.NewSheet(name)
		require.NoError(t, err)
		for row, line := range strings.Split(text, "\n") {
			corner, _ := excelize.CoordinatesToCellName(1, row+1)
			require.NoError(t, book.SetSheetRow(name, corner, new(strings.Split(line, "|"))))
		}
	}
	content, err := book.WriteToBuffer()
	require.NoError(t, err)
	return content.String()
}
