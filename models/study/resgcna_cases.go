package study

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/baseline"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/tasks"
	"github.com/lncast/lncast/tensor"
)

// resGCNACases lays out the ten diseases whose links are removed, and the two case studies.
func (s *Study) resGCNACases(data string) {
	removed := []string{
		"colon cancer", "prostate cancer", "gastric adenocarcinoma", "lung cancer", "liver cancer", "breast cancer",
		"human immunodeficiency virus infectious disease", "kidney cancer", "ovarian cancer", "pancreatic cancer",
	}
	studied := []string{"prostate cancer", "colon cancer"}
	// The lncRNAs that the paper's text names, in their places.
	named := [][]string{
		{"XIST", "", "CCAT1", "MIR17HG", "AFAP1-AS1", "", "ZFAS1", "CCAT2", "SOX2-OT"},
		{"NEAT1", "PVT1", "CDKN2B-AS1", "GAS5", "UCA1", "AFAP1-AS1", "XIST", "HOTTIP"},
	}
	model := s.model(s.spec.Models[0])

	// Each method lists lncRNAs for some diseases. The first ones lose their links, and the others keep them.
	ask := func(method string, model models.Model, embedOnAll bool, without, with []string) {
		diseases := slices.Concat(without, with)
		c := cases{data: data}
		for i, disease := range diseases {
			c.keys = append(c.keys, caseKey(method, disease, i < len(without)))
		}
		c.start = func(ctx context.Context, run models.Run, all *dataset.Dataset) (_ tasks.Worker, err error) {
			rest := model
			if embedOnAll {
				rest, err = model.(models.TwoStage).Embed(ctx, all, run)
			}
			return func(ctx context.Context, task int) (any, error) {
				train := all
				if task < len(without) {
					disease, err := all.FindDisease(diseases[task])
					if err != nil {
						return nil, err
					}
					train = withoutDisease(all, disease)
				}
				trained, err := rest.Fit(ctx, train, run)
				if err != nil {
					return nil, err
				}
				return listLncRNAs(ctx, run, trained, train, all, diseases[task])
			}, err
		}
		s.cases = append(s.cases, c)
	}
	ask("paper_protocol", model, true, removed, studied)
	ask(baselineName, baseline.Degree{}, false, removed, studied)
	for _, disease := range removed {
		ask("held_out", model, false, []string{disease}, nil)
	}

	s.section("removed", func(r *results) Section { return removedSection(r, removed) })
	for i, disease := range studied {
		s.section(strings.Fields(disease)[0], func(r *results) Section { return diseaseSection(r, disease, named[i]) })
	}
}

func caseKey(method, disease string, removed bool) string {
	if removed {
		return fmt.Sprintf("%s, %s without its links", method, disease)
	}
	return method + ", " + disease
}

func withoutDisease(data *dataset.Dataset, disease int) *dataset.Dataset {
	known := data.Associations
	rest := slices.DeleteFunc(slices.Collect(known.Entries()), func(pair tensor.Entry) bool { return pair.Col == disease })
	return data.WithAssociations(tensor.NewCSR(known.Rows, known.Cols, rest))
}

func removedSection(r *results, diseases []string) Section {
	section := Section{
		Title: "Ten diseases with their links removed", Columns: []string{"disease", "k"},
		Findings: []string{
			"Each disease in turn loses its k links. The table counts how many come back in the top k and the top k + 10.",
			"The paper's text gives liver cancer alone: k = 40, with 40 right in the top 40 and 45 in the top 50. " +
				"It also counts pairs that it found in the literature; here only the removed links count.",
		},
	}
	methods := []string{"paper_protocol", "held_out", baselineName}
	for _, method := range methods {
		section.Columns = append(section.Columns, method+"_k", method+"_k10")
	}
	totals := make([]int, len(section.Columns))
	for _, disease := range diseases {
		row := []any{disease, nil}
		for _, method := range methods {
			list := decode[[]listed](r, caseKey(method, disease, true))
			k := hits(list)
			row = append(row, hits(top(list, k)), hits(top(list, k+10)))
			row[1] = k
		}
		for i, cell := range row[1:] {
			totals[i+1] += cell.(int)
		}
		section.Rows = append(section.Rows, row)
	}
	row := []any{"all ten"}
	for _, total := range totals[1:] {
		row = append(row, total)
	}
	section.Rows = append(section.Rows, row)
	return section
}

func diseaseSection(r *results, disease string, named []string) Section {
	ours, degree := decode[[]listed](r, caseKey("paper_protocol", disease, false)), decode[[]listed](r, caseKey(baselineName, disease, false))
	section := Section{Title: "New lncRNAs for " + disease, Columns: []string{"lncrna", "rank", "degree_rank", "published_rank"}}
	var published []listed
	for i, name := range named {
		if name != "" {
			published = append(published, listed{Name: name, Rank: i + 1})
		}
	}
	shown, shared := slices.Clone(top(ours, 10)), 0
	for _, line := range published {
		if rankOf(top(ours, 10), line.Name) != nil {
			shared++
		} else {
			shown = append(shown, line)
		}
	}
	for _, line := range shown {
		section.Rows = append(section.Rows, []any{line.Name, rankOf(ours, line.Name), rankOf(degree, line.Name), rankOf(published, line.Name)})
	}
	section.Findings = []string{
		fmt.Sprintf("The paper names the %d of its top 10 that it confirmed in the literature. Our top 10 has %d of them.", len(published), shared),
		"The others follow below it, with no rank if rflda already has the pair or lacks the name. No literature was searched here.",
	}
	return section
}
