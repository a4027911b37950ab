package load_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load"
)

// fuzzRole feeds content to one role of a manifest. Whatever loads must be fit for a model and answer to its names.
func fuzzRole(f *testing.F, place func(m *load.Manifest, input *load.File), seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	associations := files(f, ",gout,growth,X:2\nAAA1,1,0,1\nBBB2,0,1,0\n")
	f.Fuzz(func(t *testing.T, content string) {
		m := load.Manifest{Associations: associations, Stdin: strings.NewReader(content)}
		place(&m, &load.File{Path: "-"})
		d, _, err := m.Load(t.Context())
		if err != nil {
			require.NotContains(t, err.Error(), "\n")
			return
		}
		require.NoError(t, d.Validate())
		for _, names := range [][]string{d.LncRNAs, d.Diseases, d.MiRNAs} {
			previous := ""
			for _, name := range names {
				require.Greater(t, dataset.Fold(name), previous)
				previous = dataset.Fold(name)
			}
		}
		for _, transcripts := range d.Sequences {
			require.Empty(t, strings.Trim(strings.Join(transcripts, ""), "ACGTNRYSWKMBDHVX"))
		}
	})
}

func FuzzAssociations(f *testing.F) {
	fuzzRole(f, func(m *load.Manifest, input *load.File) { m.Associations = load.Files{*input} },
		pairsCSV, matrixCSV, export, "0 1 0\n1 0 0\n", "title\n\na;b;1\nc;d;0\n", "\t\ta\tb\tc\n\tx\t1\t\tz\n\ty\t\t1\tz\n")
}

func FuzzSideLinks(f *testing.F) {
	fuzzRole(f, func(m *load.Manifest, input *load.File) { m.MiRNADisease = input }, "mir-1-3p,gout\nmir-1,flu\n", "0,1,0\n", ",m,n\ngout,1,0\n")
}

func FuzzSimilarity(f *testing.F) {
	fuzzRole(f, func(m *load.Manifest, input *load.File) { m.DiseaseSimilarity = input }, "1,0,0\n0,1,.5\n0,.5,1\n", ",gout,x\ngout,1,0\nx,0,1\n")
}

func FuzzOntology(f *testing.F) {
	fuzzRole(f, func(m *load.Manifest, input *load.File) { m.Ontology = input }, obo, "D900001\tgrowth\tC90\nD900002\tgout\tC90.1|C91\n")
}

func FuzzAliases(f *testing.F) {
	fuzzRole(f, func(m *load.Manifest, input *load.File) { m.Aliases = load.Files{*input} }, hgnc, "alias,name\nAAA1,BBB2\n", "DOID,name,type\n1,gout,growth\n")
}

func FuzzSequences(f *testing.F) {
	fuzzRole(f, func(m *load.Manifest, input *load.File) { m.Sequences = input }, ">x|AAA1 y (z),\nacgu\nNN\n", "name,sequence\nAAA1,ACGT\n")
}

func FuzzNameList(f *testing.F) {
	fuzzRole(f, func(m *load.Manifest, input *load.File) {
		m.Associations = load.Files{{Path: m.Associations[0].Path, RowNames: input}}
	}, "a\nb\n", "a,b", "lncRNA\t\na\t\nb\t\n")
}
