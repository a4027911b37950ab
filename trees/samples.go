package trees

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/tensor"
)

// Samples is examples to learn from.
type Samples struct {
	table    []float32
	places   []kernels.Sample
	features int
	firsts   int // the features that lie in a sample's first part
}

// Rows returns a sample for each row of x.
func Rows(x *tensor.Dense) Samples {
	s := Samples{table: x.Data, places: make([]kernels.Sample, x.Rows), features: x.Cols, firsts: x.Cols}
	for i := range s.places {
		s.places[i][0] = int32(i * x.Cols)
	}
	return s
}

// Pairs returns a sample for each pair (i, j), with row i of left followed by row j of right as its features.
// They are never written out. It panics if there is no such row.
func Pairs(left, right *tensor.Dense, pairs [][2]int) Samples {
	s := Samples{table: slices.Concat(left.Data, right.Data), features: left.Cols + right.Cols, firsts: left.Cols}
	s.places = make([]kernels.Sample, len(pairs))
	for n, pair := range pairs {
		i, j := pair[0], pair[1]
		if i < 0 || i >= left.Rows || j < 0 || j >= right.Rows {
			panic(fmt.Sprintf("trees: pair (%d, %d) of %d x %d", i, j, left.Rows, right.Rows))
		}
		s.places[n] = kernels.Sample{int32(i * left.Cols), int32(len(left.Data) + j*right.Cols - left.Cols)}
	}
	return s
}

// maxClasses keeps a stray label from asking for gigabytes of votes.
const maxClasses = 1024

// byClass returns the samples ordered by label, and the size of each class.
func (s Samples) byClass(labels []int) ([]kernels.Sample, []int32, error) {
	switch {
	case len(s.places) == 0 || s.features == 0:
		return nil, nil, errors.New("trees: there is nothing to learn from")
	case len(labels) != len(s.places):
		return nil, nil, fmt.Errorf("trees: %d labels for %d samples", len(labels), len(s.places))
	case len(s.table) > math.MaxInt32:
		return nil, nil, fmt.Errorf("trees: %d feature values are more than the limit of %d", len(s.table), math.MaxInt32)
	case slices.Min(labels) < 0 || slices.Max(labels) >= maxClasses:
		return nil, nil, fmt.Errorf("trees: labels must be from 0 to %d", maxClasses-1)
	case slices.ContainsFunc(s.table, func(x float32) bool { return x-x != 0 }):
		return nil, nil, errors.New("trees: a feature is not a finite number")
	}
	classes := make([][]kernels.Sample, max(2, slices.Max(labels)+1))
	for i, label := range labels {
		classes[label] = append(classes[label], s.places[i])
	}
	sizes := make([]int32, len(classes))
	for class, members := range classes {
		sizes[class] = int32(len(members))
	}
	return slices.Concat(classes...), sizes, nil
}
