package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lncast/lncast/models/baseline"
	"github.com/lncast/lncast/models/evaluate"
)

// experiment is one of a paper's tables or figures: some points, each run in every mode.
type experiment struct {
	name, title string
	// claim is what the paper says of it.
	claim string
	// column is what the points differ in.
	column string
	modes  []mode
	points []point
	// best is the label of the point that the paper finds best, if it ranks them.
	best string
	// axis, if set, asks for a chart of AUC along that setting, in place of curves.
	axis string
	// losses asks for the charts of the first point's training.
	losses bool
}

// mode is one reading of a paper's method.
type mode struct {
	label    string
	protocol evaluate.Protocol
	changes  []string
	// most, if set, limits the number of splits.
	most int
}

type point struct {
	label string
	design
	changes []string // keys and values in turn
	// published has the paper's AUC and AUPR, or 0 where its text gives none.
	published [2]float64
}

// along returns a point for each value of a setting, or in a quick run for the few.
func (s *Study) along(d design, key, values, few string) (points []point) {
	if s.spec.Quick {
		values = few
	}
	for value := range strings.FieldsSeq(values) {
		points = append(points, point{label: value, design: d, changes: []string{key, value}})
	}
	return points
}

// publishing gives the point that the paper finds best its published figures.
func (e experiment) publishing(auc, aupr float64) experiment {
	e.points[e.bestPoint()].published = [2]float64{auc, aupr}
	return e
}

func (e experiment) bestPoint() int {
	return slices.IndexFunc(e.points, func(p point) bool { return p.label == e.best })
}

// extent says which folds are used.
func (d design) extent() string {
	switch {
	case d.folds == 1:
		return "a tenth"
	case d.count < d.folds:
		return fmt.Sprintf("%d of %d", d.count, d.folds)
	}
	return fmt.Sprintf("%d x %d", d.folds, d.count/d.folds)
}

// experiment adds the experiment's section, and returns its arms by mode and then by point.
func (s *Study) experiment(e experiment) [][]arm {
	arms := make([][]arm, len(e.modes))
	var baselines []labelled
	for i, m := range e.modes {
		for _, p := range e.points {
			d := p.design
			d.count = min(d.count, cmp.Or(m.most, d.count))
			arms[i] = append(arms[i], s.arm(d, s.model(s.spec.Models[0], slices.Concat(m.changes, p.changes)...), m.protocol))
			if !slices.ContainsFunc(baselines, func(b labelled) bool { return b.design == d }) {
				baselines = append(baselines, labelled{s.arm(d, baseline.Degree{}, evaluate.HeldOut), p.label})
			}
		}
	}
	s.section(e.name, func(r *results) Section {
		section := Section{Title: e.title, Help: metricsHelp + " aupr_balanced is the paper's AUPR.", Findings: []string{e.claim}}
		section.Columns, section.Rows = e.table(r, arms, baselines)
		for i, m := range e.modes {
			if e.best != "" {
				section.Findings = append(section.Findings, e.verdict(r, m, arms[i]))
			}
		}
		section.Charts = e.charts(r, arms, baselines)
		return section
	})
	return arms
}

// table pairs each point with the paper's best, or where the paper ranks none, with the baseline.
func (e experiment) table(r *results, arms [][]arm, baselines []labelled) (columns []string, rows [][]any) {
	against := "degree"
	if e.best != "" {
		against = "papers_best"
	}
	columns = []string{e.column, "method", "folds", "auc", "aupr_balanced", "ap", "auc_minus_" + against, "ap_minus_" + against}
	published := slices.ContainsFunc(e.points, func(p point) bool { return p.published[0] != 0 })
	if published {
		columns = append(columns, "published_auc", "published_aupr")
	}
	add := func(label any, method string, a arm) []any {
		estimate, row := r.estimate(a), make([]any, len(columns))
		copy(row, []any{label, method, a.extent(), figure(estimate, auc), figure(estimate, auprBalanced), figure(estimate, ap)})
		rows = append(rows, row)
		return row[6:]
	}
	for i, m := range e.modes {
		for j, p := range e.points {
			a := arms[i][j]
			rest, other := add(p.label, m.label, a), baselines[slices.IndexFunc(baselines, func(b labelled) bool { return b.design == a.design })].arm
			if e.best != "" {
				other = arms[i][e.bestPoint()]
			}
			if p.label != e.best {
				difference := r.difference(a, other)
				rest[0], rest[1] = gain(difference, auc), gain(difference, ap)
			}
			if p.published[0] != 0 {
				rest[2] = Exact(p.published[0])
			}
			if p.published[1] != 0 {
				rest[3] = Exact(p.published[1])
			}
		}
	}
	for _, b := range baselines {
		if e.best != "" {
			add(nil, baselineName, b.arm)
		} else {
			add(b.label, baselineName, b.arm)
		}
	}
	return columns, rows
}

// verdict holds the paper's best point against the others, by AUC as the paper does.
func (e experiment) verdict(r *results, m mode, arms []arm) string {
	top, better, worse := 0, 0, 0
	for j, a := range arms {
		if r.estimate(a).Mean.AUC > r.estimate(arms[top]).Mean.AUC {
			top = j
		}
		if low, high := gain(r.difference(a, arms[e.bestPoint()]), auc).Bounds(); low > 0 {
			better++
		} else if high < 0 {
			worse++
		}
	}
	return fmt.Sprintf("Here (%s) the best AUC is at %s. Against the paper's choice, clearly better: %d, clearly worse: %d, within the interval: %d.",
		m.label, e.points[top].label, better, worse, len(arms)-1-better-worse)
}

func (e experiment) charts(r *results, arms [][]arm, baselines []labelled) (charts []Chart) {
	var firsts []labelled
	for i, m := range e.modes {
		firsts = append(firsts, labelled{arms[i][0], m.label})
		along := Chart{Title: "AUC, " + m.label, X: e.axis, Y: "auc"}
		var shown []labelled
		for j, p := range e.points {
			shown = append(shown, labelled{arms[i][j], p.label})
			if e.axis != "" {
				along.addAt(cmp.Or(strings.Join(p.changes[2:], "="), m.label), p.changes[1], figure(r.estimate(arms[i][j]), auc))
			}
		}
		switch {
		case e.axis != "":
			charts = append(charts, along)
		case e.best != "":
			charts = append(charts, r.curves(", "+m.label, append(shown, labelled{baselines[0].arm, baselineName}))...)
		case !e.losses:
			charts = append(charts, r.curves(", "+m.label, shown)...)
		}
	}
	if e.losses {
		charts = append(r.curves(", "+e.points[0].label, append(firsts, labelled{baselines[0].arm, baselineName})), r.losses(firsts)...)
	}
	return charts
}

// quote adds a table of figures that are the paper's and none of ours.
func (s *Study) quote(columns []string, rows [][]any, findings ...string) {
	for i := range rows {
		rows[i] = append(rows[i], "quoted")
	}
	s.section("rivals", func(*results) Section {
		return Section{Title: "Rival methods, as quoted", Findings: findings, Columns: append(columns, "source"), Rows: rows}
	})
}
