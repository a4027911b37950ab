package study

import (
	"fmt"
	"slices"

	"github.com/lncast/lncast/models/evaluate"
)

// Chart is some lines on two axes.
type Chart struct {
	Title, X, Y string
	// Ticks, if set, name the places 0, 1, 2 and so on of the horizontal axis.
	Ticks []string
	// Unit says that both axes run from 0 to 1.
	Unit  bool
	Lines []Line
}

// Line is one series of a chart.
type Line struct {
	Label  string
	Points []Point
	// Baseline marks the line that the others are to be held against.
	Baseline bool
}

// Point is a place on a line.
type Point struct {
	X float64
	Y Figure
}

// labelled is an arm as a table or a legend calls it.
type labelled struct {
	arm
	label string
}

const baselineName = "degree"

// curves returns the ROC and the precision-recall chart. Each line is the mean, at each recall, of the first repeat.
func (r *results) curves(suffix string, arms []labelled) []Chart {
	roc := Chart{Title: "ROC" + suffix, X: "false positive rate", Y: "true positive rate", Unit: true}
	pr := Chart{Title: "Precision and recall" + suffix, X: "recall", Y: "precision among all unknown pairs", Unit: true}
	for _, a := range arms {
		folds := slices.DeleteFunc(slices.Clone(r.outcomes(a.arm)), func(o evaluate.Outcome) bool { return o.Curve == nil })
		rates, precisions := []Point{{}}, []Point(nil)
		for step := range evaluate.CurveSteps {
			var rate, precision float64
			for _, o := range folds {
				rate += float64(o.Curve.FalsePositiveRate[step]) / float64(len(folds))
				precision += float64(o.Curve.Precision[step]) / float64(len(folds))
			}
			recall := float64(step+1) / evaluate.CurveSteps
			rates, precisions = append(rates, Point{rate, Figure{Mean: recall}}), append(precisions, Point{recall, Figure{Mean: precision}})
		}
		roc.Lines = append(roc.Lines, Line{a.label, append(rates, Point{1, Figure{Mean: 1}}), a.name == baselineName})
		pr.Lines = append(pr.Lines, Line{a.label, precisions, a.name == baselineName})
	}
	return []Chart{roc, pr}
}

// losses returns a chart for each loss of each network, on the first fold.
func (r *results) losses(arms []labelled) (charts []Chart) {
	for _, a := range arms {
		losses := r.outcomes(a.arm)[0].Losses
		for _, loss := range losses {
			for kind, value := range loss.Values {
				name := "loss"
				if len(loss.Values) == 2 {
					name = []string{"generator's loss", "critic's loss"}[kind]
				}
				title := fmt.Sprintf("Training of %s: %s", a.model.Name(), name)
				at := slices.IndexFunc(charts, func(c Chart) bool { return c.Title == title })
				if at < 0 {
					at, charts = len(charts), append(charts, Chart{Title: title, X: "epoch", Y: name})
				}
				charts[at].add(a.label, Point{float64(loss.Epoch), Figure{Mean: float64(value)}})
			}
		}
	}
	return charts
}

// add puts a point on the line with that label, which may be new.
func (c *Chart) add(label string, p Point) {
	at := slices.IndexFunc(c.Lines, func(l Line) bool { return l.Label == label })
	if at < 0 {
		at, c.Lines = len(c.Lines), append(c.Lines, Line{Label: label})
	}
	c.Lines[at].Points = append(c.Lines[at].Points, p)
}

// addAt is add at a named place, which may be new.
func (c *Chart) addAt(label, tick string, y Figure) {
	if !slices.Contains(c.Ticks, tick) {
		c.Ticks = append(c.Ticks, tick)
	}
	c.add(label, Point{float64(slices.Index(c.Ticks, tick)), y})
}

// addBaseline draws the baseline's level across the named places.
func (c *Chart) addBaseline(level Figure) {
	y := Figure{Mean: level.Mean}
	c.Lines = append(c.Lines, Line{baselineName, []Point{{-0.3, y}, {float64(len(c.Ticks)) - 0.7, y}}, true})
}
