package main

import (
	_ "embed"
	"html/template"
	"io"
	"math"
	"slices"
)

//go:embed explain_kmers.html
var explainPage string

const (
	shades       = 5 // on each side of neutral, as in the page's style sheet
	basesPerLine = 60
	// maxShownBases keeps the page light enough for a browser.
	maxShownBases = 200_000
)

// writeReport writes one page that needs no other file.
func (r explained) writeReport(w io.Writer) error {
	largest := math.SmallestNonzeroFloat64
	for _, kmer := range r.Kmers {
		largest = max(largest, math.Abs(kmer.Weight))
	}
	return writePage(w, explainPage, r, template.FuncMap{
		"percent":   func(share float64) float64 { return math.Round(1000*share) / 10 },
		"ofLargest": func(weight float64) float64 { return math.Abs(weight) / largest },
	})
}

type colouredTranscript struct {
	Number, Length, Shown int
	Lines                 []colouredLine
}

type colouredLine struct {
	Start int
	Runs  []colouredRun
}

// colouredRun is a stretch of bases with one shade, from -shades (opposing) to shades (supporting).
type colouredRun struct {
	Bases string
	Shade int
}

// Coloured returns the transcripts with all their bases shaded on one scale.
func (r explained) Coloured() []colouredTranscript {
	transcripts, weights := make([]colouredTranscript, len(r.Transcripts)), make([][]float64, len(r.Transcripts))
	largest, room := math.SmallestNonzeroFloat64, maxShownBases
	for i, bases := range r.Transcripts {
		shown := min(len(bases), room)
		transcripts[i], weights[i], room = colouredTranscript{i + 1, len(bases), shown, nil}, r.BaseWeights(bases[:shown]), room-shown
		for _, weight := range weights[i] {
			largest = max(largest, math.Abs(weight))
		}
	}
	for i, bases := range r.Transcripts {
		at := 0
		for chunk := range slices.Chunk(weights[i], basesPerLine) {
			line := colouredLine{Start: at + 1}
			for _, weight := range chunk {
				shade := int(math.Round(shades * weight / largest))
				if len(line.Runs) == 0 || line.Runs[len(line.Runs)-1].Shade != shade {
					line.Runs = append(line.Runs, colouredRun{Shade: shade})
				}
				line.Runs[len(line.Runs)-1].Bases += bases[at : at+1]
				at++
			}
			transcripts[i].Lines = append(transcripts[i].Lines, line)
		}
	}
	return transcripts
}
