package explain

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

func TestConnections(t *testing.T) {
	data, err := dataset.FromPairs([][2]string{{"a", "x"}, {"a", "y"}, {"b", "x"}, {"b", "z"}, {"c", "z"}})
	require.NoError(t, err)
	data.Evidence = []dataset.Evidence{{PubMed: []int{11}}, {PubMed: []int{12}}, {PubMed: []int{21}}, {PubMed: []int{23}}, {PubMed: []int{33}}}
	data.MiRNAs = []string{"m", "n"}
	data.LncRNAMiRNA = tensor.NewCSR(3, 2, []tensor.Entry{{Row: 0, Col: 0, Value: 1}, {Row: 0, Col: 1, Value: 1}})
	data.MiRNADisease = tensor.NewCSR(2, 3, []tensor.Entry{{Row: 0, Col: 0, Value: 1}, {Row: 1, Col: 1, Value: 1}, {Row: 1, Col: 2, Value: 1}})
	data.MiRNADiseaseEvidence = []dataset.Evidence{{}, {}, {PubMed: []int{7, 8}}}
	require.NoError(t, data.Validate())

	assert.Equal(t, Links{
		Diseases: []Link{{Node: 0, Strength: 1.0 / 3, Shared: 1, PubMed: []int{11}}},
		LncRNAs:  []Link{{Node: 1, Strength: 0.5, Shared: 1, PubMed: []int{23}}},
		MiRNAs:   []Link{{Node: 1, Strength: 0.5, PubMed: []int{7, 8}}},
	}, Connections(data, 0, 2))

	known := Connections(data, 1, 2)
	assert.Empty(t, append(known.Diseases, known.LncRNAs...), "a known pair is no evidence for itself")
}
