package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/catalog"
	"github.com/lncast/lncast/models/rank"
)

type predictCommand struct {
	source            sourceFlags
	format            outputFormat
	lncRNAs, diseases []string
	query             rank.Query
}

func newPredictCommand() *cobra.Command {
	var p predictCommand
	cmd := &cobra.Command{
		Use:   "predict",
		Short: "Rank the unknown lncRNA-disease pairs",
		Long: `Train a model, or load one with --from, and list the likeliest pairs that are not yet known.
A score only ranks pairs within one model; it is not a probability.`,
		Example: `  lncast predict --associations pairs.csv --disease "prostate cancer"
  lncast predict --from model.safetensors --lncrna H19 --top 0 --format csv`,
		Args: cobra.NoArgs,
		RunE: p.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&p.diseases, "disease", nil, "list only the disease with this `NAME` or identifier (repeatable)")
	flags.StringArrayVar(&p.lncRNAs, "lncrna", nil, "list only the lncRNA with this `NAME` (repeatable)")
	flags.IntVar(&p.query.Top, "top", 20, "list the best `N` pairs; 0 lists all")
	flags.BoolVar(&p.query.Implied, "include-implied", false, "also list a disease that is an ancestor of one known for the lncRNA")
	p.format.register(cmd)
	p.source.register(cmd, "the `MODEL`: "+modelNames()+" (default "+catalog.Default+", or "+catalog.DefaultForSequences+" for new sequences)")
	return cmd
}

func (p *predictCommand) run(cmd *cobra.Command, _ []string) error {
	if err := checkTop(p.query.Top); err != nil {
		return err
	}
	source, err := p.source.open(cmd, false)
	if err != nil {
		return err
	}
	if p.query.LncRNAs, err = findAll(p.lncRNAs, source.subjects.FindLncRNA); err != nil {
		return err
	}
	if p.query.Diseases, err = findAll(p.diseases, source.findDisease); err != nil {
		return err
	}
	if err := p.query.Validate(source.subjects); err != nil {
		return err
	}
	p.noteOnQuery(cmd, source)

	var ranking *rank.Ranking
	err = p.source.compute(cmd, source.Seed, p.source.inputs(), func(run models.Run) (err error) {
		if err = source.train(cmd, run); err == nil {
			ranking, err = rank.Pairs(cmd.Context(), run, source.subjects, source.scorer(), p.query)
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := p.format.write(cmd.OutOrStdout(), predictionTable(source, ranking)); err != nil {
		return err
	}
	noteOnRanking(cmd, ranking)
	return nil
}

func checkTop(top int) error {
	if top < 0 {
		return usageErrorf("--top must be 0 (for all) or more, not %d", top)
	}
	return nil
}

// findAll returns nil for no names.
func findAll(names []string, find func(name string) (int, error)) (nodes []int, err error) {
	for _, name := range names {
		node, err := find(name)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, node)
	}
	return nodes, nil
}

func (p *predictCommand) noteOnQuery(cmd *cobra.Command, s source) {
	for _, disease := range p.query.Diseases {
		if s.Data.Hierarchy != nil && s.Data.Hierarchy.Terms[disease] < 0 {
			note(cmd, "%s is not in the ontology, so pairs known under another name for it may be listed", diseaseLabel(s.Data, disease))
		}
		if !slices.Contains(s.Data.Associations.Columns, int32(disease)) {
			note(cmd, "%s has no known lncRNA, so its list rests on little evidence", diseaseLabel(s.Data, disease))
		}
	}
	if newcomers := s.newcomers(); newcomers != nil && newcomers.Associations.Count() > 0 {
		first := newcomers.LncRNAs[slices.IndexFunc(newcomers.Associations.Offsets, func(end int32) bool { return end > 0 })-1]
		note(cmd, "some new sequences, such as %s, are named like an lncRNA of the training data; left out as known: %s",
			first, counted(newcomers.Associations.Count(), "pair"))
	}
}

func noteOnRanking(cmd *cobra.Command, ranking *rank.Ranking) {
	if ranking.Len() == 0 {
		note(cmd, "every pair asked for is already known or implied")
	}
	if ranking.Implied > 0 {
		note(cmd, "left out %s whose lncRNA is known for a more specific disease (see --include-implied)", counted(ranking.Implied, "pair"))
	}
	if ranking.TiedBeyond > 0 {
		note(cmd, "the last score is shared by %s beyond the list; ties are in order of name (see --top)", counted(ranking.TiedBeyond, "pair"))
	}
}

func predictionTable(s source, ranking *rank.Ranking) table {
	data, neighbours := s.subjects, rank.NewNeighbours(s.Data)
	titled := slices.ContainsFunc(data.DiseaseTitles, func(title string) bool { return title != "" })
	columns := []string{"rank", "lncrna", "disease", "disease_name", "score", "known_diseases", "nearest_known", "nearest_name", "similarity"}
	if !titled {
		columns = slices.DeleteFunc(columns, func(name string) bool { return name == "disease_name" || name == "nearest_name" })
	}
	names := func(row []any, disease int) []any {
		name, title := any(nil), any(nil)
		if disease >= 0 {
			name, title = data.Diseases[disease], data.DiseaseTitle(disease)
		}
		if titled {
			return append(row, name, title)
		}
		return append(row, name)
	}
	return table{
		name: "predictions", columns: columns,
		about: map[string]any{"model": s.Model.Name(), "seed": s.Seed},
		rows: func(yield func([]any) bool) {
			var row []any
			for p := range ranking.All() {
				known := data.Associations.Row(p.LncRNA)
				nearest, similarity := neighbours.Nearest(p.Disease, known)
				row = names(append(row[:0], p.Rank, data.LncRNAs[p.LncRNA]), p.Disease)
				if row = append(names(append(row, p.Score, len(known)), nearest), similarity); nearest < 0 {
					row[len(row)-1] = nil
				}
				if !yield(row) {
					return
				}
			}
		},
	}
}
