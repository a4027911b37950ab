package load

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load/internal/table"
)

// matrix is a table of values from 0 to 1, with names on both sides, on one, or on none.
type matrix struct {
	*table.Table
	header      table.Row // without cells if there is none
	above, body []table.Row
	labelled    bool // the first column holds names

	// size and names are those of the rows and the columns. Names are nil where there are none.
	size  [2]int
	names [2][]string
}

// inRange allows for the rounding in a computed similarity.
func inRange(value float64) bool { return value >= -1e-6 && value <= 1+1e-6 }

func isValue(cell string) bool {
	value, ok := table.Number(cell)
	return ok && inRange(value)
}

// isValueRow reports whether most of a row past its first cell is values, and not the numbers of columns.
func isValueRow(row table.Row) bool {
	balance, counting := 0, len(row.Cells) > 2
	start, _ := strconv.Atoi(row.Cell(1))
	for i, cell := range row.Cells[1:] {
		counting = counting && cell == strconv.Itoa(start+i)
		if isValue(cell) {
			balance++
		} else if cell != "" {
			balance--
		}
	}
	return balance > 0 && (!counting || row.Cells[0] != "" && start+len(row.Cells) <= 3)
}

// findMatrix returns the layout of t as a matrix, or nil if no row holds values.
func findMatrix(t *table.Table) *matrix {
	start := slices.IndexFunc(t.Head, isValueRow)
	if start < 0 {
		return nil
	}
	m := &matrix{Table: t, above: t.Head[:start], body: t.Head[start:]}
	width := commonWidth(m.body)
	// The header is the fullest row above the values that is not a title.
	for i, row := range t.Head[:start] {
		if row.Filled() > max(m.header.Filled(), 1) && 2*len(row.Cells) > width && !strings.HasPrefix(row.Cells[0], "# ") {
			m.header, m.above, m.body = row, t.Head[:i], t.Head[i+1:]
		}
	}
	rows := list{body: m.body}
	m.labelled = rows.mostly(0, func(cell string) bool { return !isValue(cell) }) ||
		m.header.Cells != nil && m.header.Cells[0] == "" && len(m.header.Cells) >= width
	m.size[1] = width
	if m.labelled {
		m.size[1]--
	}
	if m.names[1] = m.header.Cells; m.labelled && m.header.Cells != nil && m.hasCorner(width) {
		m.names[1] = m.header.Cells[1:]
	}
	if m.names[1] != nil {
		m.size[1] = len(m.names[1])
	}
	return m
}

// hasCorner reports whether the header has a cell above the row names, which R leaves out.
func (m *matrix) hasCorner(width int) bool {
	corner := m.header.Cells[0]
	return len(m.header.Cells) != width-1 || corner == "" || corner == "0" || isHeaderWord(corner) && !diseaseName.MatchString(dataset.Fold(corner))
}

// isList reports whether a column past the first holds names, or if there is just one beside the row names.
func (m *matrix) isList() bool {
	rows := list{body: m.body, width: m.size[1] + 1}
	hasNames := func(column int) bool {
		return column > 0 && rows.mostly(column, func(cell string) bool { return !isValue(cell) })
	}
	return m.size[1] < 2 || rows.columns(hasNames) != nil
}

// readMatrix hands visit the values that are not 0, and completes the size and the names.
// Visit returns what is wrong with a value, or "".
func (r *reader) readMatrix(m *matrix, f *File, visit func(row, column int, value float64) string) error {
	if i := slices.Index(m.names[1], ""); i >= 0 {
		return m.Errorf(m.header, "column %d has no name", i+1+len(m.header.Cells)-m.size[1])
	}
	// Empty cells mean 0 only where no 0 is written out. Without row names, a row of them would go unseen.
	var firstBlank error
	hasZeros := !m.labelled
	err := m.Each(r.ctx, m.body[0].Line, func(row table.Row) error {
		cells := row.Cells
		if m.labelled {
			if isMissing(cells[0]) {
				return m.Errorf(row, "has %q in place of a name", cells[0])
			}
			m.names[0], cells = append(m.names[0], strings.Clone(cells[0])), cells[1:]
		}
		skipped := len(row.Cells) - len(cells)
		if len(cells) != m.size[1] {
			ragged := m.Errorf(row, "has %s where the matrix has %s", count(len(cells), "value"), count(m.size[1], "column"))
			if len(cells) > m.size[1] {
				return ragged
			} else if firstBlank == nil {
				firstBlank = ragged
			}
		}
		for column, cell := range cells {
			problem := ""
			switch value, ok := table.Number(cell); {
			case cell == "":
				if firstBlank == nil {
					firstBlank = m.Errorf(row, "column %d is empty, where a number is needed", column+skipped+1)
				}
			case !ok:
				problem = "is not a number"
			case value == 0:
				hasZeros = true
			default:
				problem = visit(m.size[0], column, value)
			}
			if problem != "" {
				return m.Errorf(row, "column %d: %.40q %s", column+skipped+1, cell, problem)
			}
		}
		if m.size[0]++; max(m.size[0], m.size[1]) > dataset.MaxNodes {
			return errTooManyNames(m.Name)
		}
		if hasZeros {
			return firstBlank
		}
		return nil
	})
	if err != nil {
		return err
	}
	labels := map[[2]bool]string{{true, true}: "both sides", {true, false}: "the rows", {false, true}: "the columns", {}: "neither side"}
	r.add(detail, Read, nil, "%s: %s; a matrix of %d x %d with names on %s",
		m.Name, m.Format, m.size[0], m.size[1], labels[[2]bool{m.labelled, m.names[1] != nil}])
	r.reportTitles(m.Table, m.above, m.header.Cells == nil)
	for side, names := range []*File{f.RowNames, f.ColumnNames} {
		if names != nil && err == nil {
			m.names[side], err = r.readNames(names, m.size[side], fmt.Sprintf("%s of %s", []string{"rows", "columns"}[side], m.Name))
		}
	}
	return err
}

// readNames reads a list of names for a number of things: one name in each row, or all in one.
func (r *reader) readNames(f *File, want int, things string) (names []string, err error) {
	file, err := r.open(f)
	if err != nil {
		return nil, err
	}
	if lines := strings.TrimSpace(file.Text); strings.Contains(lines, "\n") && !strings.Contains(lines, "\t") && f.Columns == nil {
		// A comma or a space in such a line belongs to the name.
		for line := range strings.Lines(lines) {
			if name := strings.Trim(strings.TrimRight(strings.TrimSpace(line), ",;"), `"`); name != "" {
				names = append(names, name)
			}
		}
	} else if names, err = r.readNameColumn(file, f); err != nil {
		return nil, err
	}
	if len(names) == want+1 && isHeaderWord(names[0]) {
		names = names[1:]
	}
	if len(names) != want {
		return nil, fmt.Errorf("%s: has %s for the %d %s", file.Name, count(len(names), "name"), want, things)
	}
	for i, name := range names {
		if !strings.HasPrefix(name, f.Prefix) {
			names[i] = f.Prefix + name
		}
	}
	r.add(detail, Read, nil, "%s: the names of the %d %s", file.Name, want, things)
	return names, nil
}

func (r *reader) readNameColumn(file *table.File, f *File) (names []string, err error) {
	t, err := file.Table(r.ctx, f.Sheet)
	if err != nil {
		return nil, err
	}
	if len(t.Head) == 1 {
		return slices.DeleteFunc(t.Head[0].Cells, func(cell string) bool { return cell == "" }), nil
	}
	l, column := list{Table: t, header: t.Head[0], width: commonWidth(t.Head)}, 0
	if len(f.Columns) == 1 {
		if column = l.find(f.Columns[0]); column == none {
			return nil, l.errNoColumn(f.Columns[0])
		}
	} else if l.width > 1 {
		return nil, fmt.Errorf("%s: choose the column of names with \"columns\"; %s", t.Name, l.describeAll())
	}
	err = t.Each(r.ctx, 1, func(row table.Row) error {
		if row.Cell(column) == "" {
			return t.Errorf(row, "has no name in column %d", column+1)
		}
		if len(f.Columns) != 1 || row.Line != l.header.Line || isNumber(string(f.Columns[0])) {
			names = append(names, row.Cell(column))
		}
		return nil
	})
	return names, err
}
