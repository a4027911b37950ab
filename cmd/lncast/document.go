package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/internal/atomicfile"
	"github.com/lncast/lncast/models/study"
	"github.com/lncast/lncast/models/tasks"
)

// documentFlags say how a study's results are shown.
type documentFlags struct {
	format        outputFormat
	table, report string
}

func (f *documentFlags) register(cmd *cobra.Command) {
	cmd.Flags().Var(onlyOnce{&f.report}, "report", "also write a page with the curves, the tables and the settings to `FILE.html`")
	cmd.Flags().StringVar(&f.table, "table", "", "write only the table of this `NAME`, such as differences (default all, or in csv and tsv the first)")
	f.format.register(cmd)
}

func (f *documentFlags) checkTable(s *study.Study) error {
	if f.table = strings.ToLower(f.table); f.table != "" && !slices.Contains(s.Tables(), f.table) {
		return usageErrorf("unknown table %q; the tables are %s", f.table, strings.Join(s.Tables(), ", "))
	}
	return nil
}

func (f *documentFlags) present(cmd *cobra.Command, s *study.Study, records tasks.Records, spec study.Spec, from origin) error {
	document, err := s.Present(records)
	if err != nil {
		return err
	}
	for _, text := range document.Notes {
		note(cmd, "%s", text)
	}
	// A failure of either output must not cost the other.
	var reportErr error
	if f.report != "" {
		reportErr = atomicfile.Write(f.report, studyReport{document, spec, from}.write)
	}
	if err := f.write(cmd, document, spec); reportErr == nil {
		return err
	}
	return reportErr
}

func (f *documentFlags) write(cmd *cobra.Command, document study.Document, spec study.Spec) error {
	var tables []table
	var names []string
	sections := slices.DeleteFunc(slices.Clone(document.Sections), func(s study.Section) bool { return f.table != "" && s.Name != f.table })
	if f.format == formatTable {
		return f.writeForPeople(cmd.OutOrStdout(), sections)
	}
	findings := map[string][]string{}
	for _, section := range sections {
		if tables, names = append(tables, withBounds(section)), append(names, section.Name); section.Findings != nil {
			findings[section.Name] = section.Findings
		}
	}
	if len(tables) > 1 && f.format != formatJSON {
		note(cmd, "this is the table %s; --table chooses among %s", names[0], strings.Join(names, ", "))
	}
	first := tables[0]
	first.about = map[string]any{"seed": spec.Seed, "data": spec.Data, "notes": append([]string{}, document.Notes...)}
	if spec.Kind == study.Reproduction {
		first.about["quick"], first.about["findings"] = spec.Quick, findings
	} else {
		first.about["folds"], first.about["repeats"], first.about["split"] = spec.Plan.Folds, spec.Plan.Repeats, spec.Plan.Split
	}
	return f.format.write(cmd.OutOrStdout(), first, tables[1:]...)
}

func (f *documentFlags) writeForPeople(w io.Writer, sections []study.Section) error {
	for i, section := range sections {
		if i > 0 && section.Rows == nil {
			continue
		}
		var lines []string
		if i > 0 {
			lines = append(lines, "")
		}
		if i > 0 || section.Findings != nil {
			lines = slices.Concat(lines, []string{section.Title}, section.Findings, []string{""})
		}
		for _, line := range lines {
			if _, err := fmt.Fprintln(w, printable(line)); err != nil {
				return err
			}
		}
		if err := f.format.write(w, withMargins(section)); err != nil {
			return err
		}
	}
	return nil
}

// withMargins returns a section as people read it, with each figure and its margin in one cell.
func withMargins(section study.Section) table {
	rows := make([][]any, len(section.Rows))
	for i, row := range section.Rows {
		rows[i] = slices.Clone(row)
		for j, cell := range row {
			switch cell := cell.(type) {
			case study.Exact:
				rows[i][j] = numeral(fmt.Sprint(cell))
			case study.Figure:
				text := fmt.Sprintf("%.4f", cell.Mean)
				if cell.Signed {
					text = fmt.Sprintf("%+.4f", cell.Mean)
				}
				if cell.Margin != nil {
					text += fmt.Sprintf(" ±%.4f", *cell.Margin)
				}
				rows[i][j] = numeral(text)
			}
		}
	}
	return table{name: section.Name, columns: section.Columns, rows: slices.Values(rows)}
}

// withBounds returns a section as scripts read it: the means in place, and their intervals' ends in further columns.
func withBounds(section study.Section) table {
	columns, rows := slices.Clone(section.Columns), make([][]any, len(section.Rows))
	for i, row := range section.Rows {
		rows[i] = slices.Clone(row)
	}
	for j, name := range section.Columns {
		if !slices.ContainsFunc(section.Rows, func(row []any) bool { _, is := row[j].(study.Figure); return is }) {
			continue
		}
		columns = append(columns, name+"_low", name+"_high")
		for i, row := range rows {
			var low, high any
			if figure, is := row[j].(study.Figure); is {
				if row[j] = figure.Mean; figure.Margin != nil {
					low, high = figure.Bounds()
				}
			}
			rows[i] = append(row, low, high)
		}
	}
	return table{name: section.Name, columns: columns, rows: slices.Values(rows)}
}
