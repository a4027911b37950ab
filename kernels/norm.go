package kernels

import "math"

// normEpsilon is added to the variance.
const normEpsilon = 1e-5

// Norm standardises each row of x (biased variance, epsilon 1e-5), scales and shifts it by that row's element of
// the columns gain and bias, adds residual unless that is absent, and applies a ReLU if asked.
// The two columns of stats receive each row's mean and reciprocal deviation, for NormGrad.
func (s *Set) Norm(y, stats, x, gain, bias, residual Matrix, relu bool) {
	x.require("norm: x", x.Rows, x.Cols)
	y.require("norm: y", x.Rows, x.Cols)
	stats.require("norm: stats", x.Rows, 2)
	gain.require("norm: gain", x.Rows, 1)
	bias.require("norm: bias", x.Rows, 1)
	if !residual.absent() {
		residual.require("norm: residual", x.Rows, x.Cols)
	}
	floor := float32(math.Inf(-1))
	if relu {
		floor = 0
	}
	s.norm(y, stats, x, gain, bias, residual, floor)
}

// NormGrad takes dy, the gradient at a norm's result before any residual or ReLU, back to its three inputs.
func (s *Set) NormGrad(dx, dgain, dbias, dy, x, stats, gain Matrix) {
	x.require("norm gradient: x", x.Rows, x.Cols)
	dx.require("norm gradient: dx", x.Rows, x.Cols)
	dy.require("norm gradient: dy", x.Rows, x.Cols)
	stats.require("norm gradient: stats", x.Rows, 2)
	gain.require("norm gradient: gain", x.Rows, 1)
	dgain.require("norm gradient: dgain", x.Rows, 1)
	dbias.require("norm gradient: dbias", x.Rows, 1)
	s.normGrad(dx, dgain, dbias, dy, x, stats, gain)
}

func normGo(y, stats, x, gain, bias, residual Matrix, floor float32) {
	n := float32(x.Cols)
	for i := range x.Rows {
		var mean, variance float32
		for _, value := range x.Row(i) {
			mean += value
		}
		mean /= n
		for _, value := range x.Row(i) {
			variance += (value - mean) * (value - mean)
		}
		inverse := float32(1 / math.Sqrt(float64(variance/n+normEpsilon)))
		stats.Row(i)[0], stats.Row(i)[1] = mean, inverse

		out, scale, shift := y.Row(i), inverse*gain.Row(i)[0], bias.Row(i)[0]
		for j, value := range x.Row(i) {
			value = (value-mean)*scale + shift
			if !residual.absent() {
				value += residual.Data[i*residual.Stride+j]
			}
			out[j] = max(value, floor)
		}
	}
}

func normGradGo(dx, dgain, dbias, dy, x, stats, gain Matrix) {
	n := float32(x.Cols)
	for i := range x.Rows {
		mean, inverse, in, out := stats.Row(i)[0], stats.Row(i)[1], x.Row(i), dx.Row(i)
		var sum, dot float32
		for j, d := range dy.Row(i) {
			sum += d
			dot += d * (in[j] - mean)
		}
		dot *= inverse
		dgain.Row(i)[0], dbias.Row(i)[0] = dot, sum

		scale, shift, slope := inverse*gain.Row(i)[0], sum/n, dot*inverse/n
		for j, d := range dy.Row(i) {
			out[j] = scale * (d - shift - slope*(in[j]-mean))
		}
	}
}
