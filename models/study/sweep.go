package study

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/baseline"
	"github.com/lncast/lncast/models/evaluate"
)

// gridPoint is one model at one point of a grid.
type gridPoint struct {
	arm
	// values has the point's value on each axis, or "" where the model lacks the setting.
	values   []string
	protocol string
}

// cells gives numbers as numbers.
func (p gridPoint) cells() []any {
	row := []any{p.model.Name()}
	for _, value := range p.values {
		var cell any
		if whole, err := strconv.Atoi(value); err == nil {
			cell = whole
		} else if number, err := strconv.ParseFloat(value, 64); err == nil {
			cell = Exact(number)
		} else if value != "" {
			cell = value
		}
		row = append(row, cell)
	}
	return row
}

// label leaves one axis out, or none if that is -1.
func (p gridPoint) label(grid []Axis, without int) string {
	words := []string{p.model.Name()}
	for i, value := range p.values {
		if i != without && value != "" {
			words = append(words, grid[i].Key+"="+value)
		}
	}
	return strings.Join(words, " ")
}

// sweep evaluates each model at each point of the axes that it has.
func (s *Study) sweep() {
	s.title = "Sweep"
	grid, err := s.checkedGrid()
	if err != nil {
		s.err = cmp.Or(s.err, err)
		return
	}
	var points []gridPoint
	for _, c := range s.spec.Models {
		if c.Name != baselineName {
			points = append(points, s.gridPoints(c, grid)...)
		}
	}
	if s.err != nil {
		return
	}
	degree := gridPoint{s.arm(s.design(), baseline.Degree{}, evaluate.HeldOut), make([]string, len(grid)), string(evaluate.HeldOut)}
	all, columns := append(slices.Clone(points), degree), []string{"model"}
	for _, axis := range grid {
		columns = append(columns, axis.Key)
	}
	best := func(r *results) gridPoint {
		return slices.MaxFunc(points, func(a, b gridPoint) int { return cmp.Compare(r.estimate(a.arm).Mean.AP, r.estimate(b.arm).Mean.AP) })
	}
	s.notes = append(s.notes, "the best point of a sweep is chosen on the folds that measure it, so its figures are optimistic; confirm it on other data")

	s.section("results", func(r *results) Section {
		section := Section{Title: "Results", Help: metricsHelp, Columns: slices.Concat(columns, []string{"protocol"}, evaluate.MetricNames())}
		for _, p := range all {
			section.Rows = append(section.Rows, withMetrics(append(p.cells(), p.protocol), r.estimate(p.arm), figure))
		}
		top := best(r)
		shown := []labelled{{top.arm, top.label(grid, -1)}, {degree.arm, baselineName}}
		section.Charts = slices.Concat(r.sweepCharts(grid, points, degree.arm), r.curves(" at the best point", shown), r.losses(shown))
		return section
	})
	s.section("differences", func(r *results) Section {
		top := best(r)
		section := Section{
			Title: "Differences from the point with the best AP, " + top.label(grid, -1), Help: differencesHelp,
			Columns: slices.Concat(columns, []string{"minus"}, evaluate.MetricNames()),
		}
		for _, p := range all {
			if p.name != top.name {
				section.Rows = append(section.Rows, withMetrics(append(p.cells(), top.label(grid, -1)), r.difference(p.arm, top.arm), gain))
			}
		}
		return section
	})
}

// checkedGrid returns the grid with its keys as the models spell them.
func (s *Study) checkedGrid() ([]Axis, error) {
	if len(s.spec.Grid) == 0 {
		return nil, errors.New("a sweep needs a grid")
	}
	var scratch []models.Model
	for _, c := range s.spec.Models {
		scratch = append(scratch, s.model(c))
	}
	var grid []Axis
	trials := s.design().count * len(scratch)
	for _, axis := range s.spec.Grid {
		axis.Key = strings.ToLower(strings.TrimSpace(axis.Key))
		switch {
		case len(axis.Values) == 0:
			return nil, fmt.Errorf("the grid has no value for %s", axis.Key)
		case slices.ContainsFunc(grid, func(other Axis) bool { return other.Key == axis.Key }):
			return nil, fmt.Errorf("the grid has %s twice; give all its values at once", axis.Key)
		case trials > MaxTrials/len(axis.Values):
			return nil, errTooManyTrials
		}
		for _, value := range axis.Values {
			if err := models.Configure(axis.Key, value, scratch...); err != nil {
				return nil, err
			}
		}
		grid, trials = append(grid, axis), trials*len(axis.Values)
	}
	return grid, nil
}

// gridPoints lets the last axis change fastest. A value that stands twice, however it is spelled, counts once.
func (s *Study) gridPoints(c Candidate, grid []Axis) (points []gridPoint) {
	changes := [][]string{nil}
	for _, axis := range grid {
		if _, has := models.FindSetting(s.model(c), axis.Key); has {
			var longer [][]string
			for _, earlier := range changes {
				for _, value := range axis.Values {
					longer = append(longer, append(slices.Clone(earlier), axis.Key, value))
				}
			}
			changes = longer
		}
	}
	seen := map[string]bool{}
	for _, change := range changes {
		p := gridPoint{arm: s.arm(s.design(), s.model(c, change...), s.spec.Plan.Protocol), values: make([]string, len(grid))}
		for i, axis := range grid {
			if setting, has := models.FindSetting(p.model, axis.Key); has {
				p.values[i] = setting.Value()
			}
		}
		if p.protocol = s.protocolCell(p.arm); !seen[p.name] {
			points, seen[p.name] = append(points, p), true
		}
	}
	return points
}

// mostLines is as many as a reader can tell apart in a chart.
const mostLines = 8

// sweepCharts plots AP and AUC along each axis, with a line for each setting of the others. Of too many lines,
// it keeps those whose best point is highest.
func (r *results) sweepCharts(grid []Axis, points []gridPoint, degree arm) (charts []Chart) {
	for i, axis := range grid {
		for _, metric := range []int{ap, auc} {
			name := evaluate.MetricNames()[metric]
			chart := Chart{Title: strings.ToUpper(name) + " by " + axis.Key, X: axis.Key, Y: name}
			for _, p := range points {
				if p.values[i] != "" {
					chart.addAt(p.label(grid, i), p.values[i], figure(r.estimate(p.arm), metric))
				}
			}
			if len(chart.Lines) > mostLines {
				peak := func(l Line) float64 {
					return slices.MaxFunc(l.Points, func(a, b Point) int { return cmp.Compare(a.Y.Mean, b.Y.Mean) }).Y.Mean
				}
				slices.SortStableFunc(chart.Lines, func(a, b Line) int { return cmp.Compare(peak(b), peak(a)) })
				chart.Title, chart.Lines = fmt.Sprintf("%s, the best %d of %d lines", chart.Title, mostLines, len(chart.Lines)), chart.Lines[:mostLines]
			}
			chart.addBaseline(figure(r.estimate(degree), metric))
			charts = append(charts, chart)
		}
	}
	return charts
}
