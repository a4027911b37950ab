package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/catalog"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load"
	"github.com/lncast/lncast/models/modelfile"
	"github.com/lncast/lncast/models/rank"
)

// sourceFlags say where a command's trained model comes from, and which lncRNAs it is asked about.
type sourceFlags struct {
	runFlags
	data               dataFlags
	from, newSequences string
}

func (f *sourceFlags) register(cmd *cobra.Command, modelHelp string) {
	cmd.Flags().Var(onlyOnce{&f.from}, "from", "use the model and data in `FILE`, as written by train")
	cmd.Flags().Var(onlyOnce{&f.newSequences}, "new-sequences", "ask about the lncRNAs in `FILE` (FASTA), by their sequences alone")
	f.runFlags.register(cmd, modelHelp)
	f.data.register(cmd)
}

// inputs returns the files that open has read.
func (f *sourceFlags) inputs() []string { return append(f.data.inputs(), f.from, f.newSequences) }

// source is a model that may still have to be trained, so that a query can be checked first.
type source struct {
	*modelfile.File
	// subjects holds the lncRNAs to ask about: Data, or else the new sequences.
	subjects *dataset.Dataset
}

// open reads all the inputs, and trains nothing. readsSequences says that the command cannot do without sequences.
func (f *sourceFlags) open(cmd *cobra.Command, readsSequences bool) (source, error) {
	fallback := catalog.Default
	if readsSequences || f.newSequences != "" {
		fallback = catalog.DefaultForSequences
	}
	file, err := f.modelFile(cmd, fallback)
	if err != nil {
		return source{}, err
	}
	s := source{file, file.Data}
	if f.newSequences == "" {
		return s, nil
	}
	records, notes, err := load.ReadSequences(cmd.Context(), f.newSequences, cmd.InOrStdin())
	if err != nil {
		return source{}, err
	}
	for _, text := range notes {
		note(cmd, "%s", text)
	}
	if s.subjects, err = rank.Newcomers(file.Data, records); err == nil {
		err = s.checkSequences(models.OrAll(nil, len(records)))
	}
	if err != nil {
		return source{}, fmt.Errorf("%s: %w", f.newSequences, err)
	}
	return s, nil
}

func (f *sourceFlags) modelFile(cmd *cobra.Command, fallback string) (*modelfile.File, error) {
	fromFile := cmd.Flags().Changed("from")
	if fromFile && (f.data.given() || f.names != nil || f.settings != nil || cmd.Flags().Changed("seed")) {
		return nil, usageErrorf("--from brings its own data, model, settings and seed; leave those flags out")
	}
	model, err := f.model(fallback)
	if err != nil {
		return nil, err
	}
	if fromFile {
		return modelfile.Load(f.from)
	}
	data, err := f.data.loadFor(cmd, model)
	return &modelfile.File{Model: model, Seed: f.seed, Data: data}, err
}

// checkSequences reports the first of the subjects whose sequence the model will be unable to score.
func (s source) checkSequences(lncRNAs []int) error {
	k, advice := 0, "give --sequences or a dataset that has them when training"
	if kmerLength(s.Model) == 0 {
		advice = fmt.Sprintf("%s does not read them; use --model %s", s.Model.Name(), catalog.DefaultForSequences)
	} else if scorer, trained := s.Trained.(models.SequenceScorer); trained {
		k = scorer.K()
	} else if s.Data.Sequences != nil {
		k = kmerLength(s.Model)
	}
	for i := range lncRNAs {
		if _, err := models.Frequencies(s.subjects, lncRNAs[i:i+1], k); err != nil && k == 0 {
			return fmt.Errorf("%w (%s)", err, advice)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// findDisease reminds a user whose data has no ontology that it may know the disease by another name.
func (s source) findDisease(name string) (int, error) {
	disease, err := s.Data.FindDisease(name)
	if err != nil && s.Data.Hierarchy == nil {
		err = fmt.Errorf("%w (data read with --ontology do also answers to synonyms and DOIDs)", err)
	}
	return disease, err
}

// train fits the model, unless it came from a file.
func (s source) train(cmd *cobra.Command, run models.Run) (err error) {
	if s.Trained == nil {
		s.Trained, err = s.Model.Fit(cmd.Context(), s.Data, run)
	}
	return err
}

// newcomers returns the new sequences, or nil.
func (s source) newcomers() *dataset.Dataset {
	if s.subjects == s.Data {
		return nil
	}
	return s.subjects
}

// readsSequences reports whether the model can, and has had some to learn from.
func (s source) readsSequences() bool { return kmerLength(s.Model) > 0 && s.Data.Sequences != nil }

// sequenceScorer returns the trained model, once checkSequences has passed.
func (s source) sequenceScorer() models.SequenceScorer { return s.Trained.(models.SequenceScorer) }

// scorer scores the subjects.
func (s source) scorer() models.Scorer {
	if s.newcomers() == nil {
		return s.Trained
	}
	return rank.BySequence(s.sequenceScorer(), s.subjects)
}

// diseaseLabel returns a disease's name, with its title if the name is an identifier.
func diseaseLabel(data *dataset.Dataset, disease int) string {
	if title := data.DiseaseTitle(disease); title != "" {
		return fmt.Sprintf("%s (%s)", data.Diseases[disease], title)
	}
	return data.Diseases[disease]
}
