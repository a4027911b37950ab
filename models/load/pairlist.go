package load

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load/internal/table"
)

// pairList is a list whose rows link two names: two bare columns, or a database's export.
type pairList struct {
	*list
	kinds                        [2]kind
	names                        [2]int
	species, pubMed, year, label int
	sieves                       []*sieve
	// sure says that the user or the header told which name is which.
	sure bool
	// mayBeRagged says that a cell too many cannot come from a name that was split.
	mayBeRagged bool
}

// readPairList reads t with the filters of f, and with those of shared whose column it has.
func (r *reader) readPairList(t *table.Table, f *File, kinds [2]kind, shared []Filter) (*links, error) {
	if f.Transpose || f.RowNames != nil || f.ColumnNames != nil {
		return nil, fmt.Errorf("%s: is a list of pairs, not a matrix, so it takes columns, not a transpose or name files", t.Name)
	}
	p, err := newPairList(t, f, kinds, shared)
	if err != nil {
		return nil, err
	}
	if err := r.addFilters(p, f.Where, shared); err != nil {
		return nil, err
	}
	result := &links{name: t.Name, sure: p.sure}
	r.reportLayout(p)
	keep, err := r.survey(p, result)
	if err != nil {
		return nil, err
	}
	return result, r.collect(p, keep, result)
}

func newPairList(t *table.Table, f *File, kinds [2]kind, shared []Filter) (*pairList, error) {
	given := slices.Clone(f.Columns)
	for _, filter := range slices.Concat(f.Where, shared) {
		given = append(given, filter.Column)
	}
	l, err := newList(t, func(row table.Row) bool {
		candidate := newHeader(row)
		if len(f.Columns) == 2 && !isNumber(string(f.Columns[0])) && !isNumber(string(f.Columns[1])) {
			return candidate.find(f.Columns[0]) != none && candidate.find(f.Columns[1]) != none
		}
		named := candidate.namedColumns(kinds)
		return named[0] != nil && named[1] != nil
	}, given)
	if err != nil {
		return nil, err
	}
	p := &pairList{list: l, kinds: kinds, pubMed: first(l.headed(pubMedHeader)), year: first(l.headed(yearHeader))}
	p.mayBeRagged = t.Separator == 0 || t.Separator == '\t' && f.Columns != nil
	if p.species = first(l.headed(speciesHeader)); p.species == none {
		isSpecies := remember(func(cell string) string { name, _ := findSpecies(cell); return name })
		p.species = first(l.columns(func(column int) bool {
			return l.mostly(column, func(cell string) bool { return isSpecies(cell) != "" })
		}))
	}
	if f.Columns == nil {
		err = p.findNames()
	} else {
		p.sure = true
		p.names, err = l.findTwo(f.Columns)
	}
	if slices.Contains(p.names[:], p.species) {
		p.species = none
	}
	p.label = p.findLabel()
	return p, err
}

// findNames goes by the header or, where that says nothing, takes the only two columns that can hold names.
func (p *pairList) findNames() error {
	named := p.namedColumns(p.kinds)
	if len(named[0]) == 1 && len(named[1]) == 1 {
		p.names, p.sure = [2]int{named[0][0], named[1][0]}, true
		return nil
	}
	free := p.columns(func(column int) bool {
		return p.hasValues(column) && !p.mostly(column, isLabel) && !slices.Contains([]int{p.species, p.pubMed, p.year}, column)
	})
	if len(free) > 2 {
		free = slices.DeleteFunc(free, func(column int) bool { return p.mostly(column, isNumber) })
	}
	// Under a header that leaves the names unclear, only a label and row numbers may stand beside them.
	labels := p.columns(func(column int) bool { return p.mostly(column, isLabel) })
	titled := p.columns(func(column int) bool {
		return p.header.Cell(column) != "" && !slices.Contains(free, column) && !slices.Contains(labels, column)
	})
	if claimed := slices.Concat(named[:]...); len(free) != 2 || len(labels) > 1 || titled != nil || len(claimed) > 1 ||
		claimed != nil && !slices.Contains(free, claimed[0]) {
		return fmt.Errorf("%s: cannot tell which columns hold the %s and the %s; choose them with --columns (or a manifest's \"columns\"): %s",
			p.Name, p.kinds[0], p.kinds[1], p.describeAll())
	}
	if first(named[0]) == free[1] || first(named[1]) == free[0] {
		slices.Reverse(free)
	}
	p.names = [2]int(free)
	return nil
}

// findLabel returns the column that may say which rows are pairs: one with such a header, the only one beside
// the names, or one of 0 and 1 in a list with no header.
func (p *pairList) findLabel() int {
	free, headed := p.spareColumns(), p.headed(labelHeader)
	for _, column := range free {
		if slices.Contains(headed, column) && p.mostly(column, mayBeLabel) {
			return column
		}
	}
	isBit := func(cell string) bool { return isNumber(cell) && isLabel(cell) }
	for _, column := range free {
		if p.width == 3 && (p.mostly(column, isNumber) || p.mostly(column, isLabel) || slices.Contains(headed, column)) ||
			p.mostly(column, isBit) && (p.header.Cells == nil || len(free) == 1 || column == max(p.names[0], p.names[1])+1) {
			return column
		}
	}
	return none
}

// spareColumns returns those that hold something other than the names, the species and the evidence.
func (p *pairList) spareColumns() []int {
	return p.columns(func(column int) bool {
		return p.hasValues(column) && !slices.Contains([]int{p.names[0], p.names[1], p.species, p.pubMed, p.year}, column)
	})
}

func (r *reader) addFilters(p *pairList, own, shared []Filter) error {
	for i, filter := range slices.Concat(own, shared) {
		column := p.find(filter.Column)
		if column == none && speciesHeader.MatchString(dataset.Skeleton(string(filter.Column))) {
			column = p.species
		}
		if column == none {
			if i < len(own) {
				return p.errNoColumn(filter.Column)
			}
			r.filterErrors[filter] = p.errNoColumn(filter.Column)
			r.add(important, Read, nil, "%s: lacks the column of the filter %q, which leaves it whole", p.Name, filter)
			continue
		}
		r.filtersUsed[filter] = true
		if p.sieveOf(column) == nil {
			form := plainValue
			if column == p.species {
				form = speciesOf
			}
			p.sieves = append(p.sieves, &sieve{column: column, form: remember(form), unmet: map[string]Filter{}})
		}
		p.sieveOf(column).add(filter)
	}
	return nil
}

func (p *pairList) sieveOf(column int) *sieve {
	if i := slices.IndexFunc(p.sieves, func(s *sieve) bool { return s.column == column }); i >= 0 {
		return p.sieves[i]
	}
	return nil
}

func (r *reader) reportLayout(p *pairList) {
	roles := []string{fmt.Sprintf("%ss in %s", p.kinds[0], p.describe(p.names[0])), fmt.Sprintf("%ss in %s", p.kinds[1], p.describe(p.names[1]))}
	if !p.sure {
		roles = []string{fmt.Sprintf("names in %s and %s", p.describe(p.names[0]), p.describe(p.names[1]))}
	}
	for i, column := range []int{p.species, p.pubMed, p.year} {
		if column != none {
			roles = append(roles, []string{"species", "PubMed IDs", "years"}[i]+" in "+p.describe(column))
		}
	}
	headed := "no header"
	if p.header.Cells != nil {
		headed = "a header in " + p.Place(p.header)
	}
	r.add(p.header.Cells != nil && !p.sure, Read, nil, "%s: %s; a list with %s; %s", p.Name, p.Format, headed, strings.Join(roles, ", "))
	r.reportTitles(p.Table, p.above, p.header.Cells == nil || firstFullRow(p.above) >= 0)
}

func (r *reader) reportTitles(t *table.Table, above []table.Row, important bool) {
	var texts []string
	for _, row := range above {
		texts = append(texts, strings.TrimSpace(strings.Join(row.Cells, " ")))
	}
	if texts != nil {
		r.add(important, Dropped, texts, "%s: passed over %s above the table", t.Name, count(len(above), "row"))
	}
}

// records visits the rows that pass the filters, and counts the others.
func (r *reader) records(p *pairList, visit func(table.Row) error) (filtered int, err error) {
	err = p.Each(r.ctx, p.body[0].Line, func(row table.Row) error {
		isHeader := p.header.Cells != nil && slices.Equal(row.Cells, p.header.Cells) // again, where files were joined
		if isHeader || strings.HasPrefix(row.Cells[0], "# ") {
			return nil
		}
		if len(row.Cells) > p.width && !p.mayBeRagged {
			return p.errTooWide(row)
		}
		passes := true
		for _, s := range p.sieves {
			passes = s.passes(row) && passes // each sees every row, to know which of its values occur
		}
		if !passes {
			filtered++
			return nil
		}
		return visit(row)
	})
	return filtered, err
}

func (r *reader) collect(p *pairList, keep func(table.Row) bool, result *links) error {
	places := [2]map[string]int32{{}, {}}
	var nameless int
	var firstNameless table.Row
	evidence := newEvidenceReader(p)
	filtered, err := r.records(p, func(row table.Row) error {
		if !keep(row) {
			return nil
		}
		if isMissing(row.Cell(p.names[0])) || isMissing(row.Cell(p.names[1])) {
			if nameless++; nameless == 1 {
				firstNameless = row
			}
			return nil
		}
		if _, seen := places[1][row.Cells[p.names[1]]]; !seen && p.isStrayHeader(row) {
			return nil
		}
		var pair [2]int32
		for side, column := range p.names {
			place, seen := places[side][row.Cells[column]]
			if !seen {
				name := strings.Clone(row.Cells[column])
				place = int32(len(result.names[side]))
				places[side][name], result.names[side] = place, append(result.names[side], name)
			}
			pair[side] = place
		}
		result.citations = evidence.appendCitations(result.citations, len(result.pairs), row)
		result.pairs = append(result.pairs, pair)
		return result.checkSize()
	})
	switch {
	case err != nil:
		return err
	case nameless > 3 && 4*nameless > len(result.pairs):
		return p.Errorf(firstNameless, "this and %d more rows lack a name, as merged cells or mixed separators leave them; "+
			"fill them in, or leave them out with --where '%d!=' --where '%d!='", nameless-1, p.names[0]+1, p.names[1]+1)
	case result.pairs == nil && filtered > 0:
		return p.errNothingPasses()
	case result.pairs == nil:
		return fmt.Errorf("%s: has no row that is a known pair", p.Name)
	}
	if filtered > 0 {
		r.add(detail, Dropped, nil, "%s: the filters left out %s", p.Name, count(filtered, "row"))
	}
	r.reportUnmetFilters(p)
	if nameless > 0 {
		r.add(important, Dropped, nil, "%s: left out %s without two names, first %s", p.Name, count(nameless, "row"), p.Place(firstNameless))
	}
	if evidence.badYears > 0 {
		r.add(detail, Dropped, nil, "%s: ignored %s unreadable, before %d or in the future", p.Name, count(evidence.badYears, "year"), firstYear)
	}
	if p.header.Cells == nil && result.startsWithStranger() {
		r.add(important, Read, []string{result.names[0][0], result.names[1][0]},
			"%s: %s was read as a pair, but its names occur nowhere else; if it is a header, give its words with --columns",
			p.Name, p.Place(p.body[0]))
	}
	return nil
}

// isStrayHeader finds a header that sorting or joining files has put among the records.
func (p *pairList) isStrayHeader(row table.Row) bool {
	for _, column := range p.names {
		word := dataset.Skeleton(row.Cells[column])
		if !nameHeaders[p.kinds[0]][0].MatchString(word) && !nameHeaders[p.kinds[1]][0].MatchString(word) {
			return false
		}
	}
	return true
}

func (p *pairList) errNothingPasses() error {
	var described []string
	for _, s := range p.sieves {
		described = append(described, p.describeValues(s.column))
	}
	return fmt.Errorf("%s: no row passes the filters; %s", p.Name, strings.Join(described, "; "))
}

// reportUnmetFilters points out what may be a slip of the pen, or a word that is only a part of its cells.
func (r *reader) reportUnmetFilters(p *pairList) {
	for _, s := range p.sieves {
		for _, value := range slices.Sorted(maps.Keys(s.unmet)) {
			r.add(important, Unmatched, nil, "%s: the filter %q has no effect, since no cell is just that; %s",
				p.Name, s.unmet[value], p.describeValues(s.column))
		}
	}
}

func (p *pairList) describeValues(column int) string {
	values := map[string]bool{}
	for _, row := range p.body {
		values[row.Cell(column)] = true
	}
	return fmt.Sprintf("%s has values such as %s", p.describe(column), some(slices.Sorted(maps.Keys(values)), 8))
}
