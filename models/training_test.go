package models_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/tensor"
)

func TestATrainingThatRunsAwayIsAnError(t *testing.T) {
	var run models.Run
	for epochs, want := range map[int]string{3: "", 100: "by epoch 10, the training's loss or weights stopped being finite"} {
		x := autograd.Variable(tensor.Full(1, 1, 1))
		training, err := run.NewTraining(models.Step{Loss: x.Abs(), Updates: []*autograd.Value{x.Assign(x.Scale(1e7))}, PerEpoch: 2})
		require.NoError(t, err)
		if err := training.Run(t.Context(), run, epochs); want != "" {
			assert.ErrorContains(t, err, want)
			continue
		}
		// The very last step can spoil the weights after the loss was taken.
		_, err = training.Result(x)
		assert.ErrorIs(t, err, models.ErrDiverged)
	}
}
