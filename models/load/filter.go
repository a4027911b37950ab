package load

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load/internal/table"
)

// Filter keeps the rows that have Value in Column or, with Not, those that do not. Values compare as folded
// names or as numbers. A row must pass all filters, but of several that ask for a value in one column, any will do.
type Filter struct {
	Column Column
	Value  string
	Not    bool
}

// UnmarshalText reads COLUMN=VALUE or COLUMN!=VALUE.
func (f *Filter) UnmarshalText(text []byte) error {
	column, value, found := strings.Cut(string(text), "=")
	column, not := strings.CutSuffix(column, "!")
	if !found || strings.TrimSpace(column) == "" {
		return fmt.Errorf("the filter %q is not COLUMN=VALUE or COLUMN!=VALUE", text)
	}
	// Columns are matched on letters and digits, so "year>=2015" would otherwise pass for "year=2015".
	if bare := strings.TrimSpace(column); strings.ContainsAny(bare[len(bare)-1:], "<>~^!") {
		return fmt.Errorf("the filter %q has a comparison other than = or !=; give one filter for each value to keep or to drop", text)
	}
	*f = Filter{Column(strings.TrimSpace(column)), strings.TrimSpace(strings.TrimPrefix(value, "=")), not}
	return nil
}

func (f Filter) String() string {
	if f.Not {
		return fmt.Sprintf("%s!=%s", f.Column, f.Value)
	}
	return fmt.Sprintf("%s=%s", f.Column, f.Value)
}

// sieve holds the filters of one column.
type sieve struct {
	column          int
	form            func(cell string) string // in which values compare
	wanted, refused []string
	unmet           map[string]Filter // by value, those that no row has had so far
}

func (s *sieve) add(f Filter) {
	s.unmet[s.form(f.Value)] = f
	if f.Not {
		s.refused = append(s.refused, s.form(f.Value))
	} else {
		s.wanted = append(s.wanted, s.form(f.Value))
	}
}

func (s *sieve) passes(row table.Row) bool {
	value := s.form(row.Cell(s.column))
	delete(s.unmet, value)
	return !slices.Contains(s.refused, value) && (s.wanted == nil || slices.Contains(s.wanted, value))
}

// plainValue makes 2019 and 2019.0 alike.
func plainValue(cell string) string {
	if value, ok := table.Number(cell); ok {
		return fmt.Sprint(value)
	}
	return dataset.Fold(cell)
}

// remember spares form its work for the few values that fill most of a column.
func remember(form func(string) string) func(string) string {
	known := map[string]string{}
	return func(cell string) string {
		value, found := known[cell]
		if !found {
			if value = form(cell); len(known) < 10_000 {
				known[cell] = value
			}
		}
		return value
	}
}
