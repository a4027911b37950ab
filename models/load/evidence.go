package load

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load/internal/table"
	"github.com/lncast/lncast/tensor"
)

// firstYear is the earliest year that can be right.
const firstYear = 1950

// citation is a paper or a year, or both, for one of a file's pairs. What it lacks is 0.
type citation struct{ pair, pubMed, year int32 }

type evidenceReader struct {
	pubMedColumn, yearColumn int
	thisYear, badYears       int
	dates                    bool // whether the years' header speaks of dates
}

func newEvidenceReader(p *pairList) *evidenceReader {
	dates := strings.Contains(dataset.Fold(p.header.Cell(p.year)), "date")
	return &evidenceReader{pubMedColumn: p.pubMed, yearColumn: p.year, thisYear: time.Now().Year(), dates: dates}
}

func (e *evidenceReader) appendCitations(to []citation, pair int, row table.Row) []citation {
	year := 0
	if cell := row.Cell(e.yearColumn); !isMissing(cell) {
		if year = parseYear(cell); e.dates {
			year = cmp.Or(yearOfNumericDate(cell), year)
		}
		if year < firstYear || year > e.thisYear {
			year = 0
			e.badYears++
		}
	}
	ids := parsePubMed(row.Cell(e.pubMedColumn))
	if ids == nil && year != 0 {
		ids = []int{0}
	}
	for _, id := range ids {
		to = append(to, citation{int32(pair), int32(id), int32(year)})
	}
	return to
}

// wholeNumber also reads 2019.0 and 2.019E3, as spreadsheets write them.
func wholeNumber(cell string) (int, bool) {
	value, ok := table.Number(cell)
	return int(value), ok && value >= 1 && value <= math.MaxInt32 && value == math.Trunc(value)
}

var (
	fourDigits = regexp.MustCompile(`\b\d{4}\b`)
	thousands  = regexp.MustCompile(`^\d{1,3}([,. ']\d{3})+$`)
)

// withoutThousands turns 28,151,474 into digits.
func withoutThousands(cell string) string {
	if !strings.ContainsAny(cell, ",. '") || !thousands.MatchString(cell) {
		return cell
	}
	return dataset.Skeleton(cell)
}

// parseYear reads a year, or the year of a date. It returns 0 if there is none.
func parseYear(cell string) int {
	if year, ok := wholeNumber(withoutThousands(cell)); ok {
		return year
	}
	year, _ := strconv.Atoi(fourDigits.FindString(cell))
	return year
}

// yearOfNumericDate reads 20190315, or the count of days that a workbook stores for a date. It returns 0 for
// anything else. Under a header that says "year", such a number is rather a slip of the pen.
func yearOfNumericDate(cell string) int {
	if date, err := time.Parse("20060102", cell); err == nil {
		return date.Year()
	}
	if days, ok := table.Number(cell); ok && days >= 10_000 && days < 100_000 {
		return time.Date(1899, time.December, 30+int(days), 0, 0, 0, 0, time.UTC).Year()
	}
	return 0
}

// parsePubMed reads a list such as "123; PMID:456". A DOI or a PMC number is no PubMed ID.
func parsePubMed(cell string) (ids []int) {
	if cell == "" {
		return nil
	}
	for word := range strings.FieldsFuncSeq(withoutThousands(dataset.Fold(cell)), func(r rune) bool { return strings.ContainsRune(" ,;|:", r) }) {
		if id, ok := wholeNumber(strings.TrimPrefix(word, "pmid")); ok {
			ids = append(ids, id)
		}
	}
	return ids
}

// cite adds a citation to a pair's evidence.
func cite(e *dataset.Evidence, c citation) {
	if c.pubMed != 0 {
		e.PubMed = append(e.PubMed, int(c.pubMed))
	}
	if c.year != 0 && (e.Year == 0 || int(c.year) < e.Year) {
		e.Year = int(c.year)
	}
}

// gatherEvidence returns what the files say of each of their united pairs, with each paper once, or nil if nothing.
func gatherEvidence(united *tensor.CSR, rowNodes, columnNodes *nodes, files ...*links) (evidence []dataset.Evidence) {
	for _, l := range files {
		if l.citations == nil {
			continue
		}
		if evidence == nil {
			evidence = make([]dataset.Evidence, united.Count())
		}
		rows, columns := rowNodes.findAll(l.names[0]), columnNodes.findAll(l.names[1])
		for _, c := range l.citations {
			row, column := rows[l.pairs[c.pair][0]], columns[l.pairs[c.pair][1]]
			place, _ := slices.BinarySearch(united.Row(row), int32(column))
			cite(&evidence[int(united.Offsets[row])+place], c)
		}
	}
	for i, e := range evidence {
		slices.Sort(e.PubMed)
		evidence[i].PubMed = slices.Compact(e.PubMed)
	}
	return evidence
}
