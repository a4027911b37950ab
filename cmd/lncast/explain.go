package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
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
		Short: "Say which k-mers of an lncRNA move its score for a disease",
		Long: `Explain one pair's score by LIME over the lncRNA's k-mer frequencies. A k-mer supports the pair if this
lncRNA's level of it, high or low, raises the score above what a typical lncRNA's level would give.`,
		Example: `  lncast explain --data hgc2 --lncrna CASC9 --disease "acute kidney failure" --report casc9.html`,
		Args:    cobra.NoArgs,
		RunE:    e.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&e.lncRNA, "lncrna", "", "the lncRNA's `NAME`")
	flags.StringVar(&e.disease, "disease", "", "the disease's `NAME` or identifier (default the lncRNA's best new one)")
	flags.IntVar(&e.top, "top", 10, "list `N` supporting and N opposing k-mers; 0 lists all")
	flags.IntVar(&e.samples, "samples", explain.DefaultSamples, "score `N` variants of the k-mer frequencies")
	flags.StringVar(&e.report, "report", "", "also write a page with the coloured sequence and charts to `FILE.html`")
	e.format.register(cmd)
	e.source.register(cmd, "the `MODEL`, which must read sequences (default "+catalog.DefaultForSequences+")")
	return cmd
}

// explained is an explanation with all that is shown beside it.
type explained struct {
	*explain.Explanation
	Model, LncRNA, Disease, DiseaseLabel string
	Seed                                 uint64
	Known                                bool
	Rank, Candidates                     int // among the lncRNA's new pairs, or 0
	Sides                                [2]side
}

// side is the supporting or the opposing k-mers that are listed.
type side struct {
	Effect string
	Kmers  []explain.Kmer
}

// Composition returns the share of each base, by its letter.
func (s side) Composition() map[string]float64 {
	shares := map[string]float64{}
	for i, share := range explain.Composition(s.Kmers) {
		shares[explain.Bases[i:i+1]] = share
	}
	return shares
}

func (e *explainCommand) run(cmd *cobra.Command, _ []string) error {
	source, question, err := e.prepare(cmd)
	if err != nil {
		return err
	}
	result := explained{Model: source.Model.Name(), Seed: source.Seed}
	err = e.source.compute(cmd, source.Seed, func(run models.Run) error {
		if err := source.train(cmd, run); err != nil {
			return err
		}
		ranking, err := rank.Pairs(cmd.Context(), run, source.subjects, source.scorer(), rank.Query{LncRNAs: []int{question.LncRNA}})
		if err != nil {
			return err
		}
		for p := range ranking.All() {
			if question.Disease < 0 || question.Disease == p.Disease {
				question.Disease, result.Rank, result.Candidates = p.Disease, p.Rank, ranking.Len()
			}
		}
		if question.Disease < 0 {
			return errors.New("every disease is known for this lncRNA; name one with --disease")
		}
		result.Explanation, err = explain.Sequence(cmd.Context(), run, source.Data, source.sequenceScorer(), question)
		return err
	})
	if err != nil {
		return err
	}
	result.LncRNA, result.Disease = source.subjects.LncRNAs[question.LncRNA], source.Data.Diseases[question.Disease]
	result.DiseaseLabel = diseaseLabel(source.Data, question.Disease)
	result.Known = source.subjects.Associations.Has(question.LncRNA, question.Disease)
	result.Sides = [2]side{{"supporting", result.Supporting(e.top)}, {"opposing", result.Opposing(e.top)}}

	if e.report != "" {
		if err := atomicfile.Write(e.report, result.writeReport); err != nil {
			return err
		}
	}
	return e.write(cmd, result)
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
	if s, err = e.source.open(cmd, true); err != nil {
		return s, q, err
	}
	q = explain.Question{Newcomers: s.newcomers(), Disease: -1, Samples: e.samples}
	if q.LncRNA, err = s.subjects.FindLncRNA(e.lncRNA); err == nil {
		err = s.checkSequences([]int{q.LncRNA})
	}
	if err == nil && cmd.Flags().Changed("disease") {
		q.Disease, err = s.Data.FindDisease(e.disease)
	}
	if err == nil && e.report != "" {
		err = checkOutput(cmd, e.report, append(e.source.data.inputs(), e.source.from, e.source.newSequences))
	}
	return s, q, err
}

func (e *explainCommand) write(cmd *cobra.Command, r explained) error {
	var rows [][]any
	composition := map[string]any{}
	for _, side := range r.Sides {
		composition[side.Effect] = side.Composition()
		for _, kmer := range side.Kmers {
			rows = append(rows, []any{side.Effect, kmer.Name, kmer.Weight, kmer.Frequency, kmer.Typical})
		}
	}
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
	return e.format.write(cmd.OutOrStdout(), table{
		name: "kmers", columns: []string{"effect", "kmer", "weight", "frequency", "typical"}, rows: slices.Values(rows),
		about: map[string]any{
			"model": r.Model, "seed": r.Seed, "lncrna": r.LncRNA, "disease": r.Disease, "known": r.Known, "rank": r.Rank, "k": r.K,
			"samples": r.Samples, "score": r.Score, "typical_score": r.TypicalScore, "r2": r.R2, "composition": composition,
		},
	})
}

func (r explained) summary() []string {
	lines := []string{
		printable(fmt.Sprintf("%s and %s: %s", r.LncRNA, r.DiseaseLabel, r.Standing())),
		fmt.Sprintf("Score %.4g, against %.4g with typical %d-mers", r.Score, r.TypicalScore, r.K),
		fmt.Sprintf("Surrogate R² %.3f on %d samples", r.R2, r.Samples),
	}
	for _, side := range r.Sides {
		shares := explain.Composition(side.Kmers)
		lines = append(lines, fmt.Sprintf("Bases of the %s k-mers: A %.0f%%, C %.0f%%, G %.0f%%, T %.0f%%",
			side.Effect, 100*shares[0], 100*shares[1], 100*shares[2], 100*shares[3]))
	}
	return lines
}

// Standing says whether the pair is news.
func (r explained) Standing() string {
	switch {
	case r.Known:
		return "a known pair"
	case r.Rank == 0:
		return "implied by a known pair"
	}
	return fmt.Sprintf("a new pair, ranked %d of this lncRNA's %d", r.Rank, r.Candidates)
}

// Cautions are the reasons, if any, to read little into the weights.
func (r explained) Cautions() (cautions []string) {
	const poorFit = 0.5
	if len(r.Sides[0].Kmers)+len(r.Sides[1].Kmers) == 0 {
		return []string{"the score does not change with the sequence, so no k-mer supports or opposes it"}
	}
	if r.R2 < poorFit {
		cautions = append(cautions, "the surrogate fits poorly, so the weights tell little of this score")
	}
	if r.Skipped > 0 {
		cautions = append(cautions, fmt.Sprintf("only the %d least typical of the %d k-mers were varied; more --samples allow more", len(r.Kmers), 1<<(2*r.K)))
	}
	return cautions
}
