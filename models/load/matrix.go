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
	// The values lie in the columns from left to before right, and the row names, if any, in labels.
	left, right, labels int
	// remarks is the number of columns of text after the values.
	remarks int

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

// isText excludes "NA", which is a faulty value.
func isText(cell string) bool { return !isNumber(cell) && !isMissing(cell) }

// isValueRow reports whether most cells past the first are values, and not the numbers of columns.
func isValueRow(cells []string) bool {
	if len(cells) < 2 {
		return false
	}
	balance, counting := 0, len(cells) > 2
	start, _ := strconv.Atoi(cells[1])
	for i, cell := range cells[1:] {
		counting = counting && cell == strconv.Itoa(start+i)
		if isValue(cell) {
			balance += 2
		} else if cell != "" {
			balance--
		}
	}
	return balance > 0 && (!counting || cells[0] != "" && start+len(cells) <= 3)
}

// findMatrix returns the layout of t as a matrix, or nil if no row holds values.
func findMatrix(t *table.Table) *matrix {
	m := &matrix{Table: t, left: table.MaxColumns, labels: none}
	for _, row := range t.Head {
		if row.Filled() > 1 {
			m.left = min(m.left, slices.IndexFunc(row.Cells, func(cell string) bool { return cell != "" }))
		}
	}
	start := slices.IndexFunc(t.Head, func(row table.Row) bool { return isValueRow(within(row, m.left, len(row.Cells))) })
	if start < 0 {
		return nil
	}
	m.above, m.body = t.Head[:start], t.Head[start:]
	m.right = commonWidth(m.body)
	// The header is the fullest row above the values that is not a title.
	for i, row := range t.Head[:start] {
		if row.Filled() > max(m.header.Filled(), 1) && 2*len(row.Cells) > m.right && !strings.HasPrefix(row.Cells[0], "# ") {
			m.header, m.above, m.body = row, t.Head[:i], t.Head[i+1:]
		}
	}

	rows := list{body: m.body}
	if rows.mostly(m.left, func(cell string) bool { return !isValue(cell) }) || m.header.Cells != nil && m.header.Cell(m.left) == "" {
		if m.header.Cells != nil && m.lacksCorner() {
			m.header.Cells = slices.Concat([]string{""}, m.header.Cells)
		}
		m.labels, m.left = m.left, m.left+1
	}
	if m.header.Cells != nil && !rows.mostly(m.right-1, isText) {
		m.right = len(m.header.Cells)
	}
	for m.right > m.left && rows.mostly(m.right-1, isText) {
		m.right, m.remarks = m.right-1, m.remarks+1
	}
	if m.labels == none && m.remarks > 0 {
		m.labels = m.right
	}
	m.size[1], m.names[1] = max(m.right-m.left, 0), within(m.header, m.left, m.right)
	return m
}

// within returns the cells that a row has from left to before right, or nil.
func within(row table.Row, left, right int) []string {
	if right = min(right, len(row.Cells)); left >= right {
		return nil
	}
	return row.Cells[left:right]
}

// lacksCorner reports whether the header has no cell above the row names, as R writes it.
func (m *matrix) lacksCorner() bool {
	corner := m.header.Cell(m.left)
	return len(m.header.Cells) == m.right-1 && corner != "" && corner != "0" &&
		(!isHeaderWord(corner) || diseaseName.MatchString(dataset.Fold(corner)))
}

// isList reports whether the table is rather a list of two kinds of names, with some numbers beside them.
func (m *matrix) isList(kinds [2]kind) bool {
	rows := list{header: m.header, body: m.body, width: m.right + m.remarks}
	balance := 0
	for column := m.left; column < m.right; column++ {
		switch {
		case rows.mostly(column, isText):
			return true
		case rows.mostly(column, func(cell string) bool { return !isValue(cell) }):
			balance--
		default:
			balance++
		}
	}
	named := rows.namedColumns(kinds)
	return m.size[1] < 2 || balance <= 0 || m.labels == m.right && m.remarks > 1 ||
		m.remarks > 0 && m.labels < m.left && (m.header.Cells == nil || slices.Max(append(slices.Concat(named[:]...), 0)) >= m.right)
}

// readMatrix hands visit the values that are not 0, and completes the size and the names. Visit returns what is
// wrong with a value, or "". In a sparse matrix that writes no 0 out, an empty cell stands for one.
func (r *reader) readMatrix(m *matrix, f *File, sparse bool, visit func(row, column int, value float64) string) error {
	for column := m.left; column < m.right && m.header.Cells != nil; column++ {
		if isMissing(m.header.Cell(column)) {
			if cell := m.header.Cell(column); cell != "" {
				return m.Errorf(m.header, "column %d has %q in place of a name", column+1, cell)
			}
			return m.Errorf(m.header, "column %d has no name", column+1)
		}
	}
	var firstGap error
	sparse = sparse && m.labels != none && m.header.Cells != nil // or an empty row or column would go unseen
	err := m.Each(r.ctx, m.body[0].Line, func(row table.Row) error {
		if strings.HasPrefix(row.Cells[0], "# ") {
			return nil
		}
		if m.labels != none {
			if isMissing(row.Cell(m.labels)) {
				return m.Errorf(row, "column %d has %q in place of the row's name", m.labels+1, row.Cell(m.labels))
			}
			m.names[0] = append(m.names[0], strings.Clone(row.Cell(m.labels)))
		}
		if len(row.Cells) > m.right+m.remarks {
			return m.errRagged(row)
		}
		if len(row.Cells) < m.right && firstGap == nil {
			firstGap = m.errRagged(row)
		}
		for column, cell := range within(row, m.left, m.right) {
			problem := ""
			switch value, ok := table.Number(cell); {
			case cell == "":
				if firstGap == nil {
					firstGap = m.Errorf(row, "column %d is empty, where a number is needed", m.left+column+1)
				}
			case !ok:
				problem = "is not a number"
			case value == 0:
				sparse = false
			default:
				problem = visit(m.size[0], column, value)
			}
			if problem != "" {
				return m.Errorf(row, "column %d: %.40q %s", m.left+column+1, cell, problem)
			}
		}
		if m.size[0]++; max(m.size[0], m.size[1]) > dataset.MaxNodes {
			return errTooManyNames(m.Name)
		}
		if sparse {
			return nil
		}
		return firstGap
	})
	if err != nil {
		return err
	}
	r.reportMatrix(m)
	for side, names := range []*File{f.RowNames, f.ColumnNames} {
		if names != nil && err == nil {
			m.names[side], err = r.readNames(names, m.size[side], fmt.Sprintf("%s of %s", []string{"rows", "columns"}[side], m.Name))
		}
	}
	return err
}

func (m *matrix) errRagged(row table.Row) error {
	return m.Errorf(row, "has %s where the matrix has %s",
		count(max(len(row.Cells)-m.left, 0), "value"), count(m.size[1]+m.remarks, "column"))
}

func (r *reader) reportMatrix(m *matrix) {
	sides := map[[2]bool]string{{true, true}: "both sides", {true, false}: "the rows", {false, true}: "the columns", {}: "neither side"}
	r.add(detail, Read, nil, "%s: %s; a matrix of %d x %d with names on %s",
		m.Name, m.Format, m.size[0], m.size[1], sides[[2]bool{m.names[0] != nil, m.names[1] != nil}])
	r.reportTitles(m.Table, m.above, m.header.Cells == nil)
	if from := max(m.right, m.labels+1); from < m.right+m.remarks {
		r.add(important, Dropped, nil, "%s: passed over the text from column %d on", m.Name, from+1)
	}
}
