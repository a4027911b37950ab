package study

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/baseline"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/explain"
	"github.com/lncast/lncast/models/rank"
	"github.com/lncast/lncast/models/tasks"
	"github.com/lncast/lncast/tensor"
)

const (
	explainedLncRNA, explainedDisease = "CASC9", "acute kidney failure"
	newLncRNA                         = "CYTOR" // linc00152's present symbol
	listedDisease                     = "breast cancer"
	listLength                        = 20
)

// hgcGANCases lays out the explanation of CASC9 and the two case studies.
func (s *Study) hgcGANCases(data string, modes []mode) {
	var methods []string
	ask := func(method string, model models.Model, subjects ...string) {
		whole := cases{data: data}
		for _, subject := range subjects {
			whole.keys = append(whole.keys, caseKey(method, subject, false))
		}
		whole.start = func(ctx context.Context, run models.Run, all *dataset.Dataset) (tasks.Worker, error) {
			trained, err := model.Fit(ctx, all, run)
			return func(ctx context.Context, task int) (any, error) {
				if subjects[task] == explainedLncRNA {
					return explainPair(ctx, run, trained.(models.SequenceScorer), all)
				}
				return listLncRNAs(ctx, run, trained, all, all, listedDisease)
			}, err
		}
		unseen := cases{data, []string{caseKey(method, newLncRNA, true)}, func(_ context.Context, run models.Run, all *dataset.Dataset) (tasks.Worker, error) {
			return func(ctx context.Context, _ int) (any, error) { return listForNewcomer(ctx, run, model, all) }, nil
		}}
		s.cases, methods = append(s.cases, whole, unseen), append(methods, method)
	}
	for _, m := range modes {
		ask(m.label, s.model(s.spec.Models[0], m.changes...), listedDisease, explainedLncRNA)
	}
	ask(baselineName, baseline.Degree{}, listedDisease)

	s.section("casc9", func(r *results) Section { return explanationSection(r, methods[:len(modes)]) })
	s.section("linc00152", func(r *results) Section {
		section, lists := sideBySide(r, methods, newLncRNA, true)
		section.Title = "Diseases for linc00152, from its sequence alone"
		section.Findings = []string{"The paper confirms 19 of its top 20, by Lnc2Cancer and the literature. Here the lncRNA, which hgc2 has as CYTOR, " +
			"is taken out of the training data, and a * marks a disease that hgc2 has for it."}
		for i, list := range lists {
			section.Findings = append(section.Findings, fmt.Sprintf("Here (%s) the top 20 has %d of its %d diseases.", methods[i], hits(top(list, listLength)), hits(list)))
		}
		return section
	})
	s.section("breast", func(r *results) Section {
		section, lists := sideBySide(r, methods, listedDisease, false)
		section.Title = "New lncRNAs for breast cancer"
		section.Findings = []string{"The paper confirms 17 of its top 20 in the literature, and its text names none. No literature was searched here."}
		for i, list := range lists[:len(modes)] {
			own := slices.DeleteFunc(slices.Clone(top(list, listLength)), func(l listed) bool { return rankOf(top(lists[len(modes)], listLength), l.Name) != nil })
			section.Findings = append(section.Findings, fmt.Sprintf("Here (%s) %d of the top 20 are not in the degree product's.", methods[i], len(own)))
		}
		return section
	})
}

// sideBySide makes a table of the methods' top names.
func sideBySide(r *results, methods []string, subject string, removed bool) (section Section, lists [][]listed) {
	section.Columns = append([]string{"place"}, methods...)
	for place := range listLength {
		section.Rows = append(section.Rows, append([]any{place + 1}, make([]any, len(methods))...))
	}
	for i, method := range methods {
		lists = append(lists, decode[[]listed](r, caseKey(method, subject, removed)))
		for place, line := range top(lists[i], listLength) {
			if section.Rows[place][i+1] = line.Name; line.Hit {
				section.Rows[place][i+1] = line.Name + " *"
			}
		}
	}
	return section, lists
}

// listForNewcomer trains without the new lncRNA, and ranks all diseases for it.
func listForNewcomer(ctx context.Context, run models.Run, model models.Model, all *dataset.Dataset) ([]listed, error) {
	lncRNA, err := all.FindLncRNA(newLncRNA)
	if err != nil {
		return nil, err
	}
	diseases := models.OrAll(nil, len(all.Diseases))
	trained, err := model.Fit(ctx, all.Subset(slices.Delete(models.OrAll(nil, len(all.LncRNAs)), lncRNA, lncRNA+1), diseases), run)
	if err != nil {
		return nil, err
	}
	newcomer := all.Subset([]int{lncRNA}, diseases).WithAssociations(tensor.NewCSR(1, len(diseases), nil))
	var scorer models.Scorer = trained // the degree product orders the diseases alike for any lncRNA
	if reader, ok := trained.(models.SequenceScorer); ok {
		scorer = rank.BySequence(reader, newcomer)
	}
	ranking, err := rank.Pairs(ctx, run, newcomer, scorer, rank.Query{})
	if err != nil {
		return nil, err
	}
	var list []listed
	for p := range ranking.All() {
		list = append(list, listed{all.Diseases[p.Disease], p.Rank, all.Associations.Has(lncRNA, p.Disease)})
	}
	return list, nil
}

// explained is the record of the explained pair.
type explained struct {
	Diseases []listed          `json:"diseases"`
	Kmers    [2][]explain.Kmer `json:"kmers"` // supporting and opposing
}

func explainPair(ctx context.Context, run models.Run, model models.SequenceScorer, data *dataset.Dataset) (record explained, err error) {
	var q explain.Question
	if q.LncRNA, err = data.FindLncRNA(explainedLncRNA); err != nil {
		return record, err
	}
	if q.Disease, err = data.FindDisease(explainedDisease); err != nil {
		return record, err
	}
	ranking, err := rank.Pairs(ctx, run, data, model, rank.Query{LncRNAs: []int{q.LncRNA}})
	if err != nil {
		return record, err
	}
	for p := range ranking.All() {
		record.Diseases = append(record.Diseases, listed{Name: data.Diseases[p.Disease], Rank: p.Rank})
	}
	e, err := explain.Sequence(ctx, run, data, model, q)
	if err != nil {
		return record, err
	}
	record.Kmers = [2][]explain.Kmer{e.Supporting(10), e.Opposing(10)}
	return record, nil
}

func explanationSection(r *results, methods []string) Section {
	section := Section{
		Title:    "The k-mers behind CASC9 and acute kidney failure",
		Columns:  []string{"effect", "method", "kmers", "also_published", "a", "c", "g", "t"},
		Findings: []string{"The paper ranks acute kidney failure first for CASC9, supported by k-mers rich in A and G and opposed by those rich in C and G."},
	}
	var records []explained
	for _, method := range methods {
		record := decode[explained](r, caseKey(method, explainedLncRNA, false))
		if records = append(records, record); len(record.Diseases) > 0 {
			section.Findings = append(section.Findings, fmt.Sprintf("Here (%s) it ranks %v of CASC9's %d new diseases, and %s is first.",
				method, rankOf(record.Diseases, explainedDisease), len(record.Diseases), record.Diseases[0].Name))
		}
	}
	for side, published := range []string{"AAA GGG GCG ATA TCA CGG ACA CTG ATT AAG", "CCA CCC TAT TCC CGC ACC ATG GTG GGC GGT"} {
		add := func(method string, kmers []explain.Kmer) {
			var names []string
			shared := 0
			for _, kmer := range kmers {
				if names = append(names, kmer.Name); slices.Contains(strings.Fields(published), kmer.Name) {
					shared++
				}
			}
			shares := explain.Composition(kmers)
			section.Rows = append(section.Rows, []any{
				[]string{"supporting", "opposing"}[side], method, strings.Join(names, " "), shared, shares[0], shares[1], shares[2], shares[3],
			})
		}
		var quoted []explain.Kmer
		for name := range strings.FieldsSeq(published) {
			quoted = append(quoted, explain.Kmer{Name: name})
		}
		add("published", quoted)
		for i, method := range methods {
			add(method, records[i].Kmers[side])
		}
	}
	return section
}
