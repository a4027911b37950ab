package load

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load/internal/table"
)

// none is the place of a column that a table lacks.
const none = -1

// list is a table that has one record in each row, under a header or not.
type list struct {
	*table.Table
	header table.Row   // without cells if there is none
	above  []table.Row // titles and comments
	body   []table.Row // the first records
	width  int
}

// headerRows is how far down a header is looked for.
const headerRows = 40

// newList finds where the records begin. The header is the first row that isClear, or else the first full row
// if it has a word of a header or one of the names that the user gave.
func newList(t *table.Table, isClear func(table.Row) bool, given []Column) (*list, error) {
	l := &list{Table: t}
	start := slices.IndexFunc(t.Head[:min(len(t.Head), headerRows)], isClear)
	hasHeader := start >= 0
	if !hasHeader {
		if start = firstFullRow(t.Head); start < 0 {
			return nil, t.Errorf(t.Head[0], "has one column, where two are needed; separate them by tabs, commas or semicolons")
		}
		hasHeader = looksLikeHeader(t.Head[start], t.Head[start+1:], given)
	}
	l.above, l.body = t.Head[:start], t.Head[start:]
	if hasHeader && start > 0 {
		if header, last := t.Head[start], t.Head[start-1]; last.Line+1 == header.Line && last.Filled() >= header.Filled() && !isTitle(last) {
			return nil, t.Errorf(header, "is a header, but the row above it is as full as a record; move the header to the top")
		}
	}
	if hasHeader {
		l.header, l.body = l.body[0], l.body[1:]
	}
	if len(l.body) == 0 {
		return nil, t.Errorf(l.header, "is a header with no rows below it")
	}
	l.width = commonWidth(l.body)
	if hasHeader {
		// R writes no header above the row numbers.
		if l.width == len(l.header.Cells)+1 && l.mostly(0, isNumber) && l.header.Cells[0] != "" {
			l.header.Cells = slices.Concat([]string{""}, l.header.Cells)
		}
		l.width = len(l.header.Cells)
	}
	return l, nil
}

// isTitle reports whether a row is a title, a comment, or a detail such as "Date:,2020".
func isTitle(row table.Row) bool {
	return row.Filled() < 2 || strings.HasPrefix(row.Cells[0], "#") || strings.HasSuffix(row.Cells[0], ":")
}

// firstFullRow passes over titles, and over a narrow block above a gap.
func firstFullRow(rows []table.Row) int {
	width := commonWidth(rows)
	start := 0
	for i := 0; i+1 < len(rows) && (isTitle(rows[i]) || len(rows[i].Cells) < width); i++ {
		if rows[i+1].Line > rows[i].Line+1 {
			start = i + 1
		}
	}
	for ; start < len(rows); start++ {
		if !isTitle(rows[start]) {
			return start
		}
	}
	return -1
}

func looksLikeHeader(row table.Row, below []table.Row, given []Column) bool {
	rest, telling, generic := list{body: below}, 0, 0
	for column, cell := range row.Cells {
		if cell != "" && slices.ContainsFunc(below, func(other table.Row) bool { return strings.EqualFold(other.Cell(column), cell) }) {
			return false // a header's words do not come back as values
		}
		isGiven := slices.ContainsFunc(given, func(c Column) bool { return !isNumber(string(c)) && sameWord(string(c), cell) })
		aboveNumbers := isText(cell) && parsePubMed(cell) == nil && rest.mostly(column, isNumber)
		mayBeName := otherHeader.MatchString(dataset.Skeleton(cell)) || slices.Contains([]string{"cancer", "tumor", "tumour"}, dataset.Fold(cell))
		if isGiven || aboveNumbers || !mayBeName && isHeaderWord(cell) {
			telling++
		} else if mayBeName {
			generic++
		}
	}
	return telling > 0 || generic == row.Filled()
}

func sameWord(a, b string) bool {
	return dataset.Fold(a) == dataset.Fold(b) || dataset.Skeleton(a) != "" && dataset.Skeleton(a) == dataset.Skeleton(b)
}

func isNumber(cell string) bool {
	_, ok := table.Number(cell)
	return ok
}

// commonWidth returns the number of cells that most rows have; of two such, the greater.
func commonWidth(rows []table.Row) (width int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := len(row.Cells)
		if counts[n]++; counts[n] > counts[width] || counts[n] == counts[width] && n > width {
			width = n
		}
	}
	return width
}

// mostly reports whether more than half of a column's first values pass a test.
func (l *list) mostly(column int, test func(string) bool) bool {
	balance := 0
	for _, row := range l.body {
		if cell := row.Cell(column); cell != "" && test(cell) {
			balance++
		} else if cell != "" {
			balance--
		}
	}
	return balance > 0
}

func (l *list) hasValues(column int) bool {
	return l.mostly(column, func(string) bool { return true })
}

// columns returns the columns that pass a test.
func (l *list) columns(test func(column int) bool) (found []int) {
	for column := range l.width {
		if test(column) {
			found = append(found, column)
		}
	}
	return found
}

// headed returns the columns whose header matches.
func (l *list) headed(pattern *regexp.Regexp) []int {
	return l.columns(func(column int) bool { return pattern.MatchString(dataset.Skeleton(l.header.Cell(column))) })
}

// newHeader is a row on trial as a header.
func newHeader(row table.Row) *list { return &list{header: row, width: len(row.Cells)} }

func first(columns []int) int {
	if len(columns) == 0 {
		return none
	}
	return columns[0]
}

// find returns the column of a name or number, or none.
func (l *list) find(c Column) int {
	if number, ok := wholeNumber(strings.TrimSpace(string(c))); ok && number <= l.width {
		return number - 1
	}
	if column := slices.Index(l.header.Cells, string(c)); column >= 0 {
		return column
	}
	return slices.IndexFunc(l.header.Cells, func(cell string) bool { return sameWord(cell, string(c)) })
}

// findTwo returns the two columns that the user gave.
func (l *list) findTwo(given []Column) (columns [2]int, err error) {
	if len(given) != 2 {
		return columns, fmt.Errorf("%s: wants two columns, not %q", l.Name, given)
	}
	for i, c := range given {
		if columns[i] = l.find(c); columns[i] == none {
			return columns, l.errNoColumn(c)
		}
	}
	if columns[0] == columns[1] {
		return columns, fmt.Errorf("%s: %s is given twice", l.Name, l.describe(columns[0]))
	}
	return columns, nil
}

func (l *list) errNoColumn(c Column) error {
	return fmt.Errorf("%s: has no column %q; %s", l.Name, c, l.describeAll())
}

func (l *list) errTooWide(row table.Row) error {
	return l.Errorf(row, "has %d cells where the table has %d; a name with a separator in it needs quotation marks", len(row.Cells), l.width)
}

func (l *list) describe(column int) string {
	if name := l.header.Cell(column); name != "" {
		return fmt.Sprintf("column %d (%.40q)", column+1, name)
	}
	return fmt.Sprintf("column %d", column+1)
}

func (l *list) describeAll() string {
	row, intro := l.header, "its columns are "
	if row.Cells == nil {
		row, intro = l.body[0], "it has no header, and its columns start with "
	}
	const most = 60
	var described []string
	for column, cell := range row.Cells[:min(len(row.Cells), most)] {
		described = append(described, fmt.Sprintf("%d %.40q", column+1, cell))
	}
	if len(row.Cells) > most {
		described = append(described, "...")
	}
	return intro + strings.Join(described, ", ")
}

// namedColumns returns, for each of two kinds, the columns that have its surest header. Where both kinds
// claim a column, as with "name", the other's choice must be elsewhere.
func (l *list) namedColumns(kinds [2]kind) (found [2][]int) {
	for rank := range len(nameHeaders[lncRNA]) {
		for side, k := range kinds {
			if found[side] == nil && rank < len(nameHeaders[k]) {
				taken := func(column int) bool { return slices.Contains(found[1-side], column) }
				if free := slices.DeleteFunc(l.headed(nameHeaders[k][rank]), taken); len(free) > 0 {
					found[side] = free
				}
			}
		}
	}
	return found
}
