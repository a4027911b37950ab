package kernels

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func squared(v float32) float32 { return v*v + 0.01 }

func TestAdam(t *testing.T) {
	onEachShape(t, func(t *trial, rows, cols int) {
		w, m, v, g := t.matrix(rows, cols), t.matrix(rows, cols), t.matrix(rows, cols).change(squared), t.matrix(rows, cols)
		w0, m0, v0 := w.clone(), m.clone(), v.clone()
		t.Adam(w, m, v, g, Adam{Rate: 0.5, Beta1: 0.8, Beta2: 0.9, Epsilon: 0.1}, 3)
		t.expect("mean", m, 1e-6, func(i, j int) float64 { return 0.8*m0.at(i, j) + 0.2*g.at(i, j) })
		t.expect("square", v, 1e-6, func(i, j int) float64 { return 0.9*v0.at(i, j) + 0.1*g.at(i, j)*g.at(i, j) })
		t.expect("weights", w, 1e-6, func(i, j int) float64 {
			return w0.at(i, j) - 0.5*m.at(i, j)/(1-0.8*0.8*0.8)/(math.Sqrt(v.at(i, j)/(1-0.9*0.9*0.9))+0.1)
		})
	})
}

func TestRMSprop(t *testing.T) {
	onEachShape(t, func(t *trial, rows, cols int) {
		for clip, bound := range map[float64]float64{0: math.Inf(1), 0.75: 0.75} {
			w, v, g := t.matrix(rows, cols), t.matrix(rows, cols).change(squared), t.matrix(rows, cols)
			w0, v0 := w.clone(), v.clone()
			t.RMSprop(w, v, g, RMSprop{Rate: 0.5, Decay: 0.9, Epsilon: 0.1, Clip: clip})
			t.expect("square", v, 1e-6, func(i, j int) float64 { return 0.9*v0.at(i, j) + 0.1*g.at(i, j)*g.at(i, j) })
			t.expect("weights", w, 1e-6, func(i, j int) float64 {
				return max(-bound, min(bound, w0.at(i, j)-0.5*g.at(i, j)/(math.Sqrt(v.at(i, j))+0.1)))
			})
		}
	})
}

func TestOptimiserStateNeverBecomesDenormal(t *testing.T) {
	onEachSet(t, func(t *trial) {
		const least = 1.18e-38 // just above the least normal number
		tiny := func() Matrix { return t.matrix(1, 20).change(func(float32) float32 { return least }) }
		m, v, square := tiny(), tiny(), tiny()
		t.Adam(t.matrix(1, 20), m, v, NewMatrix(1, 20), Adam{Rate: 1, Beta1: 0.9, Beta2: 0.9, Epsilon: 1}, 1)
		t.RMSprop(t.matrix(1, 20), square, NewMatrix(1, 20), RMSprop{Rate: 1, Decay: 0.9, Epsilon: 1})
		for _, state := range []Matrix{m, v, square} {
			assert.Equal(t, make([]float32, 20), state.Row(0))
		}
		assert.NotZero(t, tiny().Data[0]/2, "the processor's mode is restored")
	})
}
