package load

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lncast/lncast/models/load/internal/table"
)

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
	l, column := list{Table: t, header: t.Head[0], body: t.Head, width: commonWidth(t.Head)}, 0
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
