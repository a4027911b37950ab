package study

import (
	"context"
	"slices"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/rank"
)

// listed is one line of a case study's ranked list.
type listed struct {
	Name string `json:"name"`
	Rank int    `json:"rank"`
	// Hit marks a pair that the data has and the training had not.
	Hit bool `json:"hit,omitempty"`
}

// listLncRNAs ranks all the lncRNAs that train does not give a disease. Like the papers, it keeps implied pairs.
func listLncRNAs(ctx context.Context, run models.Run, scorer models.Scorer, train, truth *dataset.Dataset, name string) ([]listed, error) {
	disease, err := train.FindDisease(name)
	if err != nil {
		return nil, err
	}
	ranking, err := rank.Pairs(ctx, run, train, scorer, rank.Query{Diseases: []int{disease}, Implied: true})
	if err != nil {
		return nil, err
	}
	var list []listed
	for p := range ranking.All() {
		list = append(list, listed{train.LncRNAs[p.LncRNA], p.Rank, truth.Associations.Has(p.LncRNA, disease)})
	}
	return list, nil
}

func top(list []listed, count int) []listed { return list[:min(count, len(list))] }

func hits(list []listed) (count int) {
	for _, line := range list {
		if line.Hit {
			count++
		}
	}
	return count
}

// rankOf returns the cell of a name's rank, which is empty if the list lacks it.
func rankOf(list []listed, name string) any {
	if at := slices.IndexFunc(list, func(l listed) bool { return dataset.Fold(l.Name) == dataset.Fold(name) }); at >= 0 {
		return list[at].Rank
	}
	return nil
}
