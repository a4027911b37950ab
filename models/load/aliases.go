package load

import (
	"fmt"
	"maps"
	"slices"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load/internal/table"
	"github.com/lncast/lncast/models/load/internal/vocabulary"
)

// aliases is what all the files of other names say.
type aliases struct {
	genes *vocabulary.Thesaurus
	// root leads from each folded name of the maps to the one that stands for its group.
	root  map[string]string
	files []aliasFile
}

type aliasFile struct {
	name  string
	knows func(name string) bool
}

func (r *reader) readAliases(files Files) (*aliases, error) {
	a, meanings := &aliases{}, map[string][]string{}
	for i := range files {
		t, err := r.table(&files[i])
		if err != nil {
			return nil, err
		}
		if files[i].Columns == nil && vocabulary.IsGeneTable(t) {
			err = r.readGenes(t, a)
		} else {
			err = r.readNameMap(t, &files[i], a, meanings)
		}
		if err != nil {
			return nil, err
		}
	}
	next, unclear := map[string]string{}, []string(nil)
	for alias, names := range meanings {
		if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) == 1 {
			next[alias] = names[0]
		} else {
			unclear = append(unclear, alias)
		}
	}
	if slices.Sort(unclear); unclear != nil {
		r.add(important, Unmatched, unclear, "aliases with several meanings stay as they are")
	}
	a.root = findRoots(next)
	return a, nil
}

func (r *reader) readGenes(t *table.Table, a *aliases) error {
	if a.genes == nil {
		a.genes = &vocabulary.Thesaurus{}
	}
	r.add(detail, Read, nil, "%s: %s; HGNC's table of genes", t.Name, t.Format)
	a.files = append(a.files, aliasFile{t.Name, func(name string) bool {
		_, found := a.genes.Find(name)
		return found
	}})
	return a.genes.AddGenes(r.ctx, t)
}

// readNameMap adds to the meanings of each alias.
func (r *reader) readNameMap(t *table.Table, f *File, a *aliases, meanings map[string][]string) error {
	l, err := newList(t, func(row table.Row) bool {
		return row.Filled() > 1 && slices.ContainsFunc(row.Cells, func(cell string) bool {
			return aliasHeader.MatchString(dataset.Skeleton(cell)) || dataset.Skeleton(cell) == "doid"
		})
	}, f.Columns)
	if err != nil {
		return err
	}
	from, to, sure, err := l.mapColumns(f.Columns)
	if err != nil {
		return err
	}
	var pairs [][2]string
	distinct := [2]map[string]bool{{}, {}}
	err = t.Each(r.ctx, l.body[0].Line, func(row table.Row) error {
		if len(row.Cells) > l.width {
			return l.errTooWide(row)
		}
		for _, column := range from {
			if !isMissing(row.Cell(column)) && !isMissing(row.Cell(to)) {
				pair := [2]string{dataset.Fold(row.Cell(column)), dataset.Fold(row.Cell(to))}
				pairs, distinct[0][pair[0]], distinct[1][pair[1]] = append(pairs, pair), true, true
			}
		}
		if len(pairs) > 4*dataset.MaxNodes {
			return fmt.Errorf("%s: has more aliases than the limit of %d", t.Name, 4*dataset.MaxNodes)
		}
		return nil
	})
	// A name has many aliases and an alias has one name, which tells the columns apart.
	alias := 0
	if !sure && len(distinct[0]) < len(distinct[1]) {
		alias, to = 1, from[0]
	}
	for _, pair := range pairs {
		if pair[0] != pair[1] {
			meanings[pair[alias]] = append(meanings[pair[alias]], pair[1-alias])
		}
	}
	r.add(detail, Read, nil, "%s: %s; %s for the names in %s", t.Name, t.Format, count(len(pairs), "other name"), l.describe(to))
	a.files = append(a.files, aliasFile{t.Name, func(name string) bool {
		return distinct[0][dataset.Fold(name)] || distinct[1][dataset.Fold(name)]
	}})
	return err
}

// mapColumns finds the columns of aliases and the one of names. A wide table may map its names to DOIDs.
func (l *list) mapColumns(given []Column) (from []int, to int, sure bool, err error) {
	if given != nil {
		columns, err := l.findTwo(given)
		return columns[:1], columns[1], true, err
	}
	if filled := l.columns(l.hasValues); len(filled) == 2 {
		headed := l.headed(aliasHeader)
		if first(headed) == filled[1] {
			slices.Reverse(filled)
		}
		return filled[:1], filled[1], len(headed) == 1, nil
	}
	if from, to = l.headed(aliasHeader), l.find("DOID"); to != none {
		from = append(from, l.headed(header(`.*(name|type)`))...)
	} else if names := l.headed(targetHeader); len(names) == 1 {
		to = names[0]
	}
	if to == none || from == nil {
		err = fmt.Errorf("%s: is neither HGNC's table nor a map of two columns; choose alias and name with a manifest's \"columns\": %s",
			l.Name, l.describeAll())
	}
	return from, to, true, err
}

// findRoots follows each name through next to the end, or to a circle's least name.
func findRoots(next map[string]string) map[string]string {
	root := map[string]string{}
	for name := range next {
		var path []string
		step := map[string]int{}
		for root[name] == "" {
			if at, again := step[name]; again {
				root[name] = slices.Min(path[at:])
			} else if next[name] == "" {
				root[name] = name
			} else {
				step[name], path, name = len(path), append(path, name), next[name]
			}
		}
		for _, passed := range path {
			root[passed] = root[name]
		}
	}
	return root
}

// checkUsed refuses a file that knows none of the data's names.
func (a *aliases) checkUsed(all ...*nodes) error {
	for _, file := range a.files {
		if !slices.ContainsFunc(all, func(n *nodes) bool { return slices.ContainsFunc(slices.Collect(maps.Keys(n.bySpelling)), file.knows) }) {
			return fmt.Errorf("%s: none of its names is in the data", file.name)
		}
	}
	return nil
}
