package load

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lncast/lncast/models/load/internal/table"
)

// survey looks through the species and the labels, and returns which rows to keep.
func (r *reader) survey(p *pairList, result *links) (keep func(table.Row) bool, err error) {
	r.reportOtherLabels(p)
	if p.sieveOf(p.label) != nil {
		p.label = none // the user has said what the column means
	}
	if p.species == none && p.label == none {
		return func(table.Row) bool { return true }, nil
	}
	species, rows := remember(speciesOf), map[string]int{}
	var labels labelTally
	_, err = r.records(p, func(row table.Row) error {
		if p.species != none {
			rows[species(row.Cell(p.species))]++
		}
		if p.label != none && !isMissing(row.Cell(p.names[0])) && !isMissing(row.Cell(p.names[1])) {
			labels.add(row, row.Cell(p.label))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	onlyHuman, err := r.chooseSpecies(p, rows, result)
	if err != nil {
		return nil, err
	}
	onlyKnown, err := r.judgeLabels(p, labels)
	return func(row table.Row) bool {
		if onlyKnown {
			if known, _ := parseLabel(row.Cell(p.label)); !known {
				return false
			}
		}
		return !onlyHuman || species(row.Cell(p.species)) == human
	}, err
}

func (r *reader) chooseSpecies(p *pairList, rows map[string]int, result *links) (onlyHuman bool, err error) {
	unnamed, named := rows[""], 0
	delete(rows, "")
	for _, n := range rows {
		named += n
	}
	found := slices.Sorted(maps.Keys(rows))
	switch {
	case len(found) == 0:
	case p.sieveOf(p.species) != nil:
		if len(found) > 1 {
			r.add(important, Merged, found, "%s: the filter leaves %d species, whose rows are united", p.Name, len(found))
		}
	case len(found) == 1 && rows[human] == 0 && unnamed > 0:
		return false, fmt.Errorf("%s: %s has %.40q in %s and no species in %d; choose with --where '%d=%s' or '%[6]d!=%[7]s'",
			p.Name, p.describe(p.species), found[0], count(named, "row"), unnamed, p.species+1, found[0])
	case len(found) == 1:
		result.species = found[0]
	case rows[human] == 0:
		return false, fmt.Errorf("%s: %s has several species and none is human; choose with --where '%d=%s' among %s",
			p.Name, p.describe(p.species), p.species+1, found[0], some(found, 10))
	default:
		result.species = human
		r.add(important, Dropped, slices.DeleteFunc(found, func(name string) bool { return name == human }),
			"%s: kept the %s and left out %d of other species (a filter such as --where can choose)",
			p.Name, count(rows[human], "human row"), named-rows[human])
		if unnamed > 0 {
			r.add(important, Dropped, nil, "%s: left out %s with no species", p.Name, count(unnamed, "row"))
		}
		return true, nil
	}
	return false, nil
}

// reportOtherLabels points out a column that is not taken for the labels, but looks like them.
func (r *reader) reportOtherLabels(p *pairList) {
	for _, column := range p.spareColumns() {
		if p.label == none && p.sieveOf(column) == nil && p.mostly(column, isLabel) {
			r.add(important, Read, nil, "%s: %s looks like labels, but every row counts as a known pair; --where '%d=VALUE' can choose",
				p.Name, p.describe(column), column+1)
		}
	}
}

// labelTally counts the values of a column that may hold labels.
type labelTally struct {
	known, unknown, other int
	empty                 int // among the others
	firstOther            table.Row
}

func (t *labelTally) add(row table.Row, cell string) {
	switch known, ok := parseLabel(cell); {
	case known:
		t.known++
	case ok:
		t.unknown++
	default:
		if cell == "" {
			t.empty++
		}
		if t.other++; t.other == 1 {
			t.firstOther = table.Row{Line: row.Line, Cells: slices.Clone(row.Cells)}
		}
	}
}

func (r *reader) judgeLabels(p *pairList, t labelTally) (onlyKnown bool, err error) {
	headed := slices.Contains(p.headed(labelHeader), p.label)
	switch {
	case t.other > 0 && (t.unknown > 0 || headed) && t.known+t.unknown >= max(t.other-t.empty, 1):
		return false, p.Errorf(t.firstOther, "%s holds labels, but %.40q is not 0 or 1; correct it, or choose the rows with --where '%d=1'",
			p.describe(p.label), t.firstOther.Cell(p.label), p.label+1)
	case t.other > 0:
		r.add(p.width == 3, Read, nil, "%s: %s does not hold 0/1 labels, so every row counts as a known pair", p.Name, p.describe(p.label))
	case t.unknown > 0:
		r.add(important, Dropped, nil, "%s: %s holds labels; left out %s labelled 0", p.Name, p.describe(p.label), count(t.unknown, "row"))
		return true, nil
	}
	return false, nil
}

// parseLabel reads a cell that says whether a pair is known.
func parseLabel(cell string) (known, ok bool) {
	if value, isNumber := table.Number(cell); isNumber {
		return value == 1, value == 1 || value == 0 || value == -1
	}
	switch strings.ToLower(cell) {
	case "yes", "y", "t", "positive", "pos", "known":
		return true, true
	case "no", "n", "f", "negative", "neg", "unknown":
		return false, true
	}
	return false, false
}

func mayBeLabel(cell string) bool {
	_, ok := parseLabel(cell)
	return ok
}

// isLabel leaves out single letters, which are labels only under a header that says so.
func isLabel(cell string) bool { return mayBeLabel(cell) && (len(cell) > 1 || isNumber(cell)) }
