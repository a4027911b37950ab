package table

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

func (t *Table) useWorkbook(ctx context.Context, content []byte, wanted string) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // excelize trusts some of the indices in a file
			err = fmt.Errorf("the workbook is damaged: %v", cause)
		}
	}()
	book, err := openWorkbook(content)
	if err != nil {
		return err
	}
	defer func() { _ = book.Close() }()

	sheet, err := t.chooseSheet(ctx, book, wanted)
	if err != nil {
		return err
	}
	rows, err := readSheet(ctx, book, sheet, excelize.TotalRows)
	t.unit, t.Format = "row", fmt.Sprintf("workbook, sheet %q", sheet)
	t.scan = func(visit func(Row) error) error {
		for _, row := range rows {
			if err := visit(row); err != nil {
				return err
			}
		}
		return nil
	}
	return err
}

func openWorkbook(content []byte) (*excelize.File, error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, fmt.Errorf("the workbook is damaged or cut off: %w", err)
	}
	room := uint64(MaxBytes)
	for _, member := range archive.File {
		if member.UncompressedSize64 > room {
			return nil, errUnpackedSize()
		}
		room -= member.UncompressedSize64
	}
	if !slices.ContainsFunc(archive.File, func(f *zip.File) bool { return strings.HasSuffix(f.Name, "workbook.xml") }) {
		return nil, errors.New("is a zip archive but not an .xlsx workbook; unpack it, or save it as .xlsx or CSV")
	}
	// Raw values are quicker, and keep the digits that a cell's format hides.
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{RawCellValue: true})
	if err != nil {
		return nil, fmt.Errorf("the workbook is damaged: %w", err)
	}
	return book, nil
}

// chooseSheet passes over hidden and empty sheets, and over a cover sheet of one column.
func (t *Table) chooseSheet(ctx context.Context, book *excelize.File, wanted string) (string, error) {
	sheets := book.GetSheetList()
	if wanted != "" {
		if !slices.ContainsFunc(sheets, func(sheet string) bool { return strings.EqualFold(sheet, wanted) }) {
			return "", fmt.Errorf("has no sheet %q, only %q", wanted, sheets)
		}
		return wanted, nil
	}
	var filled, tables []string
	for _, sheet := range sheets {
		if visible, _ := book.GetSheetVisible(sheet); !visible {
			continue
		}
		rows, err := readSheet(ctx, book, sheet, fewRows)
		if err != nil {
			return "", err
		}
		if len(rows) > 0 {
			filled = append(filled, sheet)
		}
		if slices.ContainsFunc(rows, func(row Row) bool { return row.Filled() > 1 }) {
			tables = append(tables, sheet)
		}
	}
	if filled == nil {
		return "", errors.New("is empty")
	}
	chosen := slices.Concat(tables, filled)[0]
	t.OtherSheets = slices.DeleteFunc(filled, func(sheet string) bool { return sheet == chosen })
	return chosen, nil
}

func readSheet(ctx context.Context, book *excelize.File, sheet string, most int) ([]Row, error) {
	stream, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer func() { _ = stream.Close() }()
	var rows []Row
	for line, total := 1, 0; len(rows) < most && stream.Next(); line++ {
		cells, err := stream.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, fmt.Errorf("row %d: %w", line, err)
		}
		if total += len(cells) + 1; total > MaxWorkbookCells {
			return nil, fmt.Errorf("sheet %q has more cells than the limit of %d; save it as CSV", sheet, MaxWorkbookCells)
		}
		if row := newRow(line, cells); len(row.Cells) > 0 {
			rows = append(rows, row)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return rows, stream.Error()
}
