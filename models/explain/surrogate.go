package explain

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

const (
	// kernelWidth, times the root of the number of features, is LIME's usual reach around the explained point.
	kernelWidth = 0.75
	// ridge makes the fit unique, and is too small to shrink a weight.
	ridge = 1e-6
)

// fitSurrogate regresses the scores on which features each sample kept, by weighted least squares.
func fitSurrogate(kept [][]bool, scores []float32) (weights []float64, r2 float64, err error) {
	samples, features := len(kept), len(kept[0])
	if features == 0 || slices.Min(scores) == slices.Max(scores) {
		return make([]float64, features), 0, nil
	}
	// Scaling each sample by the root of its nearness turns the weighted problem into a plain one.
	design, target := mat.NewDense(samples, features+1, nil), mat.NewVecDense(samples, nil)
	nearness, changes := make([]float64, samples), make([]float64, samples)
	for i, mask := range kept {
		row, replaced := design.RawRowView(i), 0.0
		for _, keep := range mask {
			if !keep {
				replaced++
			}
		}
		nearness[i] = math.Exp(-replaced / (2 * kernelWidth * kernelWidth * float64(features)))
		scale := math.Sqrt(nearness[i])
		for j, keep := range mask {
			if keep {
				row[j] = scale
			}
		}
		row[features], changes[i] = scale, float64(scores[i])-float64(scores[0])
		target.SetVec(i, scale*changes[i])
	}

	var gram mat.SymDense
	gram.SymOuterK(1, design.T())
	for j := range features {
		gram.SetSym(j, j, gram.At(j, j)+ridge)
	}
	var factors mat.Cholesky
	var moments, solution, fitted mat.VecDense
	moments.MulVec(design.T(), target)
	if !factors.Factorize(&gram) || factors.SolveVecTo(&solution, &moments) != nil {
		return nil, 0, errors.New("the samples are too alike to fit a surrogate; try more of them")
	}
	fitted.MulVec(design, &solution)
	estimates := fitted.RawVector().Data
	for i := range estimates {
		estimates[i] /= math.Sqrt(nearness[i])
	}
	return solution.RawVector().Data[:features], stat.RSquaredFrom(estimates, changes, nearness), nil
}
