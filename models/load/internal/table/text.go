package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// gap stands for two spaces or more, which separate aligned columns whose names hold single spaces.
const gap = -1

var (
	gaps       = regexp.MustCompile(`  +`)
	innerSpace = regexp.MustCompile(`\S \S`)
	// numberLast finds lines in which one space separates too, as in a matrix with padded names.
	numberLast = regexp.MustCompile(`(?m)\S [-+.,\deE]*\d *$`)
)

func (t *Table) useText(text string) {
	separator := findSeparator(text)
	t.unit, t.Separator = "line", separator
	t.Format = map[rune]string{'\t': "tab", ';': "semicolon", ',': "comma", ' ': "space", gap: "space"}[separator] + "-separated text"
	if separator == gap {
		text, separator = gaps.ReplaceAllLiteralString(text, "\t"), '\t'
	}
	t.scan = func(visit func(Row) error) error {
		if line := tooWide(text, separator); line > 0 {
			return t.Errorf(Row{Line: line}, "has more columns than the limit of %d", MaxColumns)
		}
		records := newReader(text, separator)
		for {
			start := records.InputOffset()
			cells, err := records.Read()
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return fmt.Errorf("%s: %w", t.Name, err)
			}
			line, _ := records.FieldPos(0)
			if runsAway(text[start:records.InputOffset()], separator) {
				return t.Errorf(Row{Line: line}, "a quotation mark opens a cell and does not close it")
			}
			if err := visit(newRow(line, cells)); err != nil {
				return err
			}
		}
	}
}

// newReader has lazy quotes because exports leave quotation marks inside unquoted cells.
func newReader(text string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.ReuseRecord, r.TrimLeadingSpace = separator, -1, true, true, separator != '\t'
	return r
}

// runsAway reports whether a record takes several lines only because a stray quotation mark swallowed them.
func runsAway(record string, separator rune) bool {
	if !strings.Contains(strings.Trim(record, "\n"), "\n") {
		return false
	}
	strict := newReader(record, separator)
	strict.LazyQuotes = false
	_, err := strict.Read()
	return err != nil
}

// tooWide returns the number of the first line with too many cells, or 0.
func tooWide(text string, separator rune) int {
	number := 0
	for line := range strings.Lines(text) {
		if number++; len(line) >= MaxColumns && strings.Count(line, string(separator)) >= MaxColumns {
			return number
		}
	}
	return 0
}

// findSeparator judges by the first lines. Names hold spaces, commas and semicolons but hardly ever tabs, and
// numbers hold commas but no semicolons, which gives the order of preference.
func findSeparator(text string) rune {
	var sample strings.Builder
	lines := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" || strings.HasPrefix(line, "#") {
			continue
		}
		sample.WriteString(line[:min(len(line), MaxColumns)])
		if lines++; lines == headRows || lines >= fewRows && sample.Len() > headCells {
			break
		}
	}
	best := try(sample.String(), ';')
	if comma := try(sample.String(), ','); comma.even > best.even {
		best = comma
	}
	if tab := try(sample.String(), '\t'); 2*tab.split > best.split {
		best = tab
	}
	if space := trySpaces(sample.String(), lines); space.even > 2*best.split {
		best = space
	}
	return best.separator
}

// trySpaces prefers gaps to single spaces where the single ones stand between the words of unquoted names.
func trySpaces(sample string, lines int) trial {
	single := try(sample, ' ')
	if !innerSpace.MatchString(sample) || strings.Contains(sample, `"`) || 2*len(numberLast.FindAllStringIndex(sample, -1)) >= lines {
		return single
	}
	if aligned := try(gaps.ReplaceAllLiteralString(sample, "\t"), '\t'); aligned.even >= single.even {
		return trial{gap, aligned.split, aligned.even}
	}
	return single
}

// trial says how many rows a separator splits, and how many of those into the commonest number of cells.
type trial struct {
	separator   rune
	split, even int
}

func try(sample string, separator rune) trial {
	result, widths := trial{separator: separator}, map[int]int{}
	records := newReader(sample, separator)
	for cells, err := records.Read(); err == nil; cells, err = records.Read() {
		if len(newRow(0, cells).Cells) > 1 {
			widths[len(cells)]++
			result.split, result.even = result.split+1, max(result.even, widths[len(cells)])
		}
	}
	return result
}
