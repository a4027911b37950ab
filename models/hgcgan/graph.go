package hgcgan

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

// kind is a kind of node.
type kind int

const (
	lncRNA kind = iota
	miRNA
	disease
	kinds
)

func (k kind) String() string { return [kinds]string{"lncrna", "mirna", "disease"}[k] }

// graph holds the relations by the kinds of their destination and their source. Those without links are nil.
type graph [kinds][kinds]*autograd.Sparse

// newGraph scales each link by 1/sqrt(degree) at both ends, within its relation (equation 7).
func newGraph(data *dataset.Dataset) (g graph) {
	relate := func(a, b kind, links *tensor.CSR) {
		if links == nil {
			return
		}
		reverse, scaled := links.Transpose(), slices.Collect(links.Entries())
		for i, e := range scaled {
			scaled[i].Value = float32(1 / math.Sqrt(float64(links.Degree(e.Row)*reverse.Degree(e.Col))))
		}
		forward := tensor.NewCSR(links.Rows, links.Cols, scaled)
		g[a][b], g[b][a] = autograd.NewSparse(forward), autograd.NewSparse(forward.Transpose())
	}
	relate(lncRNA, disease, data.Associations)
	relate(lncRNA, miRNA, data.LncRNAMiRNA)
	relate(miRNA, disease, data.MiRNADisease)
	return g
}

// dropShare is the share of the known pairs that noise hides.
const dropShare = 0.25

// withNoise returns the data of the noisy network: some known pairs dropped, and false links added.
func withNoise(data *dataset.Dataset, random *rand.Rand) *dataset.Dataset {
	disturb := func(links *tensor.CSR, drop float64) *tensor.CSR {
		var entries []tensor.Entry
		for e := range links.Entries() {
			if random.Float64() >= drop {
				entries = append(entries, e)
			}
			entries = append(entries, tensor.Entry{Row: random.IntN(links.Rows), Col: random.IntN(links.Cols), Value: 1})
		}
		return tensor.NewCSR(links.Rows, links.Cols, entries)
	}
	noisy := data.WithAssociations(disturb(data.Associations, dropShare))
	if data.LncRNAMiRNA != nil {
		noisy.LncRNAMiRNA = disturb(data.LncRNAMiRNA, 0)
	}
	return noisy
}
