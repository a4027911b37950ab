// Package gram has the diseases x diseases matrices that the baselines and the stack derive from the known pairs A.
package gram

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/lncast/lncast/tensor"
)

// MaxDiseases is the most diseases for which such matrices are made.
const MaxDiseases = 3000

// Check refuses data with more diseases than that.
func Check(model string, known *tensor.CSR) error {
	if known.Cols > MaxDiseases {
		return fmt.Errorf("%s takes at most %d diseases, and the data has %d; resgcna and hgcgan take more", model, MaxDiseases, known.Cols)
	}
	return nil
}

// Shared returns AᵀA: for each two columns, the number of rows that have both.
func Shared(a *tensor.CSR) *tensor.Dense { return weighted(a, func(int) float32 { return 1 }) }

// SharedByDegree is Shared with each row counting for 1 over its number of links.
func SharedByDegree(a *tensor.CSR) *tensor.Dense {
	return weighted(a, func(row int) float32 { return 1 / float32(a.Degree(row)) })
}

func weighted(a *tensor.CSR, weight func(row int) float32) *tensor.Dense {
	shared := tensor.NewDense(a.Cols, a.Cols)
	for i := range a.Rows {
		w := weight(i)
		for _, j := range a.Row(i) {
			sums := shared.Row(int(j))
			for _, k := range a.Row(i) {
				sums[k] += w
			}
		}
	}
	return shared
}

// Invert returns the inverse of scale·m with the given numbers added to its diagonal, which must be positive definite.
func Invert(m *tensor.Dense, scale float64, diagonal func(i int) float64) (*tensor.Dense, error) {
	n := m.Rows
	sum := blas64.Symmetric{N: n, Stride: n, Uplo: blas.Upper, Data: make([]float64, n*n)}
	for at, value := range m.Data {
		sum.Data[at] = scale * float64(value)
	}
	for i := range n {
		sum.Data[i*n+i] += diagonal(i)
	}
	factor, ok := lapack64.Potrf(sum)
	if ok {
		_, ok = lapack64.Potri(factor)
	}
	if !ok {
		return nil, errors.New("a matrix of co-occurrences has no inverse")
	}
	inverse := tensor.NewDense(n, n)
	for i := range n {
		for j := range n {
			inverse.Data[i*n+j] = float32(sum.Data[min(i, j)*n+max(i, j)])
		}
	}
	return inverse, nil
}

// RidgeInverse returns (AᵀA + ridge·I)⁻¹, and inverts a matrix of only the smaller side's size.
func RidgeInverse(a *tensor.CSR, ridge float64) (*tensor.Dense, error) {
	onDiagonal := func(int) float64 { return ridge }
	if a.Cols <= a.Rows {
		return Invert(Shared(a), 1, onDiagonal)
	}
	// Woodbury's identity: it is (I - Aᵀ(AAᵀ + ridge·I)⁻¹A) / ridge.
	transposed := a.Transpose()
	small, err := Invert(Shared(transposed), 1, onDiagonal)
	if err != nil {
		return nil, err
	}
	inverse, half := tensor.NewDense(a.Cols, a.Cols), make([]float32, a.Rows)
	for j := range a.Cols {
		SumRows(half, small, transposed.Row(j))
		row := inverse.Row(j)
		row[j] = float32(1 / ridge)
		for i, value := range half {
			for _, k := range a.Row(i) {
				row[k] -= value / float32(ridge)
			}
		}
	}
	return inverse, nil
}

// SumRows sets sum to the sum of the given rows of m.
func SumRows(sum []float32, m *tensor.Dense, rows []int32) {
	clear(sum)
	for _, i := range rows {
		for j, value := range m.Row(int(i)) {
			sum[j] += value
		}
	}
}
