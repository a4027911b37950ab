package load

import (
	"fmt"
	"slices"

	"github.com/lncast/lncast/tensor"
)

// MaxSimilarityDiseases is the most diseases that a supplied similarity matrix may have or serve.
const MaxSimilarityDiseases = 10_000

func (a *assembly) joinSimilarity() error {
	f, size := a.manifest.DiseaseSimilarity, len(a.data.Diseases)
	if f == nil {
		return nil
	}
	m, values, err := a.readSimilarity(f)
	if err != nil {
		return err
	}
	if size > MaxSimilarityDiseases {
		return fmt.Errorf("%s: a supplied similarity serves up to the limit of %d diseases, and there are %d",
			m.Name, MaxSimilarityDiseases, size)
	}
	names := m.names
	switch {
	case names[0] != nil && names[1] != nil:
	case names[0] != nil:
		names[1] = names[0]
	case names[1] != nil:
		names[0] = names[1]
	case a.order[1] == nil:
		return errNoOrder(m.Name)
	case m.size[0] != len(a.order[1]):
		return fmt.Errorf("%s: is %d x %d, but %s has %s",
			m.Name, m.size[0], m.size[1], a.associations[0].name, count(len(a.order[1]), "disease"))
	default:
		names = [2][]string{a.order[1], a.order[1]}
	}

	// Of two rows for one disease the greater value stands, whichever comes first.
	similarity, rowOf, columnOf := tensor.NewDense(size, size), a.diseases.findAll(names[0]), a.diseases.findAll(names[1])
	sides := make([]int, size) // a bit for each side that has the disease
	for i, row := range rowOf {
		for j, value := range values[i] {
			if column := columnOf[j]; row != none && column != none {
				similarity.Set(row, column, max(similarity.At(row, column), value))
			}
		}
		for side, disease := range []int{row, columnOf[i]} {
			if disease != none {
				sides[disease] |= 1 << side
			}
		}
	}
	var missing []string
	for disease, name := range a.data.Diseases {
		switch sides[disease] {
		case 1, 2:
			return fmt.Errorf("%s: has %q on one side only; the rows and the columns must be the same diseases", m.Name, name)
		case 0:
			missing = append(missing, name)
			similarity.Set(disease, disease, 1)
		}
	}
	if len(missing) == size {
		return errNoMatch(m.Name, names[0], a.diseases)
	} else if missing != nil {
		a.add(important, Unmatched, missing, "%s: lacks %d of the %d diseases, so each is similar only to itself", m.Name, len(missing), size)
	}
	a.reportStrangers(m.Name, slices.DeleteFunc(slices.Clone(names[0]), a.diseases.has), m.size[0], disease)
	a.data.DiseaseSimilarity = similarity
	a.reportAsymmetry(m.Name)
	return nil
}

// reportAsymmetry points out what may be half a matrix, or one whose rows were sorted without its columns.
func (a *assembly) reportAsymmetry(file string) {
	const rounding = 0.01
	s := a.data.DiseaseSimilarity
	for i := range s.Rows {
		for j := range i {
			if gap := s.At(i, j) - s.At(j, i); max(gap, -gap) > rounding {
				a.add(important, Read, []string{a.data.Diseases[j], a.data.Diseases[i]}, "%s: is not symmetric, and is used as it is; see", file)
				return
			}
		}
	}
}

// readSimilarity returns a square matrix and its rows.
func (r *reader) readSimilarity(f *File) (m *matrix, rows [][]float32, err error) {
	t, err := r.table(f)
	if err != nil {
		return nil, nil, err
	}
	if m = findMatrix(t); m == nil {
		return nil, nil, t.Errorf(t.Head[0], "is not the start of a square matrix of similarities from 0 to 1")
	}
	if m.size[1] > MaxSimilarityDiseases {
		return nil, nil, fmt.Errorf("%s: has more columns than the limit of %d for a similarity", m.Name, MaxSimilarityDiseases)
	}
	rows = make([][]float32, m.size[1])
	err = r.readMatrix(m, f, false, func(row, column int, value float64) string {
		if !inRange(value) {
			return "is not a similarity from 0 to 1"
		}
		if row < len(rows) {
			if rows[row] == nil {
				rows[row] = make([]float32, len(rows))
			}
			rows[row][column] = float32(value)
		}
		return ""
	})
	if err == nil && m.size[0] != m.size[1] {
		err = fmt.Errorf("%s: is %d x %d, but a similarity matrix is square", m.Name, m.size[0], m.size[1])
	}
	return m, rows, err
}
