package resgcna

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lncast/lncast/tensor"
)

// The weights of a logistic regression are one row: the lncRNA's, the disease's, and the intercept.
// A pair's log-odds is then one term for each of its nodes, so no pair's features are ever written out.

// terms returns each node's part of the log-odds.
func terms[T float32 | float64](e embeddings, weights []T) (parts [2][]float64) {
	for side, x := range []*tensor.Dense{e.lncRNAs, e.diseases} {
		parts[side] = make([]float64, x.Rows)
		for i := range x.Rows {
			sum := float64(weights[len(weights)-1]) / 2
			for j, weight := range weights[side*x.Cols:][:x.Cols] {
				sum += float64(weight) * float64(x.Data[i*x.Cols+j])
			}
			parts[side][i] = sum
		}
	}
	return parts
}

// fitLogistic minimises the summed cross-entropy plus half the squared weights.
func fitLogistic(ctx context.Context, e embeddings, pairs [][2]int, labels []int) (*tensor.Dense, error) {
	width, n := e.lncRNAs.Cols, float64(len(pairs))
	best := minimise(ctx, make([]float64, 2*width+1), func(weights []float64) (loss float64, grad []float64) {
		grad = append(slices.Clone(weights[:2*width]), 0)
		loss = floats.Dot(grad, grad) / 2
		parts, misses := terms(e, weights), [2][]float64{make([]float64, e.lncRNAs.Rows), make([]float64, e.diseases.Rows)}
		for i, pair := range pairs {
			z, label := parts[0][pair[0]]+parts[1][pair[1]], float64(labels[i])
			loss += max(z, 0) + math.Log1p(math.Exp(-math.Abs(z))) - z*label
			miss := sigmoid(z) - label
			misses[0][pair[0]], misses[1][pair[1]], grad[2*width] = misses[0][pair[0]]+miss, misses[1][pair[1]]+miss, grad[2*width]+miss
		}
		for side, x := range []*tensor.Dense{e.lncRNAs, e.diseases} {
			for i, miss := range misses[side] {
				for j, feature := range x.Row(i) {
					grad[side*width+j] += miss * float64(feature)
				}
			}
		}
		floats.Scale(1/n, grad)
		return loss / n, grad
	})
	weights := tensor.NewDense(1, len(best))
	for j, weight := range best {
		weights.Data[j] = float32(weight)
	}
	return weights, ctx.Err()
}

// minimise is L-BFGS for a convex function, with scikit-learn's limits. Gonum has it too,
// but its optimize package would bring golang.org/x/tools into every program that embeds this model.
func minimise(ctx context.Context, x []float64, f func(x []float64) (float64, []float64)) []float64 {
	const steps, memory, tolerance = 100, 10, 1e-4
	var moves, turns [][]float64 // recent changes of x and of the gradient
	value, grad := f(x)
	for step := 0; step < steps && floats.Norm(grad, math.Inf(1)) > tolerance && ctx.Err() == nil; step++ {
		direction, shares := slices.Clone(grad), make([]float64, len(moves))
		for i, move := range slices.Backward(moves) {
			shares[i] = floats.Dot(move, direction) / floats.Dot(move, turns[i])
			floats.AddScaled(direction, -shares[i], turns[i])
		}
		if last := len(moves) - 1; last >= 0 {
			floats.Scale(floats.Dot(moves[last], turns[last])/floats.Dot(turns[last], turns[last]), direction)
		}
		for i, move := range moves {
			floats.AddScaled(direction, shares[i]-floats.Dot(turns[i], direction)/floats.Dot(move, turns[i]), move)
		}
		for length := 1.0; ; length /= 2 {
			if !(length > 1e-12) {
				return x
			}
			next := floats.AddScaledTo(make([]float64, len(x)), x, -length, direction)
			if nextValue, nextGrad := f(next); nextValue < value-1e-4*length*floats.Dot(grad, direction) {
				forget := max(0, len(moves)+1-memory)
				moves, turns = append(moves[forget:], floats.SubTo(x, next, x)), append(turns[forget:], floats.SubTo(grad, nextGrad, grad))
				x, value, grad = next, nextValue, nextGrad
				break
			}
		}
	}
	return x
}

func scoreLogistic(e embeddings, weights []float32) *tensor.Dense {
	parts, scores := terms(e, weights), tensor.NewDense(e.lncRNAs.Rows, e.diseases.Rows)
	for i, left := range parts[0] {
		for j, right := range parts[1] {
			scores.Set(i, j, float32(sigmoid(left+right)))
		}
	}
	return scores
}

func sigmoid(z float64) float64 { return 1 / (1 + math.Exp(-z)) }
