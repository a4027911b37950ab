// Package explain says which k-mers of an lncRNA's sequence move its score for a disease, by LIME
// (Ribeiro, Singh and Guestrin, 2016).
//
// Each sample keeps some of the lncRNA's k-mer frequencies and sets the others to their typical level, the mean
// over the training data. A linear surrogate is fitted to the samples' scores, with nearer samples weighing more.
// A k-mer's weight is thus what its own level adds to the score, against the typical level.
package explain

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

// The number of samples.
const (
	DefaultSamples = 500
	MinSamples     = 20
	MaxSamples     = 10_000
)

// samplesPerKmer keeps the surrogate from fitting anything at all: with more k-mers than the samples allow,
// only the least typical ones are varied.
const samplesPerKmer = 4

// Question names the pair to explain.
type Question struct {
	// Newcomers, if set, holds the lncRNA, which is then scored by its sequence alone.
	// Otherwise the lncRNA is one of the training data, and keeps its links.
	Newcomers       *dataset.Dataset
	LncRNA, Disease int
	// Samples is the number of variants to score, or 0 for DefaultSamples.
	Samples int
}

// Kmer is one k-mer's part in a score.
type Kmer struct {
	Name string
	// Weight is what the lncRNA's own Frequency adds to the score, against the Typical one.
	// A k-mer can support a pair by being rare.
	Weight             float64
	Frequency, Typical float32
}

// Explanation is the surrogate of one pair's score.
type Explanation struct {
	K, Samples  int
	Transcripts []string
	// Score is the pair's own, and TypicalScore what it would be with every k-mer at its typical level.
	Score, TypicalScore float32
	// R2 is the share of the samples' variance that the surrogate accounts for, or 0 if their scores are all equal.
	R2 float64
	// Kmers are those that were varied, from the most supporting to the most opposing.
	Kmers []Kmer
	// Skipped is the number of k-mers that kept their own level throughout, for want of samples.
	Skipped int
}

// Sequence explains one pair's score by the k-mers of the lncRNA. data is what the model was trained on.
func Sequence(ctx context.Context, run models.Run, data *dataset.Dataset, model models.SequenceScorer, q Question) (*Explanation, error) {
	home, samples, k := cmp.Or(q.Newcomers, data), cmp.Or(q.Samples, DefaultSamples), model.K()
	if samples < MinSamples || samples > MaxSamples {
		return nil, fmt.Errorf("samples must be from %d to %d, not %d", MinSamples, MaxSamples, samples)
	}
	if q.LncRNA < 0 || q.LncRNA >= len(home.LncRNAs) || q.Disease < 0 || q.Disease >= len(data.Diseases) {
		return nil, fmt.Errorf("there is no pair (%d, %d) among %d x %d", q.LncRNA, q.Disease, len(home.LncRNAs), len(data.Diseases))
	}
	frequencies, err := models.Frequencies(home, []int{q.LncRNA}, k)
	if err != nil {
		return nil, err
	}
	own := frequencies.Row(0)
	typical, spread := population(data, k)
	untypical := leastTypical(own, typical, spread)
	varied := untypical[:min(len(untypical), samples/samplesPerKmer)]
	kept := drawMasks(rand.New(rand.NewPCG(run.Seed, 0)), samples, len(varied))

	// One more variant, which the surrogate does not see, is typical in every k-mer.
	scores, err := scoreVariants(ctx, run, model, q, samples+1, func(sample int, variant []float32) {
		if sample == samples {
			copy(variant, typical)
			return
		}
		copy(variant, own)
		for j, kmer := range varied {
			if !kept[sample][j] {
				variant[kmer] = typical[kmer]
			}
		}
	})
	if err != nil {
		return nil, err
	}

	e := &Explanation{K: k, Samples: samples, Transcripts: home.Sequences[q.LncRNA], Score: scores[0], TypicalScore: scores[samples]}
	weights, r2, err := fitSurrogate(kept, scores[:samples])
	if err != nil {
		return nil, err
	}
	for j, kmer := range varied {
		e.Kmers = append(e.Kmers, Kmer{dataset.KmerName(kmer, k), weights[j], own[kmer], typical[kmer]})
	}
	slices.SortStableFunc(e.Kmers, func(a, b Kmer) int { return cmp.Compare(b.Weight, a.Weight) })
	e.R2, e.Skipped = r2, len(untypical)-len(varied)
	return e, nil
}

// population returns each k-mer's mean frequency and its standard deviation over the lncRNAs that have a sequence.
func population(data *dataset.Dataset, k int) (mean []float32, deviation []float64) {
	row, count := make([]float32, 1<<(2*k)), 0.0
	sums, squares := make([]float64, len(row)), make([]float64, len(row))
	for _, transcripts := range data.Sequences {
		if dataset.KmerFrequencies(transcripts, k, row) == 0 {
			continue
		}
		count++
		for kmer, frequency := range row {
			sums[kmer] += float64(frequency)
			squares[kmer] += float64(frequency) * float64(frequency)
		}
	}
	mean, deviation = make([]float32, len(row)), make([]float64, len(row))
	for kmer, sum := range sums {
		average := sum / max(count, 1)
		mean[kmer], deviation[kmer] = float32(average), math.Sqrt(max(0, squares[kmer]/max(count, 1)-average*average))
	}
	return mean, deviation
}

// leastTypical returns the k-mers whose level is not the typical one, those most deviations away first.
func leastTypical(own, typical []float32, deviation []float64) []int {
	const smallestDeviation = 1e-9
	distance := func(kmer int) float64 {
		return math.Abs(float64(own[kmer]-typical[kmer])) / max(deviation[kmer], smallestDeviation)
	}
	kmers := slices.DeleteFunc(models.OrAll(nil, len(own)), func(kmer int) bool { return own[kmer] == typical[kmer] })
	slices.SortStableFunc(kmers, func(a, b int) int { return cmp.Compare(distance(b), distance(a)) })
	return kmers
}

// drawMasks says which k-mers each sample keeps: the first all of them, the others each by the toss of a coin.
func drawMasks(random *rand.Rand, samples, kmers int) [][]bool {
	kept := make([][]bool, samples)
	for sample := range kept {
		kept[sample] = make([]bool, kmers)
		for j := range kmers {
			kept[sample][j] = sample == 0 || random.IntN(2) == 0
		}
	}
	return kept
}

// scoreVariants returns the pair's score under each of count rows of frequencies, which fill writes batch by batch.
func scoreVariants(ctx context.Context, run models.Run, model models.SequenceScorer, q Question, count int, fill func(sample int, variant []float32)) ([]float32, error) {
	scores := make([]float32, 0, count)
	for len(scores) < count {
		variants := tensor.NewDense(min(models.SequenceBatch, count-len(scores)), 1<<(2*model.K()))
		for i := range variants.Rows {
			fill(len(scores)+i, variants.Row(i))
		}
		var batch *tensor.Dense
		var err error
		if q.Newcomers != nil {
			batch, err = model.ScoreNew(ctx, run, variants)
		} else {
			batch, err = model.ScoreVariants(ctx, run, q.LncRNA, variants)
		}
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(ctx.Err(), models.CheckFinite(batch)); err != nil {
			return nil, err
		}
		for i := range batch.Rows {
			scores = append(scores, batch.At(i, q.Disease))
		}
		run.Report("explaining", len(scores), count)
	}
	return scores, nil
}
