package similarity

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

// stemLength is how many letters of a word count, so that "neoplasm" and "neoplastic" are one.
const stemLength = 5

// Words returns the cosine between each two names as sets of words, with rare words counting for more.
// It stands in for the semantic similarity of diseases where there is no ontology.
func Words(names []string) *tensor.Dense {
	users := map[string][]int{}
	for i, name := range names {
		for word := range strings.FieldsFuncSeq(dataset.Fold(name), func(r rune) bool { return !unicode.IsLetter(r) }) {
			letters := []rune(word)
			if stem := string(letters[:min(len(letters), stemLength)]); !slices.Contains(users[stem], i) {
				users[stem] = append(users[stem], i)
			}
		}
	}
	cosines := tensor.NewDense(len(names), len(names))
	for _, stem := range slices.Sorted(maps.Keys(users)) { // sums in a fixed order
		rarity := float32(math.Log(float64(len(names)) / float64(len(users[stem]))))
		for _, i := range users[stem] {
			for _, j := range users[stem] {
				cosines.Row(i)[j] += rarity
			}
		}
	}
	lengths := make([]float32, len(names))
	for i := range lengths {
		lengths[i] = float32(math.Sqrt(float64(cosines.At(i, i))))
	}
	for n, shared := range cosines.Data {
		if shared > 0 {
			cosines.Data[n] = shared / (lengths[n/len(names)] * lengths[n%len(names)])
		}
	}
	return cosines
}
