package models

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

func TestStateMatrix(t *testing.T) {
	state := State{Floats: map[string]*tensor.Dense{"w": tensor.NewDense(2, 3)}}
	m, err := state.Matrix("w", 2, -1)
	require.NoError(t, err)
	assert.Same(t, state.Floats["w"], m)
	_, err = state.Matrix("w", 3, 3)
	assert.EqualError(t, err, `matrix "w" is 2x3, want 3x3`)
	_, err = state.Matrix("b", 1, 1)
	assert.EqualError(t, err, `matrix "b" is missing`)
}

func TestFrequenciesNameTheRecordAndTheCause(t *testing.T) {
	data := &dataset.Dataset{
		LncRNAs:   []string{"good", "none", "short", "vague"},
		Sequences: [][]string{{"A", "AAC"}, nil, {"A", "C"}, {"ANCNG"}},
	}
	frequencies, err := Frequencies(data, []int{0}, 2)
	require.NoError(t, err)
	assert.Equal(t, []float32{0.5, 0.5, 0}, frequencies.Data[:3])

	for lncRNA, want := range map[int]string{1: `"none" has no sequence`, 2: `"short" is shorter than k = 2`, 3: `"vague" has no k = 2 bases in a row`} {
		_, err = Frequencies(data, []int{0, lncRNA}, 2)
		assert.ErrorContains(t, err, want)
	}
	_, err = Frequencies(data, []int{0}, 0)
	assert.EqualError(t, err, `the sequence of "good" cannot be scored: the model was trained without sequences`)
}
