package stack

import (
	"math"

	"github.com/lncast/lncast/tensor"
)

// view is all that describes pairs, given one set of known pairs.
type view struct {
	*side
	*relations
	byLncRNA, byDisease *tensor.CSR
	// crowding has, for each disease, the mean log degree of its lncRNAs: high if only the well studied have it.
	crowding []float32
}

func newView(known *tensor.CSR, inverses [len(ridges)]*tensor.Dense, side *side) *view {
	v := &view{side, newRelations(known, inverses, side), known, known.Transpose(), make([]float32, known.Cols)}
	for d := range v.crowding {
		v.crowding[d] = meanLogDegree(v.byDisease.Row(d), known)
	}
	return v
}

func meanLogDegree(nodes []int32, links *tensor.CSR) (mean float32) {
	for _, node := range nodes {
		mean += float32(math.Log(float64(links.Degree(int(node))))) / float32(len(nodes))
	}
	return mean
}

// featureCount is the length of a pair's description.
const featureCount = 11 + 2*ways + 6*len(decisive) + len(ridges) + 2*len(expected) + 2*peerWays

// The ways in which another lncRNA, known for the candidate disease, resembles this one.
const (
	covered     = iota // the share of its diseases that this one has
	covers             // the share of this one's diseases that it has
	closeMatch         // the product of those two, squared: high only for near twins
	rareOverlap        // the cosine of their rows, with rare diseases counting for more
	sameMiRNAs         // the cosine of their miRNA links
	peerWays
)

// describer describes the pairs of one lncRNA at a time. Each thread needs its own.
type describer struct {
	*view
	lncRNA     int
	known      []int32
	isKnown    []bool
	commonness float32              // the mean log degree of the known diseases
	leverage   [len(ridges)]float32 // how much of the ridge regression's fit for this row is the row itself
	paths      [][2]float32         // to each disease through a miRNA: counted, and weighed by the miRNA's rarity
	peers      [][peerWays]float32
	touched    []int32 // the lncRNAs whose peers are not zero
}

func (v *view) newDescriber() *describer {
	return &describer{view: v, isKnown: make([]bool, v.diseases), paths: make([][2]float32, v.diseases), peers: make([][peerWays]float32, v.byLncRNA.Rows)}
}

// turnTo does the work that all the pairs of an lncRNA share.
func (d *describer) turnTo(lncRNA int) {
	for _, peer := range d.touched {
		d.peers[peer] = [peerWays]float32{}
	}
	clear(d.isKnown)
	clear(d.paths)
	d.lncRNA, d.known, d.touched, d.leverage = lncRNA, d.byLncRNA.Row(lncRNA), d.touched[:0], [len(ridges)]float32{}
	d.commonness = meanLogDegree(d.known, d.byDisease)
	touch := func(peer int32) *[peerWays]float32 {
		p := &d.peers[peer]
		if p[covered] == 0 && p[sameMiRNAs] == 0 {
			d.touched = append(d.touched, peer)
		}
		return p
	}
	for _, disease := range d.known {
		d.isKnown[disease] = true
		rarity := inverseRoot(d.byDisease.Degree(int(disease)))
		for _, peer := range d.byDisease.Row(int(disease)) {
			p := touch(peer)
			p[covered], p[rareOverlap] = p[covered]+1, p[rareOverlap]+rarity
		}
		for i, inverse := range d.inverses {
			for _, other := range d.known {
				d.leverage[i] += inverse.At(int(disease), int(other))
			}
		}
	}
	miRNAs := d.lncRNAMiRNA.Row(lncRNA)
	for _, miRNA := range miRNAs {
		for _, peer := range d.miRNALncRNA.Row(int(miRNA)) {
			touch(peer)[sameMiRNAs]++
		}
		for _, disease := range d.miRNADisease.Row(int(miRNA)) {
			d.paths[disease][0]++
			d.paths[disease][1] += 1 / float32(d.miRNADisease.Degree(int(miRNA)))
		}
	}
	for _, peer := range d.touched {
		p, degree := &d.peers[peer], d.byLncRNA.Degree(int(peer))
		p[covered], p[covers] = p[covered]/float32(degree+1), p[covered]/float32(len(d.known)+1)
		p[closeMatch] = p[covered] * p[covers] * p[covered] * p[covers]
		p[rareOverlap] *= inverseRoot(degree * len(d.known))
		if p[sameMiRNAs] > 0 {
			p[sameMiRNAs] *= inverseRoot(d.lncRNAMiRNA.Degree(int(peer)) * len(miRNAs))
		}
	}
	d.peers[lncRNA] = [peerWays]float32{}
}

func inverseRoot(n int) float32 { return 1 / float32(math.Sqrt(float64(float32(max(n, 1))))) }

// describe appends the features of the lncRNA's pair with a disease.
func (d *describer) describe(out []float32, disease int) []float32 {
	known, holders := len(d.known), d.byDisease.Degree(disease)
	out = append(out, float32(known), float32(holders), float32(known*holders), d.commonness, d.crowding[disease],
		d.generality[disease], d.closest[disease],
		float32(d.lncRNAMiRNA.Degree(d.lncRNA)), float32(d.diseaseMiRNA.Degree(disease)), d.paths[disease][0], d.paths[disease][1])
	return d.fromPeers(d.fromMissing(d.fromKnown(out, disease), disease), disease)
}

// fromKnown appends what the lncRNA's known diseases say for the candidate.
func (d *describer) fromKnown(out []float32, disease int) []float32 {
	var sum, most [ways]float32
	var strongest [ways]int32
	for _, known := range d.known {
		for way, strength := range d.of(known, disease) {
			sum[way] += strength
			if strength > most[way] {
				most[way], strongest[way] = strength, known
			}
		}
	}
	out = append(append(out, sum[:]...), most[:]...)
	for _, way := range decisive {
		if most[way] == 0 {
			out = append(out, 0, 0, 0, 0, 0, 0)
			continue
		}
		known := strongest[way]
		t := d.of(known, disease)
		out = append(out, t[semantic], t[implies], t[accompanies], float32(d.byDisease.Degree(int(known))),
			d.generality[disease]-d.generality[known], d.closest[known]-t[semantic])
	}
	for i, inverse := range d.inverses {
		// EASE from the lncRNAs' side differs from the diseases' only in these two factors.
		out = append(out, sum[sharpRegression+i]*inverse.At(disease, disease)/max(1-d.leverage[i], 1e-3))
	}
	return out
}

// fromMissing appends how much the candidate's usual companions are missed among the known diseases.
func (d *describer) fromMissing(out []float32, disease int) []float32 {
	for e := range expected {
		var missing, most float32
		for _, companion := range &d.companions[disease][e] {
			if !d.isKnown[companion.disease] {
				missing, most = missing+companion.strength*companion.strength, max(most, companion.strength)
			}
		}
		out = append(out, missing, most)
	}
	return out
}

// fromPeers appends how much the candidate's known lncRNAs resemble this one.
func (d *describer) fromPeers(out []float32, disease int) []float32 {
	var sum, most [peerWays]float32
	for _, holder := range d.byDisease.Row(disease) {
		for way, strength := range &d.peers[holder] {
			sum[way] += strength
			if strength > most[way] {
				most[way] = strength
			}
		}
	}
	return append(append(out, sum[:]...), most[:]...)
}
