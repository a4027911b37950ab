package main

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func render(t *testing.T, format outputFormat, rows ...[]any) string {
	var out strings.Builder
	require.NoError(t, format.write(&out, table{name: "rows", columns: []string{"name", "score"}, rows: slices.Values(rows), about: map[string]any{"seed": 1}}))
	return out.String()
}

func TestFormats(t *testing.T) {
	rows := [][]any{{"Sjögren, type 1", float32(-0.1)}, {"b", nil}, {"c", 12}, {"d", 0.00002}}
	assert.Equal(t, "name               score\nSjögren, type 1  -0.1000\nb\nc                     12\nd                2.0e-05\n", render(t, formatTable, rows...))
	assert.Equal(t, "name,score\n\"Sjögren, type 1\",-0.1\nb,\nc,12\nd,2e-05\n", render(t, formatCSV, rows...))
	assert.Equal(t, "name\tscore\nSjögren, type 1\t-0.1\nb\t\nc\t12\nd\t2e-05\n", render(t, formatTSV, rows...))
	assert.JSONEq(t, `{"seed": 1, "rows": [{"name": "Sjögren, type 1", "score": -0.1}, {"name": "b", "score": null}]}`, render(t, formatJSON, rows[:2]...))
	assert.JSONEq(t, `{"seed": 1, "rows": []}`, render(t, formatJSON))
}

func TestALongTableLosesNoRow(t *testing.T) {
	lines := strings.Split(render(t, formatTable, slices.Repeat([][]any{{"a", 1}}, 2*measuredRows+5)...), "\n")
	assert.Equal(t, slices.Repeat([]string{"a         1"}, 2*measuredRows+5), lines[1:len(lines)-1])
}

func TestCellsCannotRunAsFormulas(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "  =1": "'  =1", `"=1"`: `'"=1"`, "＝1": "'＝1",
		"\t=1": `\t=1`, "a;=1": "a;'=1", "a,@b": "a,'@b", "HOXA-AS2": "HOXA-AS2", "7SK": "7SK", "a, b": "a, b", "": "",
	} {
		assert.Equal(t, want, spreadsheetCell(cell))
	}
}

func TestNamesCannotSteerATerminal(t *testing.T) {
	const name = "a\x1b[2J\x7f\u009b\u202e\r\n\x00β"
	assert.Equal(t, `a\x1b[2J\x7f\u009b\u202e\r\n\x00β`, printable(name))
	assert.Equal(t, "a\uFFFD", printable("a\x9b"))
	var whole strings.Builder
	require.NoError(t, writeJSON(&whole, name))
	outputs := []string{whole.String()}
	for _, format := range []outputFormat{formatTable, formatTSV, formatCSV, formatJSON} {
		outputs = append(outputs, render(t, format, []any{name, 1}))
	}
	for _, output := range outputs {
		assert.False(t, strings.ContainsAny(output, "\x1b\x7f\u009b\u202e\r\x00"), "%q", output)
	}
	var decoded struct{ Rows []struct{ Name string } }
	require.NoError(t, json.Unmarshal([]byte(outputs[len(outputs)-1]), &decoded))
	assert.Equal(t, name, decoded.Rows[0].Name, "JSON keeps the name as it is")
}

func TestJSONRefusesNaN(t *testing.T) {
	format := formatJSON
	assert.Error(t, format.write(new(strings.Builder), table{columns: []string{"x"}, rows: slices.Values([][]any{{math.NaN()}})}))
}
