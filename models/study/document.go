package study

import "github.com/lncast/lncast/models/evaluate"

// Document is a study's results, in no particular format.
type Document struct {
	Title string
	// Notes are what a reader must know before trusting the figures.
	Notes    []string
	Sections []Section
}

// Section is one table, with its charts.
type Section struct {
	// Name is a word for scripts, and Title one for people.
	Name, Title string
	// Help says how to read the table, and Findings what it shows.
	Help     string
	Findings []string
	Columns  []string
	// Rows have cells of type string, int, float64, bool, [Exact], [Figure] or nil (empty).
	Rows   [][]any
	Charts []Chart
}

// Exact is a number that must not be rounded, such as a setting.
type Exact float64

// Figure is a mean with its 95% interval.
type Figure struct {
	Mean float64
	// Margin is half the interval's width, or nil if there is no interval.
	Margin *float64
	// Signed marks a difference.
	Signed bool
}

// Bounds returns the interval's ends, within the range that the figure can have.
func (f Figure) Bounds() (low, high float64) {
	if f.Margin == nil {
		return f.Mean, f.Mean
	}
	floor := 0.0
	if f.Signed {
		floor = -1
	}
	return max(f.Mean-*f.Margin, floor), min(f.Mean+*f.Margin, 1)
}

// The places of metrics in [evaluate.Metrics.Values].
const (
	auc = iota
	ap
	auprBalanced
)

func figure(e evaluate.Estimate, metric int) Figure {
	f := Figure{Mean: e.Mean.Values()[metric]}
	if e.Margin != nil {
		f.Margin = &e.Margin.Values()[metric]
	}
	return f
}

func gain(e evaluate.Estimate, metric int) Figure {
	f := figure(e, metric)
	f.Signed = true
	return f
}

// withMetrics adds a cell for every metric to a row.
func withMetrics(row []any, e evaluate.Estimate, cell func(evaluate.Estimate, int) Figure) []any {
	for metric := range e.Mean.Values() {
		row = append(row, cell(e, metric))
	}
	return row
}
