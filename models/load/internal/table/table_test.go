package table

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

func parse(t *testing.T, content string) (*Table, error) {
	file, err := New(t.Context(), "f", strings.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	return file.Table(t.Context(), "")
}

func TestSeparators(t *testing.T) {
	for content, want := range map[string][]string{
		"a\tb, c\nd\te, f\n":         {"a", "b, c"},
		"1;0,5\n0,5;1\n":             {"1", "0,5"},
		"a,b;c\nd,e\n":               {"a", "b;c"},
		"a, \"b, c\"\nd, e f\n":      {"a", "b, c"},
		"  1   0 \n  0   1 \n":       {"1", "0"},
		"a    b c\nd e  f\ng    h\n": {"a", "b c"},
		"a   0 1\nbb  1 0\nc   1\n":  {"a", "0", "1"},
		"a b,c\nd e\nf g\nh i\n":     {"a", "b,c"},
	} {
		table, err := parse(t, content)
		require.NoError(t, err)
		assert.Equal(t, want, table.Head[0].Cells, content)
	}
}

func TestLimits(t *testing.T) {
	_, err := New(t.Context(), "f", nil, MaxBytes+1) // nothing is read
	assert.ErrorContains(t, err, "larger than the limit of 512 MiB")
	_, err = parse(t, "a\n"+strings.Repeat("b", MaxLineBytes+1))
	assert.ErrorContains(t, err, "line 2 is longer than the limit")
	_, err = parse(t, strings.Repeat("\n", MaxLines+1))
	assert.ErrorContains(t, err, "more lines than the limit")
	_, err = parse(t, "a,b\nc,d\n"+strings.Repeat("e,", MaxColumns+1))
	assert.ErrorContains(t, err, "line 3: has more columns than the limit")

	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	_, err = w.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", Method: zip.Deflate, UncompressedSize64: MaxBytes + 1})
	require.NoError(t, err)
	require.NoError(t, w.Close())
	_, err = parse(t, archive.String())
	assert.ErrorContains(t, err, "unpacks to more than the limit")
}

func TestAGzipBombIsRefusedWithoutBeingHeld(t *testing.T) {
	var member bytes.Buffer
	w := gzip.NewWriter(&member)
	_, err := w.Write(make([]byte, 1<<20))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	bomb := strings.Repeat(member.String(), 2*MaxBytes>>20)

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err = parse(t, bomb)
	runtime.ReadMemStats(&after)
	assert.ErrorContains(t, err, "unpacks to more than the limit")
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(16<<20))
}

func FuzzTable(f *testing.F) {
	book := excelize.NewFile()
	require.NoError(f, book.SetSheetRow("Sheet1", "B2", &[]any{"a", 1.5}))
	workbook, err := book.WriteToBuffer()
	require.NoError(f, err)
	for _, seed := range []string{"a,\"b\nc\"\r\n", "\xff\xfea\x00\t\x00b\x00", "1 0\n0 1", "a;0,5\n", workbook.String()} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		table, err := parse(t, content)
		if err != nil {
			return
		}
		line := 0
		_ = table.Each(t.Context(), 1, func(row Row) error {
			require.Greater(t, row.Line, line)
			require.NotEmpty(t, row.Cells[len(row.Cells)-1])
			line = row.Line
			return nil
		})
	})
}

func TestQuotedCellsComeBackWhole(t *testing.T) {
	rows := [][]string{{"a", "b", "c"}, {`say "x"`, "one\ntwo", "p;q,r\ts"}, {"d", "", "e f"}}
	for _, separator := range ",;\t" {
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma = separator
		require.NoError(t, w.WriteAll(rows))
		table, err := parse(t, text.String())
		require.NoError(t, err)
		assert.Equal(t, []Row{{1, rows[0]}, {2, rows[1]}, {4, rows[2]}}, table.Head)
	}
}
