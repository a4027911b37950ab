package main

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"
)

// outputFormat is the value of --format.
type outputFormat string

const (
	formatTable outputFormat = "table"
	formatTSV   outputFormat = "tsv"
	formatCSV   outputFormat = "csv"
	formatJSON  outputFormat = "json"
)

// register adds --format to cmd. The default is f's present value, or else a table.
func (f *outputFormat) register(cmd *cobra.Command) {
	if *f == "" {
		*f = formatTable
	}
	cmd.Flags().Var(f, "format", "output as table, tsv, csv or json")
}

func (f *outputFormat) String() string { return string(*f) }
func (f *outputFormat) Type() string   { return "FORMAT" }

func (f *outputFormat) Set(text string) error {
	chosen := outputFormat(strings.ToLower(text))
	if !slices.Contains([]outputFormat{formatTable, formatTSV, formatCSV, formatJSON}, chosen) {
		return errors.New("want table, tsv, csv or json")
	}
	*f = chosen
	return nil
}

// table is a result that can be written in any format.
type table struct {
	// name is the JSON field that holds the rows, each as an object keyed by the columns.
	name    string
	columns []string
	// rows yields cells of type string, int, float32, float64, bool or nil (empty). It may reuse its slice.
	rows iter.Seq[[]any]
	// about has further JSON fields. The other formats leave them out.
	about map[string]any
}

// write streams t to w, and stops at the first error. Only JSON has room for further tables.
func (f *outputFormat) write(w io.Writer, t table, further ...table) error {
	out := bufio.NewWriterSize(w, 1<<16)
	var err error
	switch *f {
	case formatTSV:
		err = t.writeSeparated(out, '\t')
	case formatCSV:
		err = t.writeSeparated(out, ',')
	case formatJSON:
		err = t.writeJSON(out, further)
	default:
		err = t.writeAligned(out)
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

func (t table) writeSeparated(w io.Writer, separator rune) error {
	out := csv.NewWriter(w)
	out.Comma = separator
	record := make([]string, len(t.columns))
	for i, column := range t.columns {
		record[i] = spreadsheetCell(column)
	}
	if err := out.Write(record); err != nil {
		return err
	}
	for row := range t.rows {
		for i, cell := range row {
			record[i] = spreadsheetCell(cell)
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// formulaStart also looks after a semicolon or comma, where a spreadsheet set to another separator starts a cell.
var formulaStart = regexp.MustCompile(`(^|[;,])([\s\p{Z}"]*[=+\-@＝＋－＠])`)

// spreadsheetCell gives numbers in full, and puts an apostrophe before text that would run as a formula.
func spreadsheetCell(cell any) string {
	switch cell := cell.(type) {
	case nil:
		return ""
	case string:
		text := printable(cell)
		if first, _ := utf8.DecodeRuneInString(text); unicode.IsLetter(first) && !strings.ContainsAny(text, ";,") {
			return text
		}
		return formulaStart.ReplaceAllString(text, "$1'$2")
	case int:
		return strconv.Itoa(cell)
	case float32:
		return strconv.FormatFloat(float64(cell), 'g', -1, 32)
	}
	return fmt.Sprint(cell)
}

// measuredRows is how many rows decide the widths of a table's columns. The rest need not be held in memory.
const measuredRows = 2000

func (t table) writeAligned(w io.Writer) error {
	widths, numeric := make([]int, len(t.columns)), make([]bool, len(t.columns))
	var pending [][]string
	add := func(row []any) {
		texts := make([]string, len(row))
		for i, cell := range row {
			var isNumber bool
			texts[i], isNumber = terminalCell(cell)
			widths[i], numeric[i] = max(widths[i], utf8.RuneCountInString(texts[i])), numeric[i] || isNumber
		}
		pending = append(pending, texts)
	}
	flush := func() error {
		var lines []byte
		for _, texts := range pending {
			for i, text := range texts {
				padding := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(text))
				if numeric[i] {
					text, padding = padding, text
				}
				lines = append(append(append(lines, text...), padding...), "  "...)
			}
			lines = append(bytes.TrimRight(lines, " "), '\n')
		}
		pending = pending[:0]
		_, err := w.Write(lines)
		return err
	}

	header := make([]any, len(t.columns))
	for i, column := range t.columns {
		header[i] = column
	}
	add(header)
	for row := range t.rows {
		if add(row); len(pending) > measuredRows {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	return flush()
}

// numeral is a cell of an aligned table that is already written out, and stands to the right as numbers do.
type numeral string

func terminalCell(cell any) (text string, isNumber bool) {
	switch cell := cell.(type) {
	case nil:
		return "", false
	case int:
		return strconv.Itoa(cell), true
	case numeral:
		return string(cell), true
	case float32:
		return terminalCell(float64(cell))
	case float64:
		if cell != 0 && -0.001 < cell && cell < 0.001 {
			return strconv.FormatFloat(cell, 'e', 1, 64), true
		}
		return strconv.FormatFloat(cell, 'f', 4, 64), true
	}
	return printable(fmt.Sprint(cell)), false
}

// writeJSON writes one object, in which each of the further tables has a field too.
func (t table) writeJSON(w io.Writer, further []table) error {
	var out jsonBuffer
	out.WriteString("{\n")
	for _, key := range slices.Sorted(maps.Keys(t.about)) {
		out.add("  ", key)
		out.add(": ", t.about[key])
		out.WriteString(",\n")
	}
	before := "  "
	for _, t := range append([]table{t}, further...) {
		out.add(before, t.name)
		out.WriteString(": [")
		opening := "\n    {"
		for row := range t.rows {
			for i, cell := range row {
				out.add(opening, t.columns[i])
				out.add(": ", cell)
				opening = ", "
			}
			out.WriteString("}")
			opening = ",\n    {"
			if err := out.flush(w); err != nil {
				return err
			}
		}
		out.WriteString("\n  ]")
		before = ",\n  "
	}
	out.WriteString("\n}\n")
	return out.flush(w)
}

// writeJSON writes any value as one indented document.
func writeJSON(w io.Writer, value any) error {
	encoded, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s\n", escapeJSONControls(encoded))
	return err
}

// jsonBuffer gathers pieces of JSON and remembers the first error.
type jsonBuffer struct {
	bytes.Buffer
	err error
}

func (b *jsonBuffer) add(prefix string, value any) {
	encoded, err := json.Marshal(value)
	if b.err == nil {
		b.err = err
	}
	b.WriteString(prefix)
	b.Write(escapeJSONControls(encoded))
}

func (b *jsonBuffer) flush(w io.Writer) error {
	if b.err == nil {
		_, b.err = b.WriteTo(w)
	}
	return b.err
}

// escapeJSONControls escapes the control codes that JSON allows to stand in a string.
func escapeJSONControls(encoded []byte) []byte {
	unescaped := func(r rune) bool { return r > ' ' && isControl(r) }
	if !bytes.ContainsFunc(encoded, unescaped) {
		return encoded
	}
	var escaped []byte
	for _, r := range string(encoded) {
		if unescaped(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return escaped
}

// printable spells out, as Go would, every character that could steer a terminal or break a line.
func printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, isControl) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if isControl(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func isControl(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// counted returns "1 pair" or "2 pairs".
func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
