package table

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Table is the rows of a file that are not empty.
type Table struct {
	// Name is what messages call the file, and Format says how it was split into cells.
	Name, Format string
	// Separator is what splits a line of text, or 0 in a workbook.
	Separator rune
	// Head is the first rows, at least one, by which to tell the layout.
	Head []Row
	// OtherSheets names the sheets of a workbook that hold something too, and were not read.
	OtherSheets []string

	unit string // what the file calls a row
	scan func(visit func(Row) error) error
}

// Row has its cells without the white space around them, and no empty cell at the end.
type Row struct {
	// Line is the row's number in the file, from 1.
	Line  int
	Cells []string
}

// Cell returns the text in a column, or "" if the row has no such column.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Filled counts the cells that are not empty.
func (r Row) Filled() (count int) {
	for _, cell := range r.Cells {
		if cell != "" {
			count++
		}
	}
	return count
}

func newRow(line int, cells []string) Row {
	end := 0
	for i, cell := range cells {
		if cells[i] = strings.TrimSpace(cell); cells[i] != "" {
			end = i + 1
		}
	}
	return Row{line, cells[:end]}
}

// Head ends with headRows, or with headCells once it has a few rows.
const headRows, fewRows, headCells = 200, 10, 1 << 18

// Table splits the file into cells. Of a workbook it reads the named sheet, or else the first that holds a table.
func (f *File) Table(ctx context.Context, sheet string) (*Table, error) {
	t := &Table{Name: f.Name}
	if f.workbook == nil {
		t.useText(f.Text)
	} else if err := t.useWorkbook(ctx, f.workbook, sheet); err != nil {
		return nil, blame(f.Name, err)
	}
	enough, cells := errors.New("enough"), 0
	err := t.Each(ctx, 1, func(row Row) error {
		t.Head = append(t.Head, Row{row.Line, slices.Clone(row.Cells)})
		if cells += len(row.Cells); len(t.Head) == headRows || len(t.Head) >= fewRows && cells > headCells {
			return enough
		}
		return nil
	})
	if err != nil && !errors.Is(err, enough) {
		return nil, err
	}
	if t.Head == nil {
		return nil, fmt.Errorf("%s: is empty", f.Name)
	}
	return t, nil
}

// Each visits the rows from a line on, until visit fails. A row's slice of cells lasts only for its visit.
func (t *Table) Each(ctx context.Context, firstLine int, visit func(Row) error) error {
	return t.scan(func(row Row) error {
		if err := ctx.Err(); err != nil || row.Line < firstLine || len(row.Cells) == 0 {
			return err
		}
		if len(row.Cells) == 1 && strings.HasPrefix(row.Cells[0], "```") {
			return nil // the fence around text that was copied from Markdown
		}
		return visit(row)
	})
}

// Place names a row as the user's editor or spreadsheet would.
func (t *Table) Place(row Row) string { return fmt.Sprintf("%s %d", t.unit, row.Line) }

// Errorf returns an error that names the file and the row.
func (t *Table) Errorf(row Row, format string, args ...any) error {
	return fmt.Errorf("%s: %s: %s", t.Name, t.Place(row), fmt.Sprintf(format, args...))
}

// Number reads a finite number, with a decimal point or comma. TRUE is 1 and FALSE is 0.
func Number(cell string) (value float64, ok bool) {
	switch cell {
	case "0", "FALSE", "False", "false":
		return 0, true
	case "1", "TRUE", "True", "true":
		return 1, true
	case "":
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.Replace(norm.NFKC.String(cell), ",", ".", 1), 64)
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}
