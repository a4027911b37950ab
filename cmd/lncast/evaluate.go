package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/catalog"
	"github.com/lncast/lncast/models/evaluate"
)

type evaluateCommand struct {
	runFlags
	data     dataFlags
	format   outputFormat
	plan     evaluate.Plan
	protocol string
}

func newEvaluateCommand() *cobra.Command {
	var e evaluateCommand
	cmd := &cobra.Command{
		Use:   "evaluate",
		Short: "Cross-validate models on the known pairs",
		Long: `Hold out each fold of the known pairs in turn, train on the rest, and measure how the held-out pairs rank.
All the models get the same folds. A setting applies to those that have it.`,
		Example: "  lncast evaluate --model resgcna,degree --associations pairs.csv --folds 10",
		Args:    cobra.NoArgs,
		RunE:    e.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVar(&e.plan.Folds, "folds", 5, "cut the known pairs into `N` folds")
	flags.IntVar(&e.plan.Repeats, "repeats", 1, "cross-validate `N` times, each with new folds")
	flags.StringVar(&e.protocol, "protocol", string(evaluate.HeldOut), "the `PROTOCOL`: held-out, or paper to let embeddings see the held-out pairs")
	e.format.register(cmd)
	e.register(cmd, "the `MODELS`, with commas between: "+modelNames()+" (default "+catalog.Default+")")
	e.data.register(cmd)
	return cmd
}

func (e *evaluateCommand) run(cmd *cobra.Command, _ []string) error {
	e.plan.Protocol = evaluate.Protocol(strings.ToLower(e.protocol))
	if err := e.plan.Validate(); err != nil {
		return usageError{err}
	}
	chosen, err := e.models(catalog.Default)
	if err != nil {
		return err
	}
	data, err := e.data.load(cmd)
	if err != nil {
		return err
	}
	var results []evaluate.Result
	err = e.compute(cmd, e.seed, func(run models.Run) (err error) {
		results, err = evaluate.CrossValidate(cmd.Context(), run, data, e.plan, chosen...)
		return err
	})
	if err != nil {
		return err
	}

	var rows [][]any
	for _, r := range results {
		protocol, m := string(r.Protocol), r.Mean
		if r.Protocol == evaluate.Paper {
			protocol += " (optimistic)"
			note(cmd, "%s's figures are optimistic: under the paper's protocol its embeddings have seen the held-out pairs", r.Model)
		}
		rows = append(rows, []any{r.Model, protocol, m.AUC, m.AP, m.AUPRBalanced, m.RecallAt20, m.AUCDegreeMatched})
	}
	return e.format.write(cmd.OutOrStdout(), table{
		name:    "results",
		columns: []string{"model", "protocol", "auc", "ap", "aupr_balanced", "recall_at_20", "auc_degree_matched"},
		rows:    slices.Values(rows),
		about:   map[string]any{"folds": e.plan.Folds, "repeats": e.plan.Repeats, "seed": e.seed},
	})
}
