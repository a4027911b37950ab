package resgcna

import (
	"context"
	"math"

	"gonum.org/v1/gonum/optimize"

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

// fitLogistic minimises the summed cross-entropy plus half the squared weights, with at most 100 steps of L-BFGS.
func fitLogistic(ctx context.Context, e embeddings, pairs [][2]int, labels []int) (*tensor.Dense, error) {
	width, n := e.lncRNAs.Cols, float64(len(pairs))
	problem := optimize.Problem{
		Func: func(weights []float64) (loss float64) {
			parts := terms(e, weights)
			for i, pair := range pairs {
				z := parts[0][pair[0]] + parts[1][pair[1]]
				loss += max(z, 0) + math.Log1p(math.Exp(-math.Abs(z))) - z*float64(labels[i])
			}
			for _, weight := range weights[:2*width] {
				loss += weight * weight / 2
			}
			return loss / n
		},
		Grad: func(grad, weights []float64) {
			parts, misses := terms(e, weights), [2][]float64{make([]float64, e.lncRNAs.Rows), make([]float64, e.diseases.Rows)}
			for j, weight := range weights {
				grad[j] = weight / n
			}
			grad[2*width] = 0
			for i, pair := range pairs {
				miss := (sigmoid(parts[0][pair[0]]+parts[1][pair[1]]) - float64(labels[i])) / n
				misses[0][pair[0]], misses[1][pair[1]], grad[2*width] = misses[0][pair[0]]+miss, misses[1][pair[1]]+miss, grad[2*width]+miss
			}
			for side, x := range []*tensor.Dense{e.lncRNAs, e.diseases} {
				for i, miss := range misses[side] {
					for j, feature := range x.Row(i) {
						grad[side*width+j] += miss * float64(feature)
					}
				}
			}
		},
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	result, err := optimize.Minimize(problem, make([]float64, 2*width+1), &optimize.Settings{GradientThreshold: 1e-4, MajorIterations: 100}, &optimize.LBFGS{})
	if err != nil {
		return nil, err
	}
	weights := tensor.NewDense(1, len(result.X))
	for j, weight := range result.X {
		weights.Data[j] = float32(weight)
	}
	return weights, nil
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
