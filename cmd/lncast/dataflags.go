package main

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load"
)

// dataFlags are the flags that say which data to read.
type dataFlags struct {
	data                                                       string
	associations, aliases, columns, where                      []string
	lncRNAMiRNA, miRNADisease, similarity, ontology, sequences string
	transpose                                                  bool

	set    *pflag.FlagSet
	report load.Report
}

func (f *dataFlags) register(cmd *cobra.Command) {
	f.set = pflag.NewFlagSet("data", pflag.ContinueOnError)
	f.set.Var(onlyOnce{&f.data}, "data", "a named public dataset (see lncast data) or a manifest file, as `NAME|MANIFEST`")
	f.set.StringArrayVar(&f.associations, "associations", nil,
		"`FILE` of known lncRNA-disease pairs: a list, a matrix or a database export; - is standard input (repeatable)")
	f.set.StringSliceVar(&f.columns, "columns", nil, "the association file's `LNCRNA,DISEASE` columns, by name or number from 1")
	f.set.BoolVar(&f.transpose, "transpose", false, "the rows of the association matrix are diseases")
	f.set.StringArrayVar(&f.where, "where", nil, "keep the association rows with `COLUMN=VALUE`, or COLUMN!=VALUE (repeatable)")
	f.set.StringArrayVar(&f.aliases, "aliases", nil, "`FILE` of other names: HGNC's table or two columns; hgnc is the public table (repeatable)")
	single := func(path *string, name, help string) { f.set.Var(onlyOnce{path}, name, help) }
	single(&f.lncRNAMiRNA, "lncrna-mirna", "lncRNA-miRNA links, as a list or a matrix")
	single(&f.miRNADisease, "mirna-disease", "miRNA-disease links, as a list or a matrix")
	single(&f.similarity, "disease-similarity", "a matrix of semantic similarities between the diseases")
	single(&f.ontology, "ontology", "diseases as OBO or MeSH tree numbers; do is the public Disease Ontology")
	single(&f.sequences, "sequences", "lncRNA sequences, as FASTA or rows of a name and a sequence")
	cmd.Flags().AddFlagSet(f.set)
}

// onlyOnce is a file flag that refuses a second use, which would drop the first file, and an empty name, as from an unset variable.
type onlyOnce struct{ path *string }

func (o onlyOnce) String() string { return *o.path }
func (o onlyOnce) Type() string   { return "FILE" }

func (o onlyOnce) Set(path string) error {
	if *o.path != "" || path == "" {
		return usageErrorf("it takes the name of one file")
	}
	*o.path = path
	return nil
}

// given reports whether any data flag was used.
func (f *dataFlags) given() (given bool) {
	f.set.VisitAll(func(flag *pflag.Flag) { given = given || flag.Changed })
	return given
}

// inputs returns the files that load has read.
func (f *dataFlags) inputs() []string { return slices.Clone(f.report.Inputs) }

// load reads the data and tells the user what they must know about it.
func (f *dataFlags) load(cmd *cobra.Command) (*dataset.Dataset, error) {
	data, err := f.loadQuietly(cmd)
	for _, text := range f.report.Notes() {
		note(cmd, "%s", text)
	}
	return data, err
}

func (f *dataFlags) loadQuietly(cmd *cobra.Command) (*dataset.Dataset, error) {
	if !f.given() {
		f.report.Findings = []load.Finding{{
			Topic: load.Read, Important: true,
			Text: "no data is given, so this is the built-in synthetic sample, which says nothing about biology; use --associations or --data",
		}}
		return dataset.Sample(), nil
	}
	manifest, err := f.manifest(cmd)
	if err != nil {
		return nil, err
	}
	data, report, err := manifest.Load(cmd.Context())
	if err != nil {
		return nil, err
	}
	f.report = *report
	return data, nil
}

// manifest returns the one that --data names, or an empty one, with the other flags laid over it.
func (f *dataFlags) manifest(cmd *cobra.Command) (m *load.Manifest, err error) {
	switch {
	case f.data != "" && f.associations != nil:
		return nil, usageErrorf("give --data or --associations, not both; a manifest can unite files")
	case f.data == "" && f.associations == nil:
		return nil, usageErrorf("the other data flags need --associations or --data")
	case (f.columns != nil || f.transpose) && len(f.associations) != 1:
		return nil, usageErrorf("--columns and --transpose describe the one file of --associations; for several, use a manifest")
	case f.columns != nil && len(f.columns) != 2:
		return nil, usageErrorf("--columns wants two, as LNCRNA,DISEASE, not %q", f.columns)
	}
	filters := make([]load.Filter, len(f.where))
	for i, text := range f.where {
		if err := filters[i].UnmarshalText([]byte(text)); err != nil {
			return nil, usageErrorf("--where: %w", err)
		}
	}
	if m = new(load.Manifest); f.data != "" {
		if m, err = load.OpenManifest(cmd.Context(), f.data); err != nil {
			return nil, err
		}
	}
	m.Stdin, m.Where = cmd.InOrStdin(), append(m.Where, filters...)
	for _, path := range f.associations {
		file := load.File{Path: path, Transpose: f.transpose}
		for _, column := range f.columns {
			file.Columns = append(file.Columns, load.Column(column))
		}
		m.Associations = append(m.Associations, file)
	}
	for _, path := range f.aliases {
		m.Aliases = append(m.Aliases, load.File{Path: path})
	}
	for file, path := range map[**load.File]string{
		&m.LncRNAMiRNA: f.lncRNAMiRNA, &m.MiRNADisease: f.miRNADisease, &m.DiseaseSimilarity: f.similarity,
		&m.Ontology: f.ontology, &m.Sequences: f.sequences,
	} {
		if path != "" {
			*file = &load.File{Path: path}
		}
	}
	return m, nil
}
