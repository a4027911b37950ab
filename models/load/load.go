// Package load reads datasets from files as people have them: lists of pairs, matrices and database exports,
// as text or workbooks, with ontologies, tables of other names and sequences beside them.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load/internal/vocabulary"
	"github.com/lncast/lncast/tensor"
)

// Named reads a named public set, such as "hgc1", or the dataset that a manifest file describes.
func Named(ctx context.Context, name string) (*dataset.Dataset, *Report, error) {
	m, err := OpenManifest(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	return m.Load(ctx)
}

// Associations reads and unites files of known pairs, with no side information.
func Associations(ctx context.Context, paths ...string) (*dataset.Dataset, *Report, error) {
	var m Manifest
	for _, path := range paths {
		m.Associations = append(m.Associations, File{Path: path})
	}
	return m.Load(ctx)
}

// Load reads the files. An error names the file and the place in it.
func (m *Manifest) Load(ctx context.Context) (*dataset.Dataset, *Report, error) {
	a := &assembly{reader: newReader(ctx, m.Stdin), manifest: m, data: &dataset.Dataset{}}
	for _, step := range []func() error{
		a.begin, a.readAssociations, a.readReferences, a.readSequences, a.buildAssociations,
		a.joinMiRNAs, a.joinSequences, a.joinOntology, a.joinSimilarity, a.joinTitles, a.finish,
	} {
		if err := cmp.Or(step(), ctx.Err()); err != nil {
			return nil, nil, err
		}
	}
	return a.data, a.Report, nil
}

// assembly is a dataset on its way from files.
type assembly struct {
	*reader
	manifest *Manifest
	data     *dataset.Dataset

	associations []*links
	// order has the lncRNAs and the diseases as they lie in the one association matrix, if that is what was given.
	order        [2][]string
	miRNADisease *links
	sequences    *sequenceFile
	ontologyName string
	aliases      *aliases

	lncRNAs, diseases, miRNAs *nodes
}

func (a *assembly) keepsNames() bool {
	return a.manifest.KeepNames || a.manifest.DiseaseSimilarity != nil
}

func (a *assembly) begin() error {
	m := a.manifest
	switch {
	case len(m.Associations) == 0:
		return errors.New("no association file is given")
	case m.OnlyWithSequence && m.Sequences == nil:
		return errors.New(`"only_with_sequence" needs "sequences"`)
	case m.DiseasesFromMiRNAFile && m.MiRNADisease == nil:
		return errors.New(`"diseases_from_mirna_file" needs "mirna_disease"`)
	}
	if m.path != "" {
		a.Inputs = append(a.Inputs, m.path)
	}
	if m.Credit != "" {
		a.add(important, Read, nil, "the data is by %s", m.Credit)
	}
	if m.KeepNames {
		a.add(important, Merged, nil, "names are kept as published: no synonyms are merged and no miRNAs joined")
	} else if a.keepsNames() {
		a.add(important, Merged, nil, "names are kept as published, to fit the supplied similarity: no synonyms are merged and no miRNAs joined")
	} else if len(m.Associations) > 1 && m.Ontology == nil {
		a.add(important, Merged, nil, "%d files are united with no ontology, so a disease that they name differently counts as two; "+
			"--ontology do and --aliases hgnc merge synonyms", len(m.Associations))
	}
	return nil
}

func (a *assembly) readAssociations() error {
	m := a.manifest
	for i := range m.Associations {
		l, err := a.readLinks(&m.Associations[i], [2]kind{lncRNA, disease}, m.Where)
		if err != nil {
			return err
		}
		if lookLikeDiseases(l.names[0]) && !lookLikeDiseases(l.names[1]) {
			if l.sure {
				a.add(important, Read, l.names[0], "%s: the names that are read as lncRNAs look like diseases", l.name)
			} else {
				l.swap()
				a.add(important, Read, nil, "%s: to judge by the names, the diseases come first; it is read that way round", l.name)
			}
		}
		if len(m.Associations) > 1 && (l.numbered[0] || l.numbered[1]) {
			return fmt.Errorf("%s: a matrix without names cannot be united with other files; give its name files in a manifest", l.name)
		}
		for _, other := range a.associations {
			if l.species != "" && other.species != "" && l.species != other.species {
				return fmt.Errorf("%s is about %s and %s about %s; to unite species, name them with --where",
					other.name, other.species, l.name, l.species)
			}
		}
		if l.species != "" && l.species != human {
			a.add(important, Read, nil, "%s: is about %s, not humans", l.name, l.species)
		}
		a.associations = append(a.associations, l)
	}
	for _, filter := range m.Where {
		if !a.filtersUsed[filter] {
			return fmt.Errorf("no association file has the column of the filter %q: %w", filter,
				cmp.Or(a.filterErrors[filter], errors.New("a matrix has no column to filter by")))
		}
	}
	if len(a.associations) == 1 && a.associations[0].isMatrix {
		a.order = a.associations[0].names
	}
	return nil
}

func (a *assembly) readReferences() (err error) {
	var ontology *vocabulary.Thesaurus
	if f := a.manifest.Ontology; f != nil {
		file, err := a.open(f)
		if err != nil {
			return err
		}
		var format string
		if ontology, format, err = vocabulary.Ontology(a.ctx, file); err != nil {
			return err
		}
		a.ontologyName = file.Name
		a.add(detail, Read, nil, "%s: %s; %s", file.Name, format, count(len(ontology.Concepts), "term"))
	}
	if a.aliases, err = a.readAliases(a.manifest.Aliases); err != nil {
		return err
	}
	empty := func(k kind, thesaurus *vocabulary.Thesaurus) *nodes {
		return &nodes{naming: newNaming(k, thesaurus, a.aliases.root, !a.keepsNames())}
	}
	a.lncRNAs, a.diseases, a.miRNAs = empty(lncRNA, a.aliases.genes), empty(disease, ontology), empty(miRNA, nil)
	return nil
}

func (a *assembly) associationColumns(side int) (columns []column) {
	for _, l := range a.associations {
		columns = append(columns, column{l, side})
	}
	return columns
}

func (a *assembly) buildAssociations() (err error) {
	a.lncRNAs = a.lncRNAs.newNodes(a.associationColumns(0))
	a.diseases = a.diseases.newNodes(a.associationColumns(1))
	if f := a.manifest.MiRNADisease; f != nil {
		if a.miRNADisease, err = a.readSide(f, [2]kind{miRNA, disease}, 1); err != nil {
			return err
		}
		if a.manifest.DiseasesFromMiRNAFile {
			before := len(a.diseases.names)
			a.diseases = a.diseases.newNodes(append(a.associationColumns(1), column{a.miRNADisease, 1}))
			a.add(detail, Read, nil, "%s: adds %s that no association has", a.miRNADisease.name, count(len(a.diseases.names)-before, "disease"))
		}
	}
	d := a.data
	d.LncRNAs, d.Diseases = a.lncRNAs.names, a.diseases.names
	d.Associations = unite(a.lncRNAs, a.diseases, a.associations...)
	d.Evidence = gatherEvidence(d.Associations, a.lncRNAs, a.diseases, a.associations...)

	rows := 0
	for _, l := range a.associations {
		rows += len(l.pairs)
	}
	if repeats := rows - d.Associations.Count(); repeats > 0 {
		a.add(detail, Merged, nil, "%s of a pair counted once", count(repeats, "repeat"))
	}
	return nil
}

// unite returns the links of files whose names are all among the nodes.
func unite(rows, columns *nodes, files ...*links) *tensor.CSR {
	var entries []tensor.Entry
	for _, l := range files {
		rowOf, columnOf := rows.findAll(l.names[0]), columns.findAll(l.names[1])
		entries = slices.Grow(entries, len(l.pairs))
		for _, pair := range l.pairs {
			entries = append(entries, tensor.Entry{Row: rowOf[pair[0]], Col: columnOf[pair[1]], Value: 1})
		}
	}
	return tensor.NewCSR(len(rows.names), len(columns.names), entries)
}

func (a *assembly) finish() error {
	d := a.data
	if err := cmp.Or(a.aliases.checkUsed(a.lncRNAs, a.diseases, a.miRNAs), d.Validate()); err != nil {
		return err
	}
	d.LncRNAAliases, d.DiseaseAliases = a.lncRNAs.aliases(), a.diseases.aliases()
	for _, n := range []*nodes{a.lncRNAs, a.diseases, a.miRNAs} {
		n.reportMerged(a.Report)
		n.reportFullStops(a.Report)
		n.reportLists(a.Report)
	}
	a.findDuplicates(lncRNA, d.LncRNAs, bareSymbol)
	a.findDuplicates(disease, d.Diseases, bagOfWords)
	a.findLargePapers(d)
	return nil
}
