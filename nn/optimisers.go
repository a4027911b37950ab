package nn

import (
	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/kernels"
)

// Adam returns the updates of one step against the loss, with betas 0.9 and 0.999 and epsilon 1e-8.
func (p *Parameters) Adam(loss *autograd.Value, rate float64) []*autograd.Value {
	step, advance := Counter()
	return append(p.descend(loss, func(weights, grad *autograd.Value) *autograd.Value {
		return weights.Adam(grad, step, kernels.Adam{Rate: rate, Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-8})
	}), advance)
}

// RMSprop returns the updates of one step against the loss, with decay 0.99 and epsilon 1e-8.
// If clip is above 0, the step ends by holding every weight within ±clip.
func (p *Parameters) RMSprop(loss *autograd.Value, rate, clip float64) []*autograd.Value {
	return p.descend(loss, func(weights, grad *autograd.Value) *autograd.Value {
		return weights.RMSprop(grad, kernels.RMSprop{Rate: rate, Decay: 0.99, Epsilon: 1e-8, Clip: clip})
	})
}

func (p *Parameters) descend(loss *autograd.Value, update func(weights, grad *autograd.Value) *autograd.Value) (updates []*autograd.Value) {
	for i, grad := range autograd.Gradients(loss, p.Values...) {
		if grad != nil {
			updates = append(updates, update(p.Values[i], grad))
		}
	}
	return updates
}

// Counter returns the number of the current run, from 1, and the update that advances it. It counts to 2^24.
func Counter() (step, advance *autograd.Value) {
	done := autograd.Zeros(1, 1)
	step = done.Add(autograd.Scalar(1))
	return step, done.Assign(step)
}
