package kernels

import "math"

// Adam is the optimiser of Kingma and Ba, with Epsilon added to the corrected root as in PyTorch.
type Adam struct {
	Rate, Beta1, Beta2, Epsilon float64
}

// RMSprop divides each gradient by the root of its running mean square, plus Epsilon.
// If Clip is above 0, the weights are then held within ±Clip.
type RMSprop struct {
	Rate, Decay, Epsilon, Clip float64
}

type adamStep struct {
	beta1, rest1, beta2, rest2, rate, epsilon float32
}

type rmspropStep struct {
	decay, rest, rate, epsilon, clip float32
}

// Adam takes step number step, counted from 1, and updates the running mean and mean square.
func (s *Set) Adam(weights, mean, square, grad Matrix, o Adam, step int) {
	weights.require("adam: weights", grad.Rows, grad.Cols)
	mean.require("adam: mean", grad.Rows, grad.Cols)
	square.require("adam: square", grad.Rows, grad.Cols)
	grad.require("adam: gradient", grad.Rows, grad.Cols)
	flatten(&weights, &mean, &square, &grad)
	// Both bias corrections fold into the rate and epsilon.
	first, second := 1-math.Pow(o.Beta1, float64(step)), math.Sqrt(1-math.Pow(o.Beta2, float64(step)))
	s.adam(weights, mean, square, grad, adamStep{
		float32(o.Beta1), float32(1 - o.Beta1), float32(o.Beta2), float32(1 - o.Beta2),
		float32(o.Rate * second / first), float32(o.Epsilon * second),
	})
}

// RMSprop takes one step, and updates the running mean square.
func (s *Set) RMSprop(weights, square, grad Matrix, o RMSprop) {
	weights.require("rmsprop: weights", grad.Rows, grad.Cols)
	square.require("rmsprop: square", grad.Rows, grad.Cols)
	grad.require("rmsprop: gradient", grad.Rows, grad.Cols)
	flatten(&weights, &square, &grad)
	if o.Clip <= 0 {
		o.Clip = math.Inf(1)
	}
	s.rmsprop(weights, square, grad, rmspropStep{
		float32(o.Decay), float32(1 - o.Decay), float32(o.Rate), float32(o.Epsilon), float32(o.Clip),
	})
}

func adamGo(weights, mean, square, grad Matrix, step adamStep) {
	for i := range grad.Rows {
		w, m, v := weights.Row(i), mean.Row(i), square.Row(i)
		for j, g := range grad.Row(i) {
			m[j] = flush(step.beta1*m[j] + step.rest1*g)
			v[j] = flush(step.beta2*v[j] + step.rest2*g*g)
			w[j] -= step.rate * m[j] / (float32(math.Sqrt(float64(v[j]))) + step.epsilon)
		}
	}
}

func rmspropGo(weights, square, grad Matrix, step rmspropStep) {
	for i := range grad.Rows {
		w, v := weights.Row(i), square.Row(i)
		for j, g := range grad.Row(i) {
			v[j] = flush(step.decay*v[j] + step.rest*g*g)
			moved := w[j] - step.rate*g/(float32(math.Sqrt(float64(v[j])))+step.epsilon)
			w[j] = min(max(moved, -step.clip), step.clip)
		}
	}
}

// flush rounds denormal numbers to zero. The state of a weight that gets no gradient decays into them,
// and many processors take a hundred times longer over one.
func flush(x float32) float32 {
	if math.Float32bits(x)&0x7f800000 == 0 {
		return 0
	}
	return x
}
