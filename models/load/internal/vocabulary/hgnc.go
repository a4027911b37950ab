package vocabulary

import (
	"context"
	"slices"
	"strings"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load/internal/table"
)

// geneColumns are the places of HGNC's columns, or -1.
type geneColumns struct{ id, symbol, previous, aliases, group, kind, status int }

// findGeneColumns knows the headers of the complete set and of HGNC's custom downloads.
func findGeneColumns(t *table.Table) (columns geneColumns, header table.Row, found bool) {
	for _, header := range t.Head {
		column := func(names ...string) int {
			return slices.IndexFunc(header.Cells, func(cell string) bool { return slices.Contains(names, dataset.Skeleton(cell)) })
		}
		c := geneColumns{
			id:       column("hgncid"),
			symbol:   column("symbol", "approvedsymbol"),
			previous: column("prevsymbol", "previoussymbol", "previoussymbols"),
			aliases:  column("aliassymbol", "aliassymbols", "synonyms"),
			group:    column("locusgroup"),
			kind:     column("locustype"),
			status:   column("status"),
		}
		if c.symbol >= 0 && max(c.previous, c.aliases) >= 0 {
			return c, header, true
		}
	}
	return geneColumns{}, table.Row{}, false
}

// IsGeneTable reports whether t has the header of HGNC's table.
func IsGeneTable(t *table.Table) bool {
	_, _, found := findGeneColumns(t)
	return found
}

// AddGenes adds the genes of HGNC's table. Those that code a protein go by their approved symbol only, since
// many of their other symbols are also the names of lncRNAs.
func (t *Thesaurus) AddGenes(ctx context.Context, genes *table.Table) error {
	c, header, _ := findGeneColumns(genes)
	b := builder{t, map[string]int{}}
	for i, gene := range t.Concepts {
		b.byID[gene.ID] = i
	}
	return genes.Each(ctx, header.Line+1, func(row table.Row) error {
		symbol := row.Cell(c.symbol)
		if symbol == "" || strings.Contains(strings.ToLower(row.Cell(c.status)), "withdrawn") {
			return nil
		}
		gene := b.concept(dataset.Fold(symbol))
		t.add(gene, identifier, row.Cell(c.id))
		t.add(gene, primary, symbol)
		if !strings.Contains(row.Cell(c.group)+row.Cell(c.kind), "protein") {
			for rank, column := range map[int]int{synonym: c.previous, nickname: c.aliases} {
				for label := range strings.FieldsFuncSeq(row.Cell(column), func(r rune) bool { return r == '|' || r == ',' }) {
					t.add(gene, rank, label)
				}
			}
		}
		return b.checkSize(genes.Name)
	})
}
