package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/internal/atomicfile"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/catalog"
	"github.com/lncast/lncast/models/explain"
	"github.com/lncast/lncast/models/rank"
)

type explainCommand struct {
	source                  sourceFlags
	format                  outputFormat
	lncRNA, disease, report string
	top, samples            int
}

func newExplainCommand() *cobra.Command {
	var e explainCommand
	cmd := &cobra.Command{
		Use:   "explain --lncrna NAME [--disease NAME]",
		Short: "Say why one pair scored as it did",
		Long: `List the evidence for one pair: the lncRNA's related diseases, similar lncRNAs of the disease, and shared
miRNAs, with their PubMed IDs.

With --model hgcgan and sequences, explain its score by LIME over the lncRNA's k-mer frequencies instead. A k-mer supports
the pair if this lncRNA's level of it, high or low, raises the score above what a typical lncRNA's level would give.`,
		Example: `  lncast explain --associations pairs.csv --lncrna H19 --disease glioma
  lncast explain --model hgcgan --data hgc2 --lncrna CASC9 --disease "acute kidney failure" --report casc9.html`,
		Args: cobra.NoArgs,
		RunE: e.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&e.lncRNA, "lncrna", "", "the lncRNA's `NAME`")
	flags.StringVar(&e.disease, "disease", "", "the disease's `NAME` or identifier (default the lncRNA's best new one)")
	flags.IntVar(&e.top, "top", 10, "list `N` of each kind of evidence or k-mer; 0 lists all")
	flags.IntVar(&e.samples, "samples", explain.DefaultSamples, "score `N` variants of the k-mer frequencies")
	flags.Var(onlyOnce{&e.report}, "report", "also write a page to `FILE.html`")
	e.format.register(cmd)
	e.source.register(cmd, "the `MODEL` (default "+catalog.Default+"; "+catalog.DefaultForSequences+" with --new-sequences or --samples)")
	return cmd
}

// explainedPair is what every explanation starts with.
type explainedPair struct {
	Model, LncRNA, Disease, DiseaseLabel string
	Seed                                 uint64
	Known                                bool
	Rank, Candidates                     int // among the lncRNA's new pairs, or 0
}

// explanation is one of the two kinds: by k-mers, or by known links.
type explanation interface {
	summary() []string
	Cautions() []string
	table() table
	writeReport(w io.Writer) error
}

func (e *explainCommand) run(cmd *cobra.Command, _ []string) error {
	source, question, err := e.prepare(cmd)
	if err != nil {
		return err
	}
	var result explanation
	err = e.source.compute(cmd, source.Seed, append(e.source.inputs(), e.report), func(run models.Run) error {
		if err := source.train(cmd, run); err != nil {
			return err
		}
		pair, err := source.place(cmd.Context(), run, &question)
		if err != nil {
			return err
		}
		if source.readsSequences() {
			result, err = explainByKmers(cmd.Context(), run, source, question, pair, e.top)
		} else {
			result, err = explainByLinks(cmd.Context(), run, source, question, pair, e.top)
		}
		return err
	})
	if err == nil && e.report != "" {
		err = atomicfile.Write(e.report, result.writeReport)
	}
	if err != nil {
		return err
	}
	return e.write(cmd, result)
}

// place ranks the lncRNA's new pairs, and gives a question that has no disease the best of them.
func (s source) place(ctx context.Context, run models.Run, q *explain.Question) (pair explainedPair, err error) {
	ranking, err := rank.Pairs(ctx, run, s.subjects, s.scorer(), rank.Query{LncRNAs: []int{q.LncRNA}})
	if err != nil {
		return pair, err
	}
	for p := range ranking.All() {
		if q.Disease < 0 || q.Disease == p.Disease {
			q.Disease, pair.Rank, pair.Candidates = p.Disease, p.Rank, ranking.Len()
		}
	}
	if q.Disease < 0 {
		return pair, errors.New("every disease is known for this lncRNA; name one with --disease")
	}
	pair.Model, pair.Seed, pair.Known = s.Model.Name(), s.Seed, s.subjects.Associations.Has(q.LncRNA, q.Disease)
	pair.LncRNA, pair.Disease, pair.DiseaseLabel = s.subjects.LncRNAs[q.LncRNA], s.Data.Diseases[q.Disease], diseaseLabel(s.Data, q.Disease)
	return pair, nil
}

// prepare checks all that can be checked before training. The question's Disease is -1 if none is named.
func (e *explainCommand) prepare(cmd *cobra.Command) (s source, q explain.Question, err error) {
	switch {
	case e.lncRNA == "":
		return s, q, usageErrorf("explain needs --lncrna NAME")
	case e.samples < explain.MinSamples || e.samples > explain.MaxSamples:
		return s, q, usageErrorf("--samples must be from %d to %d, not %d", explain.MinSamples, explain.MaxSamples, e.samples)
	case e.top < 0:
		return s, q, checkTop(e.top)
	}
	wantsKmers := cmd.Flags().Changed("samples")
	if s, err = e.source.open(cmd, wantsKmers); err != nil {
		return s, q, err
	}
	q = explain.Question{Newcomers: s.newcomers(), Disease: -1, Samples: e.samples}
	if q.LncRNA, err = s.subjects.FindLncRNA(e.lncRNA); err == nil && (wantsKmers || s.readsSequences()) {
		err = s.checkSequences([]int{q.LncRNA})
	}
	if err == nil && cmd.Flags().Changed("disease") {
		q.Disease, err = s.findDisease(e.disease)
	}
	if err == nil && e.report != "" {
		err = checkOutput(cmd, e.report, e.source.inputs())
	}
	return s, q, err
}

func (e *explainCommand) write(cmd *cobra.Command, r explanation) error {
	switch e.format {
	case formatTable:
		if _, err := io.WriteString(cmd.OutOrStdout(), strings.Join(r.summary(), "\n")+"\n\n"); err != nil {
			return err
		}
	case formatCSV, formatTSV:
		for _, line := range r.summary() {
			note(cmd, "%s", line)
		}
	}
	for _, caution := range r.Cautions() {
		note(cmd, "%s", caution)
	}
	return e.format.write(cmd.OutOrStdout(), r.table())
}

func (r explainedPair) headline() string {
	return printable(fmt.Sprintf("%s and %s: %s", r.LncRNA, r.DiseaseLabel, r.Standing()))
}

// about returns the JSON fields of the pair, with some more.
func (r explainedPair) about(more map[string]any) map[string]any {
	maps.Copy(more, map[string]any{"model": r.Model, "seed": r.Seed, "lncrna": r.LncRNA, "disease": r.Disease, "known": r.Known, "rank": r.Rank})
	return more
}

// Standing says whether the pair is news.
func (r explainedPair) Standing() string {
	switch {
	case r.Known:
		return "a known pair"
	case r.Rank == 0:
		return "implied by a known pair"
	}
	return fmt.Sprintf("a new pair, ranked %d of this lncRNA's %d", r.Rank, r.Candidates)
}
