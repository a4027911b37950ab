package main

import (
	"github.com/spf13/cobra"

	"github.com/lncast/lncast/models/study"
)

type evaluateCommand struct {
	foldFlags
	scores scoreFiles
}

func newEvaluateCommand() *cobra.Command {
	var e evaluateCommand
	cmd := &cobra.Command{
		Use:   "evaluate",
		Short: "Cross-validate models on the known pairs",
		Long: `Hold out each fold of the known pairs in turn, train on the rest, and measure how the held-out pairs rank.
All the models get the same folds, and the degree baseline always stands beside them. A setting applies to those that have it.`,
		Example: `  lncast evaluate --model resgcna,hgcgan --associations pairs.csv --folds 10 --report results.html
  lncast evaluate --associations export.xlsx --split year=2018
  lncast evaluate --data rflda --folds-from folds.csv --scores 'theirs=scores-{fold}.csv'`,
		Args: cobra.NoArgs,
		RunE: e.run,
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringArrayVar(&e.scores.given, "scores", nil,
		"compare another method, as `NAME=FILE`: a matrix of scores for each fold, with {fold} and {repeat} in FILE (repeatable)")
	e.register(cmd)
	return cmd
}

func (e *evaluateCommand) run(cmd *cobra.Command, _ []string) error {
	spec, err := e.spec(cmd, study.Comparison)
	if err != nil {
		return err
	}
	if err := e.scores.parse(); err != nil {
		return err
	}
	j, err := e.open(cmd, spec)
	if err != nil {
		return err
	}
	if err := e.scores.join(j); err != nil {
		return err
	}
	return e.carryOut(cmd, j)
}
