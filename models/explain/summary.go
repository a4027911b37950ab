package explain

import (
	"slices"
	"strings"
)

// Bases are the letters of a k-mer, in the order of [Composition].
const Bases = "ACGT"

// Supporting returns the top k-mers that raise the score, strongest first. A top of 0 means all.
func (e *Explanation) Supporting(top int) []Kmer { return e.strongest(top, 1) }

// Opposing returns the top k-mers that lower the score, strongest first. A top of 0 means all.
func (e *Explanation) Opposing(top int) []Kmer { return e.strongest(top, -1) }

func (e *Explanation) strongest(top int, sign float64) []Kmer {
	kmers := slices.DeleteFunc(slices.Clone(e.Kmers), func(k Kmer) bool { return sign*k.Weight <= 0 })
	if sign < 0 {
		slices.Reverse(kmers)
	}
	if top > 0 && top < len(kmers) {
		return kmers[:top]
	}
	return kmers
}

// Composition returns the share of each of the [Bases] among the letters of the k-mers.
func Composition(kmers []Kmer) (shares [len(Bases)]float64) {
	var letters strings.Builder
	for _, kmer := range kmers {
		letters.WriteString(kmer.Name)
	}
	for i := range shares {
		shares[i] = float64(strings.Count(letters.String(), Bases[i:i+1])) / float64(max(letters.Len(), 1))
	}
	return shares
}

// BaseWeights returns, for each base of a transcript, the mean weight of the k-mers that cover it.
func (e *Explanation) BaseWeights(transcript string) []float64 {
	byName := make(map[string]float64, len(e.Kmers))
	for _, kmer := range e.Kmers {
		byName[kmer.Name] = kmer.Weight
	}
	weights := make([]float64, len(transcript))
	for base := range weights {
		first, last := max(0, base-e.K+1), min(base, len(transcript)-e.K)
		for start := first; start <= last; start++ {
			weights[base] += byName[transcript[start:start+e.K]] / float64(last-first+1)
		}
	}
	return weights
}
