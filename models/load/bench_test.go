package load_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load"
)

func benchmarkLoad(b *testing.B, m load.Manifest) {
	b.ReportAllocs()
	for b.Loop() {
		_, _, err := m.Load(b.Context())
		require.NoError(b, err)
	}
}

func BenchmarkLoadPairs(b *testing.B) {
	for _, pairs := range []int{1_000_000, 10_000_000} {
		b.Run(fmt.Sprint(pairs), func(b *testing.B) {
			random, lncRNAs, diseases := rand.New(rand.NewPCG(1, 1)), dataset.Numbered("LINC", 50_000), dataset.Numbered("disease number ", 1000)
			var text strings.Builder
			for range pairs {
				text.WriteString(lncRNAs[random.IntN(len(lncRNAs))] + "," + diseases[random.IntN(len(diseases))] + "\n")
			}
			benchmarkLoad(b, load.Manifest{Associations: files(b, text.String())})
		})
	}
}

func BenchmarkLoadExport(b *testing.B) {
	benchmarkLoad(b, load.Manifest{Associations: load.Files{*published(b, lncRNADisease)}})
}

func BenchmarkLoadSimilarityWorkbook(b *testing.B) {
	benchmarkLoad(b, load.Manifest{
		Associations: load.Files{*published(b, "rflda/lnc_di.csv")}, DiseaseSimilarity: published(b, "rflda/07-disease-disease.xlsx"),
	})
}
