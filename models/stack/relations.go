package stack

import (
	"math"

	"github.com/lncast/lncast/models/internal/gram"
	"github.com/lncast/lncast/tensor"
)

// The ways in which a known disease of an lncRNA speaks for a candidate disease.
const (
	walk                  = iota // the chance of stepping from the known one, through an lncRNA, to the candidate
	leadsTo                      // the share of the known one's lncRNAs that have the candidate
	accompanies                  // the share of the candidate's lncRNAs that have the known one
	cosine                       // of their columns
	implies                      // -log of the share of the known one's lncRNAs that lack the candidate: it tells "most" from "all"
	sharpRegression              // its weight in EASE's regression for the candidate, at the first ridge
	smoothRegression             // and at the second
	semantic                     // their semantic similarity
	similarAndLeads              // that times leadsTo: high if the candidate is a broader term
	similarAndAccompanies        // that times accompanies: high if it is a narrower one
	similarAndCommoner           // the semantic similarity, if the known one has more lncRNAs
	similarAndRarer              // and if it has not
	sharedMiRNAs                 // the share of the known one's miRNAs that the candidate has
	ways
)

var ridges = [...]float64{3, 50}

// expected lists the ways in which a disease also speaks against a candidate, by not being known.
var expected = [...]int{accompanies, similarAndAccompanies, similarAndCommoner}

// relations holds how each disease bears on each other, given one set of known pairs.
type relations struct {
	diseases int
	table    [][ways]float32 // known x candidate
	// companions has, for each candidate and expected way, the diseases that bear on it most.
	companions [][len(expected)]companions
	inverses   [len(ridges)]*tensor.Dense // of AᵀA + ridge·I
}

type companion struct {
	disease  int32
	strength float32
}

// decisive lists the ways whose strongest known disease is described in detail.
var decisive = [...]int{semantic, similarAndRarer, implies}

func invert(known *tensor.CSR) (inverses [len(ridges)]*tensor.Dense, err error) {
	for i, ridge := range ridges {
		if inverses[i], err = gram.RidgeInverse(known, ridge); err != nil {
			break
		}
	}
	return inverses, err
}

func newRelations(known *tensor.CSR, inverses [len(ridges)]*tensor.Dense, side *side) *relations {
	n := known.Cols
	r := &relations{n, make([][ways]float32, n*n), make([][len(expected)]companions, n), inverses}
	shared, steps := gram.Shared(known), gram.SharedByDegree(known)
	degrees := diagonal(shared)
	sharp, smooth := diagonal(inverses[0]), diagonal(inverses[1])
	for from := range n {
		for to, both := range shared.Row(from) {
			if from == to {
				continue
			}
			t := &r.table[from*n+to]
			t[walk] = steps.At(from, to) / max(degrees[from], 1)
			t[leadsTo], t[accompanies] = both/(degrees[from]+1), both/(degrees[to]+1)
			if both > 0 {
				t[cosine] = float32(math.Sqrt(float64(t[leadsTo] * t[accompanies])))
				t[implies] = -float32(math.Log1p(float64(-both / max(degrees[from], both+1))))
			}
			t[sharpRegression], t[smoothRegression] = -inverses[0].At(from, to)/sharp[to], -inverses[1].At(from, to)/smooth[to]
			s := side.semantic.At(from, to)
			t[semantic], t[similarAndLeads], t[similarAndAccompanies] = s, s*t[leadsTo], s*t[accompanies]
			if degrees[from] > degrees[to] {
				t[similarAndCommoner] = s
			} else {
				t[similarAndRarer] = s
			}
			if side.sharedMiRNAs != nil {
				t[sharedMiRNAs] = side.sharedMiRNAs.At(from, to) / (side.sharedMiRNAs.At(from, from) + 1)
			}
			for e, way := range expected {
				r.companions[to][e].offer(from, t[way])
			}
		}
	}
	return r
}

func (r *relations) of(known int32, candidate int) *[ways]float32 {
	return &r.table[int(known)*r.diseases+candidate]
}

// companions is the strongest few, strongest first, and then zeros.
type companions [12]companion

func (c *companions) offer(disease int, strength float32) {
	at := len(c)
	for ; at > 0 && c[at-1].strength < strength; at-- {
		if at < len(c) {
			c[at] = c[at-1]
		}
	}
	if at < len(c) {
		c[at] = companion{int32(disease), strength}
	}
}

func diagonal(m *tensor.Dense) []float32 {
	values := make([]float32, m.Rows)
	for i := range values {
		values[i] = m.At(i, i)
	}
	return values
}
