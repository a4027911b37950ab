package dataset

import "fmt"

// MaxK is the length of the longest k-mers, of which there are 65,536.
const MaxK = 8

// Record is a named lncRNA with its transcripts, in upper-case DNA letters.
type Record struct {
	Name        string
	Transcripts []string
}

// KmerFrequencies fills into with the share of each k-mer among the windows of all the transcripts, in
// alphabetical order. A window with an ambiguous base does not count. It returns the number of windows that do;
// with none, into is all zeros. It panics unless k is from 1 to MaxK and into has 4^k elements.
func KmerFrequencies(transcripts []string, k int, into []float32) (kmers int) {
	if k < 1 || k > MaxK || len(into) != 1<<(2*k) {
		panic(fmt.Sprintf("dataset: %d frequencies for k = %d (1 to %d)", len(into), k, MaxK))
	}
	// A float32 stops counting at 2^24. Up to k = 4 the integers stay on the stack.
	counts := append(make([]uint32, 0, 256), make([]uint32, len(into))...)
	codes := [256]uint8{'A': 1, 'C': 2, 'G': 3, 'T': 4}
	for _, transcript := range transcripts {
		window, run := 0, 0
		for i := range len(transcript) {
			code := int(codes[transcript[i]])
			if code == 0 {
				run = 0
				continue
			}
			window = (window<<2 | (code - 1)) & (len(into) - 1)
			if run++; run >= k {
				counts[window]++
				kmers++
			}
		}
	}
	for i, count := range counts {
		into[i] = float32(float64(count) / float64(max(kmers, 1)))
	}
	return kmers
}

// KmerName returns the k-mer that KmerFrequencies puts at index.
func KmerName(index, k int) string {
	name := make([]byte, k)
	for i := range name {
		name[i] = "ACGT"[index>>(2*(k-1-i))&3]
	}
	return string(name)
}
