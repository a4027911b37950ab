package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/models/study"
)

type sweepCommand struct {
	foldFlags
	grid []string
}

func newSweepCommand() *cobra.Command {
	var s sweepCommand
	cmd := &cobra.Command{
		Use:   "sweep --grid KEY=A,B,C",
		Short: "Evaluate a model at every point of a grid of settings",
		Long: `Evaluate every combination of the grid's values on the same folds, with points and folds side by side.
With --log, each result is saved as it comes, and the same command resumes where a killed run stopped.`,
		Example: "  lncast sweep --model resgcna --data rflda --grid width=32,64,128 --grid layers=1,2 --log sweep.jsonl",
		Args:    cobra.NoArgs,
		RunE:    s.run,
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringArrayVar(&s.grid, "grid", nil, "try each value of a setting, as `KEY=A,B,C` (repeatable)")
	s.register(cmd)
	return cmd
}

func (s *sweepCommand) run(cmd *cobra.Command, _ []string) error {
	spec, err := s.spec(cmd, study.Sweep)
	if err != nil {
		return err
	}
	if s.grid == nil {
		return usageErrorf("sweep needs --grid KEY=A,B,C")
	}
	for _, text := range s.grid {
		key, values, found := strings.Cut(text, "=")
		if !found {
			return usageErrorf("--grid %q: want KEY=A,B,C, such as width=32,64,128", text)
		}
		if slices.ContainsFunc(s.settings, func(setting string) bool { return sameKey(setting, text) }) {
			return usageErrorf("both --set and --grid have %s; leave one out", strings.TrimSpace(key))
		}
		spec.Grid = append(spec.Grid, study.Axis{Key: key, Values: strings.Split(values, ",")})
	}
	if _, err := study.New(spec); err != nil {
		return usageError{err}
	}
	j, err := s.open(cmd, spec)
	if err != nil {
		return err
	}
	if s.log == "" && s.shard.Count == 0 {
		note(cmd, "with --log FILE, a sweep saves each result as it comes and can be resumed")
	}
	return s.carryOut(cmd, j)
}

// sameKey compares what two texts have before their "=".
func sameKey(a, b string) bool {
	a, _, _ = strings.Cut(a, "=")
	b, _, _ = strings.Cut(b, "=")
	return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b))
}
