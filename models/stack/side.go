package stack

import (
	"cmp"
	"context"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/internal/gram"
	"github.com/lncast/lncast/models/similarity"
	"github.com/lncast/lncast/tensor"
)

// side is what does not depend on the known pairs.
type side struct {
	semantic, sharedMiRNAs *tensor.Dense // diseases x diseases; the second may be nil
	// A disease's mean and greatest semantic similarity to the others say how high it stands in the ontology.
	generality, closest []float32
	// The miRNA links are empty where the data has none.
	lncRNAMiRNA, miRNALncRNA   *tensor.CSR
	miRNADisease, diseaseMiRNA *tensor.CSR
}

func newSide(ctx context.Context, pool *kernels.Pool, data *dataset.Dataset) (*side, error) {
	semantic, err := similarity.SemanticMatrix(ctx, pool, data, similarity.DefaultWeight)
	if err != nil {
		return nil, err
	}
	if semantic == nil {
		semantic = similarity.Words(data.Diseases)
	}
	diseases := len(data.Diseases)
	s := &side{
		semantic: semantic, generality: make([]float32, diseases), closest: make([]float32, diseases),
		lncRNAMiRNA:  cmp.Or(data.LncRNAMiRNA, tensor.NewCSR(len(data.LncRNAs), len(data.MiRNAs), nil)),
		miRNADisease: cmp.Or(data.MiRNADisease, tensor.NewCSR(len(data.MiRNAs), diseases, nil)),
	}
	s.miRNALncRNA, s.diseaseMiRNA = s.lncRNAMiRNA.Transpose(), s.miRNADisease.Transpose()
	if data.MiRNADisease != nil {
		s.sharedMiRNAs = gram.Shared(data.MiRNADisease)
	}
	for d := range diseases {
		for other, value := range semantic.Row(d) {
			s.generality[d] += value / float32(diseases)
			if other != d {
				s.closest[d] = max(s.closest[d], value)
			}
		}
	}
	return s, nil
}
