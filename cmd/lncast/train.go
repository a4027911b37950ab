package main

import (
	"github.com/spf13/cobra"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/catalog"
	"github.com/lncast/lncast/models/modelfile"
)

type trainCommand struct {
	runFlags
	data   dataFlags
	output string
}

func newTrainCommand() *cobra.Command {
	var t trainCommand
	cmd := &cobra.Command{
		Use:   "train -o FILE",
		Short: "Train on all the known pairs and save the model",
		Long: `Train a model and write it, with its settings and its data, to one safetensors file.
predict --from and explain --from then answer from that file alone.`,
		Example: "  lncast train --associations pairs.csv -o model.safetensors",
		Args:    cobra.NoArgs,
		RunE:    t.run,
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVarP(&t.output, "output", "o", "", "write the model to `FILE`")
	t.register(cmd, "the `MODEL`: "+modelNames()+" (default "+catalog.Default+")")
	t.data.register(cmd)
	return cmd
}

func (t *trainCommand) run(cmd *cobra.Command, _ []string) error {
	if t.output == "" || t.output == "-" {
		return usageErrorf("train needs -o FILE, the name of the model file to write")
	}
	model, err := t.model(catalog.Default)
	if err != nil {
		return err
	}
	data, err := t.data.loadFor(cmd, model)
	if err != nil {
		return err
	}
	if err := checkOutput(cmd, t.output, t.data.inputs()); err != nil {
		return err
	}
	file := &modelfile.File{Model: model, Seed: t.seed, Data: data}
	err = t.compute(cmd, t.seed, append(t.data.inputs(), t.output), func(run models.Run) (err error) {
		file.Trained, err = model.Fit(cmd.Context(), data, run)
		return err
	})
	if err != nil {
		return err
	}
	if err := file.Save(t.output); err != nil {
		return err
	}
	note(cmd, "wrote %s, trained on %s, to %s", model.Name(), counted(data.Associations.Count(), "pair"), t.output)
	return nil
}
