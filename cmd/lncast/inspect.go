package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load"
	"github.com/lncast/lncast/models/modelfile"
)

func newInspectCommand() *cobra.Command {
	var (
		data   dataFlags
		format outputFormat
		from   string
	)
	cmd := &cobra.Command{
		Use:   "inspect",
		Short: "Say what was read from the data or a model file",
		Long: "Inspect gives the counts of a dataset, how each file was understood, and what was merged, dropped or unmatched.\n" +
			"It shortens long lists of names, which --format json gives in full.",
		Example: "  lncast inspect --associations export.xlsx --ontology do --aliases hgnc\n  lncast inspect --from model.safetensors",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("from") {
				if data.given() {
					return usageErrorf("a model file has its own data, so --from takes no data flags")
				}
				file, err := modelfile.Load(from)
				if err != nil {
					return err
				}
				return writeInspection(cmd, format, append(modelFacts(file), dataFacts(file.Data)...), nil)
			}
			d, err := data.loadQuietly(cmd)
			if err != nil {
				return err
			}
			if format == formatJSON { // a script's user does not read the findings
				for _, text := range data.report.Notes() {
					note(cmd, "%s", text)
				}
			}
			return writeInspection(cmd, format, dataFacts(d), data.report.Findings)
		},
	}
	data.register(cmd)
	format.register(cmd)
	cmd.Flags().StringVar(&from, "from", "", "describe this model `FILE` and the data in it")
	return cmd
}

// fact is a named number or text. A map stands for its key=value pairs.
type fact struct {
	name  string
	value any
}

func modelFacts(file *modelfile.File) []fact {
	settings := map[string]string{}
	for _, s := range file.Model.Settings() {
		settings[s.Name] = s.Value()
	}
	return []fact{{"model", file.Model.Name()}, {"format_version", modelfile.Version}, {"seed", file.Seed}, {"settings", settings}}
}

func dataFacts(d *dataset.Dataset) []fact {
	facts := []fact{
		{"lncrnas", len(d.LncRNAs)}, {"diseases", len(d.Diseases)}, {"mirnas", len(d.MiRNAs)}, {"associations", d.Associations.Count()},
	}
	if d.LncRNAMiRNA != nil {
		facts = append(facts, fact{"lncrna_mirna_links", d.LncRNAMiRNA.Count()})
	}
	if d.MiRNADisease != nil {
		facts = append(facts, fact{"mirna_disease_links", d.MiRNADisease.Count()})
	}
	if d.Sequences != nil {
		facts = append(facts, fact{"lncrnas_with_sequence", countWhere(d.Sequences, func(s []string) bool { return len(s) > 0 })})
	}
	if d.Hierarchy != nil {
		facts = append(facts, fact{"diseases_in_ontology", countWhere(d.Hierarchy.Terms, func(term int) bool { return term >= 0 })})
	}
	if d.DiseaseSimilarity != nil {
		facts = append(facts, fact{"supplied_similarity", true})
	}
	if d.Evidence != nil {
		facts = append(facts,
			fact{"pairs_with_paper", countWhere(d.Evidence, func(e dataset.Evidence) bool { return len(e.PubMed) > 0 })},
			fact{"pairs_with_year", countWhere(d.Evidence, func(e dataset.Evidence) bool { return e.Year != 0 })})
	}
	return facts
}

func countWhere[T any](list []T, test func(T) bool) (count int) {
	for _, element := range list {
		if test(element) {
			count++
		}
	}
	return count
}

func writeInspection(cmd *cobra.Command, format outputFormat, facts []fact, findings []load.Finding) error {
	if format == formatJSON {
		document := map[string]any{"findings": append([]load.Finding{}, findings...)}
		for _, f := range facts {
			document[f.name] = f.value
		}
		return writeJSON(cmd.OutOrStdout(), document)
	}
	var rows [][]any
	for _, f := range facts {
		if pairs, isMap := f.value.(map[string]string); isMap {
			var words []string
			for _, key := range slices.Sorted(maps.Keys(pairs)) {
				words = append(words, key+"="+pairs[key])
			}
			f.value = strings.Join(words, " ")
		}
		rows = append(rows, []any{f.name, fmt.Sprint(f.value)})
	}
	for _, topic := range []load.Topic{load.Read, load.Merged, load.Dropped, load.Unmatched, load.Duplicates, load.Papers} {
		for _, finding := range findings {
			if finding.Topic == topic {
				rows = append(rows, []any{string(topic), finding.String()})
			}
		}
	}
	return format.write(cmd.OutOrStdout(), table{columns: []string{"item", "value"}, rows: slices.Values(rows)})
}
