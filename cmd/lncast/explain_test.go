package main

import (
	"fmt"
	"html"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	motif        = "GAT" // in tandem, so that it brings GAT, ATG and TGA
	motifDisease = "motif disease"
)

// invent returns random bases, with a run of the given number of copies of the motif.
func invent(random *rand.Rand, copies int) string {
	letters := make([]byte, 600)
	for i := range letters {
		letters[i] = "ACGT"[random.IntN(4)]
	}
	copy(letters[100:], strings.Repeat(motif, copies))
	return string(letters)
}

// plantedMotif returns the flags for data in which every fourth lncRNA has the motif, and only those have motifDisease.
// Of them, L0 is not yet known for it.
func plantedMotif(t *testing.T) []string {
	random := rand.New(rand.NewPCG(1, 1))
	var pairs, sequences strings.Builder
	pairs.WriteString("lncRNA,disease\n")
	for lncRNA := range 800 {
		copies := 0
		if lncRNA%4 == 0 {
			copies = 15
		}
		fmt.Fprintf(&sequences, ">L%d\n%s\n", lncRNA, invent(random, copies))
		for _, disease := range random.Perm(15)[:2] {
			fmt.Fprintf(&pairs, "L%d,disease %d\n", lncRNA, disease)
		}
		if copies > 0 && lncRNA > 0 {
			fmt.Fprintf(&pairs, "L%d,%s\n", lncRNA, motifDisease)
		}
	}
	return []string{"--associations", tempFile(t, "pairs.csv", pairs.String()), "--sequences", tempFile(t, "known.fa", sequences.String())}
}

type explanationJSON struct {
	Disease      string
	Rank         int
	Score, R2    float64
	TypicalScore float64 `json:"typical_score"`
	Kmers        []struct{ Effect, Kmer string }
	Composition  map[string]map[string]float64
}

func TestAPlantedMotifIsFound(t *testing.T) {
	model := filepath.Join(t.TempDir(), "model")
	succeed(t, append([]string{"train", "--model", "hgcgan", "-o", model}, plantedMotif(t)...)...)
	random := rand.New(rand.NewPCG(2, 2))
	var records strings.Builder
	for i := range 10 {
		fmt.Fprintf(&records, ">with%d\n%s\n>lacking%d\n%s\n", i, invent(random, 15), i, invent(random, 0))
	}
	newSequences := tempFile(t, "new.fa", records.String())

	ranked := succeedAs[predictions](t, "predict", "--from", model, "--new-sequences", newSequences, "--disease", motifDisease).Predictions
	require.Len(t, ranked, 20)
	for place, p := range ranked {
		assert.Equal(t, place < 10, strings.HasPrefix(p.LncRNA, "with"), "%s in place %d", p.LncRNA, place+1)
	}

	for _, subject := range [][]string{{"--lncrna", "L0"}, {"--lncrna", "with3", "--new-sequences", newSequences}} {
		got := succeedAs[explanationJSON](t, append([]string{"explain", "--from", model, "--top", "3"}, subject...)...)
		assert.Equal(t, motifDisease, got.Disease, "the best new disease of %s", subject[1])
		assert.Equal(t, 1, got.Rank)
		require.Len(t, got.Kmers, 6)
		assert.ElementsMatch(t, []struct{ Effect, Kmer string }{{"supporting", "GAT"}, {"supporting", "ATG"}, {"supporting", "TGA"}}, got.Kmers[:3])
		assert.InDelta(t, 1.0/3, got.Composition["supporting"]["T"], 1e-12)
		assert.Greater(t, got.Score, got.TypicalScore)
		assert.Greater(t, got.R2, 0.5)
	}
}

const oddName = `<script>alert(1)</script>&"`

func tinySequenced(t *testing.T) []string {
	random := rand.New(rand.NewPCG(3, 3))
	sequences := fmt.Sprintf(">ALPHA\n%s\n>BETA\n%s\n", invent(random, 0), invent(random, 9))
	return []string{
		"--associations", tempFile(t, "pairs.tsv", strings.ReplaceAll(tinyPairs+"GAMMA,"+oddName+"\n", ",", "\t")),
		"--sequences", tempFile(t, "known.fa", sequences), "--model", "hgcgan", "--set", "epochs=2", "--set", "hidden=16",
	}
}

func TestTheReportIsWholeAndKeepsNamesAsText(t *testing.T) {
	data, folder := tinySequenced(t), t.TempDir()
	model, report := filepath.Join(folder, "model"), filepath.Join(folder, "report.html")
	question := []string{"explain", "--lncrna", "beta", "--disease", oddName}
	direct := succeed(t, slices.Concat(question, data, []string{"--report", report})...)
	assert.Contains(t, direct.stdout, "Surrogate R²")
	succeed(t, append([]string{"train", "-o", model}, data...)...)
	assert.Equal(t, direct.stdout, succeed(t, append(question, "--from", model)...).stdout)
	fail(t, exitUsage, "would overwrite the input", append(question, "--from", model, "--report", model)...)

	content, err := os.ReadFile(report)
	require.NoError(t, err)
	page := string(content)
	assert.NotRegexp(t, `<script|src=|href=|url\(|ZgotmplZ|NaN`, page)
	assert.Contains(t, html.UnescapeString(page), "<h1>BETA and "+oddName)
	assert.Equal(t, 20+8, strings.Count(page, `<div style="width:`), "a bar for each k-mer, and four for each side")
	var bases string
	for _, run := range regexp.MustCompile(`<span class="s-?[0-5]">([ACGT]+)<`).FindAllStringSubmatch(page, -1) {
		bases += run[1]
	}
	known, err := os.ReadFile(data[3])
	require.NoError(t, err)
	assert.Contains(t, string(known), ">BETA\n"+bases+"\n")
}

func TestSequenceMistakesNameTheRecordAndTheCause(t *testing.T) {
	data := slices.Clip(append(tinySequenced(t), "--set", "epochs=100000"))
	for records, want := range map[string]string{
		">good\nACGTACGT\n>stub\nAC\n":              `"stub" is shorter than k = 3`,
		">vague\nNNANNCNNGNNTNN\n":                  "vague",
		">enzyme\nMKVLEEFLQPIERSTWYFMKVLEEFLQPIE\n": "enzyme",
		">hollow\n>good\nACGTACGT\n":                "hollow",
	} {
		fail(t, exitFailure, want, append([]string{"predict", "--new-sequences", tempFile(t, "new.fa", records)}, data...)...)
	}
	fail(t, exitFailure, `"GAMMA" has no sequence`, append([]string{"explain", "--lncrna", "gamma"}, data...)...)

	fresh, model := tempFile(t, "new.fa", ">fresh\nACGTACGT\n"), filepath.Join(t.TempDir(), "model")
	const want = `the sequence of "fresh" cannot be scored: the model was trained without sequences`
	fail(t, exitFailure, want+" (give --sequences", "predict", "--new-sequences", fresh)
	fail(t, exitFailure, want+" (resgcna does not read them", "predict", "--new-sequences", fresh, "--model", "resgcna")
	succeed(t, "train", "--model", "hgcgan", "--set", "epochs=1", "--set", "hidden=16", "-o", model)
	fail(t, exitFailure, want, "predict", "--new-sequences", fresh, "--from", model)
}

func TestTheStackIsExplainedByLinksWithTheirPapers(t *testing.T) {
	report := filepath.Join(t.TempDir(), "report.html")
	question := []string{
		"explain", "--lncrna", "alpha", "--disease", "gout", "--set", "steps=5", "--report", report,
		"--associations", tempFile(t, "pairs.tsv", "lncRNA\tdisease\tPubMed ID\nALPHA\t<i>asthma\t101\nALPHA\t<i>asthma\t102\nBETA\t<i>asthma\t201\nBETA\tgout\t202\n"),
		"--lncrna-mirna", tempFile(t, "lm.csv", "lncRNA,miRNA\nALPHA,hsa-miR-901-5p\nBETA,hsa-miR-902\n"),
		"--mirna-disease", tempFile(t, "md.csv", "miRNA,disease,PMID\nhsa-mir-901,gout,301\nhsa-mir-902,gout,302\n"),
	}
	type row struct{ Kind, Name, PubMed string }
	got := succeedAs[struct {
		Model    string
		Evidence []row
	}](t, question...)
	assert.Equal(t, "stack", got.Model)
	assert.Equal(t, []row{{"related disease", "<i>asthma", "101 102"}, {"similar lncRNA", "BETA", "202"}, {"shared miRNA", "hsa-mir-901", "301"}}, got.Evidence)

	page, err := os.ReadFile(report)
	require.NoError(t, err)
	assert.Contains(t, string(page), "<td>&lt;i&gt;asthma</td>")
	assert.Contains(t, string(page), `href="https://pubmed.ncbi.nlm.nih.gov/301/"`)
}

func TestSequencesThatGoUnusedAreNamed(t *testing.T) {
	data := []string{"--associations", tempFile(t, "pairs.csv", tinyPairs), "--sequences", tempFile(t, "known.fa", ">ALPHA\nACGTT\n>BETA\nAC\n")}
	small := []string{"--model", "hgcgan", "--set", "epochs=1", "--set", "hidden=16"}
	for _, command := range [][]string{{"predict"}, {"evaluate", "--folds", "2"}, {"train", "-o", filepath.Join(t.TempDir(), "model")}} {
		assert.Contains(t, succeed(t, slices.Concat(command, data, small)...).stderr, `"BETA" is shorter than k = 3`)
		assert.Contains(t, succeed(t, slices.Concat(command, data, []string{"--model", "walk"})...).stderr, "walk makes no use of --sequences")
	}
}

func TestAModelWithoutSequencesIsExplainedByLinks(t *testing.T) {
	model := filepath.Join(t.TempDir(), "model")
	succeed(t, "train", "--associations", tempFile(t, "pairs.csv", tinyPairs), "--model", "hgcgan", "--set", "epochs=1", "--set", "hidden=16", "-o", model)
	got := succeed(t, "explain", "--from", model, "--lncrna", "beta")
	assert.Contains(t, got.stdout, "by hgcgan. The lncRNA is known for 2 diseases")
	assert.Contains(t, got.stderr, "trained without sequences")

	fail(t, exitFailure, "trained without sequences", "explain", "--from", model, "--lncrna", "beta", "--samples", "100")
	fail(t, exitFailure, "walk does not read them", "explain", "--model", "walk", "--lncrna", "synthetic-lncRNA-001", "--samples", "100")
}
