package main

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/lncast/lncast/models/study"
)

//go:embed study.html
var studyPage string

// studyReport is the page of an evaluation, a sweep or a reproduction.
type studyReport struct {
	study.Document
	Spec   study.Spec
	Origin origin
}

func (r studyReport) write(w io.Writer) error {
	return writePage(w, studyPage, r, template.FuncMap{"table": newPageTable, "draw": drawChart, "colour": lineColour, "printable": printable})
}

// pageTable is a section's cells as text, with the columns that hold numbers.
type pageTable struct {
	Numeric []bool
	Rows    [][]string
}

func newPageTable(section study.Section) pageTable {
	t := pageTable{Numeric: make([]bool, len(section.Columns))}
	for row := range withMargins(section).rows {
		texts := make([]string, len(row))
		for i, cell := range row {
			var isNumber bool
			texts[i], isNumber = terminalCell(cell)
			t.Numeric[i] = t.Numeric[i] || isNumber
		}
		t.Rows = append(t.Rows, texts)
	}
	return t
}
