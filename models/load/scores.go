package load

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load/internal/table"
	"github.com/lncast/lncast/tensor"
)

// ReadScores reads another method's matrix of scores, and returns it as lncRNAs x diseases of data, with NaN where
// it has none. The matrix has names on both sides, in any order and either way round; other names are passed over.
// Only for data whose nodes are numbered may it have no names, and then its size must be bare: that of the
// association matrix, of which data may be a subset.
func ReadScores(ctx context.Context, path string, data *dataset.Dataset, bare [2]int) (*tensor.Dense, error) {
	t, err := newReader(ctx, nil).table(&File{Path: path})
	if err != nil {
		return nil, err
	}
	lookups := newLookups(data)
	m, err := findScoreMatrix(t, lookups, isNumber(data.LncRNAs[0]) && isNumber(data.Diseases[0]))
	if err != nil {
		return nil, err
	}
	scores := tensor.Full(len(data.LncRNAs), len(data.Diseases), float32(math.NaN()))
	seen, rows := map[int]bool{}, 0
	err = t.Each(ctx, m.firstLine, func(row table.Row) error {
		if len(row.Cells) > len(m.columns) {
			return t.Errorf(row, "has %d columns where the matrix has %d", len(row.Cells), len(m.columns))
		}
		rows++
		name := row.Cell(m.labels)
		if m.labels == none {
			name = strconv.Itoa(rows)
		}
		node := lookups[m.rowSide].find(name)
		if node == none {
			return nil
		} else if seen[node] {
			return t.Errorf(row, "is a second row for %.100q", name)
		}
		seen[node] = true
		for column, cell := range row.Cells {
			value, ok := table.Number(dataset.Tidy(cell)) // which mends a typographic minus
			switch pair := [2]int{node, m.columns[column]}; {
			case pair[1] == none || isMissing(cell):
			case !ok || math.Abs(value) > math.MaxFloat32:
				return t.Errorf(row, "column %d: %.40q is not a finite number", column+1, cell)
			default:
				scores.Set(pair[m.rowSide], pair[1-m.rowSide], float32(value))
			}
		}
		return nil
	})
	if size := [2]int{rows, len(m.columns)}; err == nil && m.labels == none && size != bare {
		err = fmt.Errorf("%s: is %d x %d with no names, but the association matrix is %d x %d", t.Name, size[0], size[1], bare[0], bare[1])
	} else if err == nil && len(seen) == 0 {
		err = fmt.Errorf("%s: no row starts with the name of %s of the data", t.Name, [2]string{"an lncRNA", "a disease"}[m.rowSide])
	}
	return scores, err
}

// scoreMatrix is a layout that is told by the names, since scores may be any numbers.
type scoreMatrix struct {
	firstLine int
	// rowSide is 0 if the rows are lncRNAs, and labels is the column of their names.
	rowSide, labels int
	// columns has each column's node.
	columns []int
}

// labelColumn returns the first column of text, or else the first that holds anything.
func labelColumn(rows []table.Row) int {
	body := list{body: rows, width: commonWidth(rows)}
	if text := body.columns(func(column int) bool { return body.mostly(column, isText) }); text != nil {
		return text[0]
	}
	return slices.IndexFunc(rows[0].Cells, func(cell string) bool { return cell != "" })
}

func findScoreMatrix(t *table.Table, lookups [2]lookup, numbered bool) (scoreMatrix, error) {
	start := slices.IndexFunc(t.Head, func(row table.Row) bool { return !isTitle(row) })
	for i, row := range t.Head[:min(len(t.Head)-1, headerRows)] {
		below := t.Head[i+1:]
		labels := labelColumn(below)
		cells := row.Cells
		if commonWidth(below) == len(cells)+1 && row.Cell(labels) != "" { // R writes no cell above the row names
			cells = slices.Concat([]string{""}, cells)
		}
		best, most := scoreMatrix{}, 0
		for rowSide := range 2 {
			m, matched, twice := scoreMatrix{below[0].Line, rowSide, labels, make([]int, len(cells))}, map[int]bool{}, ""
			for column, cell := range cells {
				if m.columns[column] = lookups[1-rowSide].find(cell); column == labels {
					m.columns[column] = none
				} else if node := m.columns[column]; matched[node] {
					twice = cell
				} else if node != none {
					matched[node] = true
				}
			}
			// Numbered nodes match either way round, and so may scores that are whole numbers.
			if numbered && (i != start || rowSide == 1 || twice != "" || len(matched) < len(lookups[1].loose)) {
				continue
			}
			if twice != "" {
				return m, t.Errorf(row, "has a second column for %.100q", twice)
			}
			if len(matched) > most {
				best, most = m, len(matched)
			}
		}
		if most > 1 || most == 1 && row.Filled() == 2 && !isTitle(row) {
			return best, nil
		}
	}
	if !numbered || start < 0 || slices.ContainsFunc(t.Head[start].Cells, isText) {
		return scoreMatrix{}, t.Errorf(t.Head[0], "scores must be a matrix with the data's names above its columns and before its rows")
	}
	m := scoreMatrix{firstLine: t.Head[start].Line, labels: none}
	for column := range commonWidth(t.Head[start:]) {
		m.columns = append(m.columns, lookups[1].find(strconv.Itoa(column+1)))
	}
	return m, nil
}
