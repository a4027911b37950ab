package main

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/catalog"
	"github.com/lncast/lncast/models/explain"
)

//go:embed explain_links.html
var linksPage string

// linked is an explanation by the known links around a pair.
type linked struct {
	explainedPair
	Score                       float32
	KnownDiseases, KnownLncRNAs int
	Groups                      []linkGroup
	hasSequences                bool
}

type linkGroup struct {
	Kind, Title string
	Total       int
	Links       []namedLink
}

type namedLink struct {
	explain.Link
	Name, Why string
}

func explainByLinks(ctx context.Context, run models.Run, s source, q explain.Question, pair explainedPair, top int) (explanation, error) {
	score, err := s.Trained.Score(ctx, run, []int{q.LncRNA}, []int{q.Disease})
	if err != nil {
		return nil, err
	}
	data, links := s.Data, explain.Connections(s.Data, q.LncRNA, q.Disease)
	r := linked{pair, score.Data[0], data.Associations.Degree(q.LncRNA), data.Associations.Transpose().Degree(q.Disease), nil, data.Sequences != nil}
	add := func(kind, title string, links []explain.Link, describe func(l explain.Link) (name, why string)) {
		group := linkGroup{Kind: kind, Title: title, Total: len(links)}
		for _, l := range links[:min(len(links), cmp.Or(top, len(links)))] {
			name, why := describe(l)
			group.Links = append(group.Links, namedLink{l, name, why})
		}
		r.Groups = append(r.Groups, group)
	}
	add("related disease", "Related diseases already linked to "+pair.LncRNA, links.Diseases, func(l explain.Link) (string, string) {
		why := counted(l.Shared, "lncRNA") + " in common"
		if l.Semantic > 0 {
			why += fmt.Sprintf(", similarity %.2f", l.Semantic)
		}
		return diseaseLabel(data, l.Node), why
	})
	add("similar lncRNA", "Similar lncRNAs linked to "+pair.DiseaseLabel, links.LncRNAs, func(l explain.Link) (string, string) {
		return data.LncRNAs[l.Node], counted(l.Shared, "disease") + " in common"
	})
	add("shared miRNA", "miRNAs linked to both", links.MiRNAs, func(l explain.Link) (string, string) {
		return data.MiRNAs[l.Node], "linked to " + counted(data.MiRNADisease.Degree(l.Node), "disease")
	})
	return r, nil
}

func (r linked) summary() []string {
	return []string{
		r.headline(),
		fmt.Sprintf("Score %.4g by %s. The lncRNA is known for %s, and the disease for %s",
			r.Score, r.Model, counted(r.KnownDiseases, "disease"), counted(r.KnownLncRNAs, "lncRNA")),
	}
}

// Cautions say what the evidence leaves out.
func (r linked) Cautions() (cautions []string) {
	if !slices.ContainsFunc(r.Groups, func(g linkGroup) bool { return g.Total > 0 }) {
		cautions = append(cautions, "no known link connects the two, so the score rests on little but how well studied each is")
	}
	if r.Model == catalog.DefaultForSequences {
		cautions = append(cautions, r.Model+" was trained without sequences, so these are known links and not k-mers; see --sequences")
	} else if r.hasSequences {
		cautions = append(cautions, fmt.Sprintf("%s does not read the sequences; --model %s explains by k-mers", r.Model, catalog.DefaultForSequences))
	}
	return cautions
}

func (r linked) table() table {
	var rows [][]any
	for _, group := range r.Groups {
		for _, l := range group.Links {
			rows = append(rows, []any{group.Kind, l.Name, l.Strength, l.Why, strings.Trim(fmt.Sprint(l.PubMed), "[]")})
		}
	}
	return table{
		name: "evidence", columns: []string{"kind", "name", "strength", "why", "pubmed"}, rows: slices.Values(rows),
		about: r.about(map[string]any{"score": r.Score, "known_diseases": r.KnownDiseases, "known_lncrnas": r.KnownLncRNAs}),
	}
}

func (r linked) writeReport(w io.Writer) error { return writePage(w, linksPage, r, nil) }
