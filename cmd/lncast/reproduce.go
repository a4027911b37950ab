package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/models/catalog"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/study"
)

type reproduceCommand struct {
	studyFlags
	quick bool
}

func newReproduceCommand() *cobra.Command {
	var r reproduceCommand
	cmd := &cobra.Command{
		Use:   "reproduce resgcna|hgcgan",
		Short: "Run a paper's experiments and set our numbers beside its numbers",
		Long: `Run every experiment of a paper on the named public datasets (see lncast data).
A --set changes the model in all of them, except where an experiment varies that setting.`,
		Example:   "  lncast reproduce resgcna --quick\n  lncast reproduce hgcgan --log hgcgan.jsonl --report hgcgan.html",
		Args:      cobra.ExactArgs(1),
		ValidArgs: []string{"resgcna", "hgcgan"},
		RunE:      r.run,
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().BoolVar(&r.quick, "quick", false, "train briefly, on two folds and a part of each grid")
	r.register(cmd, "")
	cmd.Flags().Lookup("model").Hidden = true
	return cmd
}

func (r *reproduceCommand) run(cmd *cobra.Command, args []string) error {
	if r.names != nil {
		return usageErrorf("the paper decides the model; leave out --model")
	}
	name := args[0]
	if model, err := catalog.New(name); err == nil {
		name = model.Name()
	}
	paper, err := study.FindPaper(name)
	if err != nil {
		return usageError{err}
	}
	if r.quick {
		r.settings = slices.Concat(paper.Quick, r.settings)
	}
	j := &job{inputs: study.Inputs{Data: map[string]*dataset.Dataset{}}}
	if j.spec, err = r.newSpec(study.Reproduction, paper.Model); err != nil {
		return err
	}
	j.spec.Quick = r.quick
	for _, name := range paper.Datasets {
		data, report, err := study.LoadDataset(cmd.Context(), name)
		if errors.Is(err, study.ErrAbsent) {
			continue
		} else if err != nil {
			return err
		}
		j.inputs.Data[name], j.spec.Data = data, append(j.spec.Data, study.NewFingerprint(name, data))
		credit := name + ": " + report.Notes()[0] // a dataset's credit comes first
		note(cmd, "%s", credit)
		j.files, j.notes = append(j.files, report.Inputs...), append(j.notes, credit)
	}
	return r.carryOut(cmd, j)
}
