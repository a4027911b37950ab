package similarity

import (
	"math"

	"github.com/lncast/lncast/tensor"
)

// GIP returns the Gaussian interaction profile kernel over the rows of a 0/1 matrix (equations 1-4).
func GIP(profiles *tensor.CSR) *Measure {
	kernel, holders := gaussianByDistance(profiles), profiles.Transpose()
	return &Measure{profiles.Rows, func(i int, row []float64) {
		clear(row)
		for _, column := range profiles.Row(i) {
			for _, j := range holders.Row(int(column)) {
				row[j]++
			}
		}
		degree := profiles.Degree(i)
		for j, shared := range row {
			row[j] = kernel[degree+profiles.Degree(j)-2*int(shared)]
		}
	}}
}

// gaussianByDistance tabulates the kernel: the squared distance of two 0/1 rows is a small whole number.
func gaussianByDistance(profiles *tensor.CSR) []float64 {
	largest := 0
	for i := range profiles.Rows {
		largest = max(largest, profiles.Degree(i))
	}
	gamma := float64(profiles.Rows) / float64(max(profiles.Count(), 1))
	kernel := make([]float64, 2*largest+1)
	for distance := range kernel {
		kernel[distance] = math.Exp(-gamma * float64(distance))
	}
	return kernel
}
