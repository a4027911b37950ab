package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load/public"
	"github.com/lncast/lncast/models/similarity"
)

func newDataCommand() *cobra.Command {
	cmd := newListCommand("data", "List and fetch the named public datasets; export similarities")
	cmd.AddCommand(newListCommand("list", "List the named public datasets and references"), newFetchCommand(), newSimilarityCommand())
	return cmd
}

func newListCommand(use, short string) *cobra.Command {
	var format outputFormat
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			folder, err := public.DefaultFolder()
			if err != nil {
				return err
			}
			var rows [][]any
			for _, set := range public.Sets() {
				rows = append(rows, []any{set.Name, folder.Check(set) == nil, set.Title, set.Licence, set.Credit})
			}
			note(cmd, "the data folder is %s", folder.Path)
			return format.write(cmd.OutOrStdout(), table{
				name: "datasets", columns: []string{"name", "fetched", "contents", "licence", "by"}, rows: slices.Values(rows),
			})
		},
	}
	format.register(cmd)
	return cmd
}

func newFetchCommand() *cobra.Command {
	var names []string
	for _, set := range public.Sets() {
		names = append(names, set.Name)
	}
	var mirror string
	cmd := &cobra.Command{
		Use:   "fetch NAME...",
		Short: "Download named datasets and check their SHA-256",
		Long: "Fetch downloads into your cache, or into the folder that LNCAST_DATA names.\n" +
			"The names are " + strings.Join(names, ", ") + ".",
		Example:   "  lncast data fetch rflda do hgnc",
		Args:      cobra.MinimumNArgs(1),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			var sets []public.Set
			for _, name := range args {
				set, known := public.Find(name)
				if !known {
					return usageErrorf("unknown dataset %q; the names are %s", name, strings.Join(names, ", "))
				}
				sets = append(sets, set)
			}
			folder, err := public.DefaultFolder()
			if err != nil {
				return err
			}
			for _, set := range sets {
				if err := folder.Fetch(cmd.Context(), set, mirror, func(file public.File) { note(cmd, "fetching %s", file.Path) }); err != nil {
					return err
				}
				note(cmd, "%s is in %s; it is by %s; licence: %s", set.Name, folder.Path, set.Credit, set.Licence)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&mirror, "mirror", public.GitHub, "the `URL` of a server that has the files as OWNER/REPOSITORY/COMMIT/PATH")
	return cmd
}

func newSimilarityCommand() *cobra.Command {
	var (
		data   dataFlags
		format = formatTSV
		weight float64
		kinds  = []string{"disease", "disease-semantic", "disease-gip", "lncrna", "lncrna-functional", "lncrna-gip"}
	)
	cmd := &cobra.Command{
		Use:   "similarity KIND",
		Short: "Write a similarity matrix, with names on both sides",
		Long: "The kinds are " + strings.Join(kinds, ", ") + ".\n" +
			"Plain disease and lncrna are the means from which ResGCN-A builds its graphs.",
		Example:   "  lncast data similarity disease-semantic --associations pairs.csv --ontology do > semantic.tsv",
		Args:      cobra.ExactArgs(1),
		ValidArgs: kinds,
		RunE: func(cmd *cobra.Command, args []string) error {
			kind := strings.ToLower(args[0])
			if !slices.Contains(kinds, kind) {
				return usageErrorf("unknown similarity %q; the kinds are %s", args[0], strings.Join(kinds, ", "))
			}
			if !(weight >= 0 && weight <= 1) {
				return usageErrorf("--weight is %v, and must be from 0 to 1", weight)
			}
			d, err := data.load(cmd)
			if err != nil {
				return err
			}
			side, part, _ := strings.Cut(kind, "-")
			names, measure, err := chooseSimilarity(cmd, d, side, part, weight)
			if err != nil {
				return err
			}
			return cmp.Or(format.write(cmd.OutOrStdout(), similarityTable(cmd, side, names, measure, format)), cmd.Context().Err())
		},
	}
	data.register(cmd)
	format.register(cmd)
	cmd.Flags().Float64Var(&weight, "weight", similarity.DefaultWeight, "the weight of an ontology's edge in Wang's measure")
	return cmd
}

func chooseSimilarity(cmd *cobra.Command, d *dataset.Dataset, side, part string, weight float64) ([]string, *similarity.Measure, error) {
	names, profiles, byMeaning := d.Diseases, d.Associations.Transpose(), similarity.Semantic(d, weight)
	if side == "lncrna" {
		names, profiles = d.LncRNAs, d.Associations
	}
	switch {
	case part == "gip" || part == "" && byMeaning == nil:
		return names, similarity.GIP(profiles), nil
	case byMeaning == nil:
		return nil, nil, errors.New("this similarity needs --ontology or --disease-similarity")
	case side == "lncrna":
		semantic, err := similarity.SemanticMatrix(cmd.Context(), nil, d, weight)
		if err != nil {
			return nil, nil, err
		}
		byMeaning = similarity.Functional(d.Associations, semantic)
	}
	if part == "" {
		return names, similarity.Mean(similarity.GIP(profiles), byMeaning), nil
	}
	return names, byMeaning, nil
}

// similarityTable computes each row as it is written. In JSON a row is a name and a list, since names make poor keys.
func similarityTable(cmd *cobra.Command, side string, names []string, measure *similarity.Measure, format outputFormat) table {
	t := table{name: "rows", columns: append([]string{side}, names...)}
	if format == formatJSON {
		t.columns, t.about = []string{side, "similarities"}, map[string]any{"names": names}
	}
	t.rows = func(yield func([]any) bool) {
		values := make([]float64, len(names))
		var cells []any
		for i, name := range names {
			measure.Row(i, values)
			if cells = append(cells[:0], name); format == formatJSON {
				cells = append(cells, values)
			} else {
				for _, value := range values {
					cells = append(cells, float32(value))
				}
			}
			if cmd.Context().Err() != nil || !yield(cells) {
				return
			}
		}
	}
	return t
}
