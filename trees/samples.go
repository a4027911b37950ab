package trees

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/tensor"
)

// Samples is examples to learn from.
type Samples struct {
	// An example's features are a row of the first part followed by a row of the second.
	parts    [2]*tensor.Dense
	rows     []kernels.Sample
	features int
}

// Rows returns a sample for each row of x.
func Rows(x *tensor.Dense) Samples {
	s := Samples{[2]*tensor.Dense{x, {}}, make([]kernels.Sample, x.Rows), x.Cols}
	for i := range s.rows {
		s.rows[i][0] = int32(i)
	}
	return s
}

// Pairs returns a sample for each pair (i, j), with row i of left followed by row j of right as its features.
// They are never written out. It panics if there is no such row.
func Pairs(left, right *tensor.Dense, pairs [][2]int) Samples {
	s := Samples{[2]*tensor.Dense{left, right}, make([]kernels.Sample, len(pairs)), left.Cols + right.Cols}
	for n, pair := range pairs {
		i, j := pair[0], pair[1]
		if i < 0 || i >= left.Rows || j < 0 || j >= right.Rows {
			panic(fmt.Sprintf("trees: pair (%d, %d) of %d x %d", i, j, left.Rows, right.Rows))
		}
		s.rows[n] = kernels.Sample{int32(i), int32(j)}
	}
	return s
}

// maxValues keeps every place in a featureTable within an int32.
const maxValues = 1<<30 - 1

// maxClasses keeps a stray label from asking for gigabytes of votes.
const maxClasses = 1024

func (s Samples) at(sample, feature int) float32 {
	part := bit(feature >= s.parts[0].Cols)
	return s.parts[part].At(int(s.rows[sample][part]), feature-part*s.parts[0].Cols)
}

// check reports whether the samples can be learned from, with labels below classes.
func (s Samples) check(labels []int, classes int) error {
	first, second := s.parts[0].Data, s.parts[1].Data
	switch {
	case len(s.rows) == 0 || s.features == 0:
		return errors.New("trees: there is nothing to learn from")
	case len(labels) != len(s.rows):
		return fmt.Errorf("trees: %d labels for %d samples", len(labels), len(s.rows))
	case len(first)+len(second) > maxValues:
		return fmt.Errorf("trees: %d feature values are more than the limit of %d", len(first)+len(second), maxValues)
	case slices.Min(labels) < 0 || slices.Max(labels) >= classes:
		return fmt.Errorf("trees: labels must be from 0 to %d", classes-1)
	case !s.parts[0].Finite() || !s.parts[1].Finite():
		return errors.New("trees: a feature is not a finite number")
	}
	return nil
}

// byClass returns the samples ordered by label, and the size of each class.
func (s Samples) byClass(labels []int) ([]kernels.Sample, []int32) {
	classes := make([][]kernels.Sample, max(2, slices.Max(labels)+1))
	for i, label := range labels {
		classes[label] = append(classes[label], s.rows[i])
	}
	sizes := make([]int32, len(classes))
	for class, members := range classes {
		sizes[class] = int32(len(members))
	}
	return slices.Concat(classes...), sizes
}

// featureTable holds the features twice. A node with few samples touches the fewest cache lines
// if they lie row by row, and one with many if they lie feature by feature.
type featureTable struct {
	values           []float32
	byRow, byFeature []featurePlace
}

// featurePlace is a lane of kernels.Splits.
type featurePlace struct {
	offset, stride, part int32
}

func (s Samples) table(set *kernels.Set, pool *kernels.Pool) *featureTable {
	t, at := &featureTable{values: make([]float32, 2*(len(s.parts[0].Data)+len(s.parts[1].Data)))}, 0
	for part, x := range s.parts {
		size := len(x.Data)
		byRow, byFeature := t.values[at:][:size], tensor.FromSlice(x.Cols, x.Rows, t.values[at+size:][:size]).Matrix()
		const block = 64 // rows, which stay in the cache between the two copies
		pool.Run((x.Rows+block-1)/block, func(_, task int) {
			from, to := task*block, min((task+1)*block, x.Rows)
			copy(byRow[from*x.Cols:], x.Data[from*x.Cols:to*x.Cols])
			set.Transpose(byFeature.ColRange(from, to), x.Matrix().RowRange(from, to))
		})
		for j := range x.Cols {
			t.byRow = append(t.byRow, featurePlace{int32(at + j), int32(x.Cols), -int32(part)})
			t.byFeature = append(t.byFeature, featurePlace{int32(at + size + j*x.Rows), 1, -int32(part)})
		}
		at += 2 * size
	}
	return t
}
