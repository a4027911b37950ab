package study

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lncast/lncast/models/baseline"
	"github.com/lncast/lncast/models/evaluate"
)

const (
	metricsHelp = "Each figure is a mean over the folds, with half the width of its 95% interval. " +
		"AP, the average precision against every unknown pair, is the one to go by."
	differencesHelp = "Each difference is taken fold by fold, so what a fold's luck gives to both cancels. " +
		"It is clear only if it is larger than its margin."
)

func (s *Study) design() design {
	return design{folds: s.spec.Plan.Folds, count: s.spec.Plan.Folds * s.spec.Plan.Repeats}
}

// protocolCell also warns of a protocol that leaks.
func (s *Study) protocolCell(a arm) string {
	if a.protocol != evaluate.Paper {
		return string(a.protocol)
	}
	warning := a.model.Name() + "'s figures are optimistic: under the paper's protocol its embeddings have seen the held-out pairs"
	if !slices.Contains(s.notes, warning) {
		s.notes = append(s.notes, warning)
	}
	return "paper (optimistic)"
}

// compare sets the candidates and the baseline side by side.
func (s *Study) compare() {
	s.title = "Evaluation"
	candidates := s.spec.Models
	if !slices.ContainsFunc(candidates, func(c Candidate) bool { return c.Name == baselineName }) {
		candidates = append(slices.Clone(candidates), NewCandidate(baseline.Degree{}))
	}
	var arms []labelled
	var protocols []string
	for i, c := range candidates {
		if slices.ContainsFunc(candidates[:i], func(other Candidate) bool { return other.Name == c.Name }) {
			s.err = cmp.Or(s.err, fmt.Errorf("two of the methods are named %q", c.Name))
		}
		if c.Outside != "" {
			s.arms = append(s.arms, arm{design: s.design(), name: c.Name, protocol: "outside"})
		} else {
			s.arm(s.design(), s.model(c), s.spec.Plan.Protocol)
		}
		arms, protocols = append(arms, labelled{s.arms[i], c.Name}), append(protocols, s.protocolCell(s.arms[i]))
	}

	s.section("results", func(r *results) Section {
		section := Section{Title: "Results", Help: metricsHelp, Columns: append([]string{"model", "protocol"}, evaluate.MetricNames()...)}
		for i, a := range arms {
			section.Rows = append(section.Rows, withMetrics([]any{a.label, protocols[i]}, r.estimate(a.arm), figure))
		}
		section.Charts = append(r.curves("", arms), r.losses(arms)...)
		return section
	})
	s.section("differences", func(r *results) Section {
		section := Section{
			Title: "Differences on the same folds", Help: differencesHelp,
			Columns: append([]string{"model", "minus"}, evaluate.MetricNames()...),
		}
		for i, a := range arms {
			for _, b := range arms[i+1:] {
				first, second := a, b
				if a.name == baselineName {
					first, second = b, a
				}
				section.Rows = append(section.Rows, withMetrics([]any{first.label, second.label}, r.difference(first.arm, second.arm), gain))
			}
		}
		return section
	})
}
