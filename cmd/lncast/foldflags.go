package main

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/internal/atomicfile"
	"github.com/lncast/lncast/models/catalog"
	"github.com/lncast/lncast/models/evaluate"
	"github.com/lncast/lncast/models/load"
	"github.com/lncast/lncast/models/study"
)

// foldFlags are the flags of the commands that try models on the folds of one dataset.
type foldFlags struct {
	studyFlags
	data                    dataFlags
	plan                    evaluate.Plan
	protocol, split         string
	foldsFrom, exportedFile string
}

func (f *foldFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.split, "split", string(evaluate.ByPairs),
		"`WHAT` to hold out: pairs, whole lncRNAs (lncrna), whole diseases (disease), both, or what was found after a year (year=2018)")
	flags.IntVar(&f.plan.Folds, "folds", 5, "cut the data into `N` folds")
	flags.IntVar(&f.plan.Repeats, "repeats", 1, "cross-validate `N` times, each with new folds")
	flags.StringVar(&f.protocol, "protocol", string(evaluate.HeldOut), "the `PROTOCOL`: held-out, or paper to let embeddings see the held-out pairs")
	flags.Var(onlyOnce{&f.foldsFrom}, "folds-from", "use the folds in `FILE`, a table with the columns fold, lncrna and disease")
	flags.Var(onlyOnce{&f.exportedFile}, "export-folds", "also write the folds to `FILE`, as CSV, or TSV if it ends in .tsv")
	f.studyFlags.register(cmd, "the `MODELS`, with commas between: "+modelNames()+" (default "+catalog.Default+")")
	f.data.register(cmd)
}

// spec checks the flags, before any file is read.
func (f *foldFlags) spec(cmd *cobra.Command, kind study.Kind) (study.Spec, error) {
	changed := cmd.Flags().Changed
	f.plan.Protocol = evaluate.Protocol(strings.ToLower(f.protocol))
	f.plan.Split = evaluate.Scheme(strings.ToLower(strings.ReplaceAll(f.split, " ", "")))
	switch err := f.plan.Validate(); {
	case err != nil:
		return study.Spec{}, usageError{err}
	case changed("folds-from") && slices.ContainsFunc([]string{"split", "folds", "repeats"}, changed):
		return study.Spec{}, usageErrorf("--folds-from brings its own folds; leave out --split, --folds and --repeats")
	case f.plan.Split.Year() > 0 && changed("folds") && f.plan.Folds != 1:
		return study.Spec{}, usageErrorf("a split by year has one fold; leave out --folds")
	}
	spec, err := f.newSpec(kind, catalog.Default)
	spec.Plan = f.plan
	return spec, err
}

// open reads the data and makes its folds.
func (f *foldFlags) open(cmd *cobra.Command, spec study.Spec) (*job, error) {
	chosen, err := f.models(catalog.Default)
	if err != nil {
		return nil, err
	}
	data, err := f.data.loadFor(cmd, chosen...)
	if err != nil {
		return nil, err
	}
	j := &job{spec: spec, files: f.data.inputs(), notes: f.data.report.Notes()}
	j.spec.Data = []study.Fingerprint{study.NewFingerprint("", data)}
	var folds *evaluate.Folds
	if cmd.Flags().Changed("folds-from") {
		if folds, err = load.ReadFolds(cmd.Context(), f.foldsFrom, data); err == nil {
			j.files, j.spec.Plan.Split, j.spec.OutsideFolds = append(j.files, f.foldsFrom), "outside", study.HashFolds(folds)
		}
	} else {
		folds, err = f.plan.Cut(data, f.seed)
	}
	if err != nil {
		return nil, err
	}
	for _, text := range folds.Notes {
		note(cmd, "%s", text)
	}
	j.inputs.Folds, j.notes = folds, append(j.notes, folds.Notes...)
	j.spec.Plan.Folds, j.spec.Plan.Repeats = folds.PerRepeat, folds.Repeats
	if f.exportedFile != "" {
		j.extraOutput, j.writeExtra = f.exportedFile, func() error { return exportFolds(f.exportedFile, folds) }
	}
	return j, nil
}

func exportFolds(path string, folds *evaluate.Folds) error {
	format := formatCSV
	if strings.EqualFold(filepath.Ext(path), ".tsv") {
		format = formatTSV
	}
	columns, rows := load.FoldRows(folds)
	return atomicfile.Write(path, func(w io.Writer) error { return format.write(w, table{columns: columns, rows: rows}) })
}
