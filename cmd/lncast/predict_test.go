package main

import (
	"context"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/internal/realdata"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/catalog"
	"github.com/lncast/lncast/models/load"
)

const tinyPairs = `lncRNA,disease
ALPHA,lung ache
ALPHA,gout
ALPHA,skin ache
BETA,gout
BETA,skin ache
GAMMA,gout
DELTA,ache
`

const tinyOntology = `format-version: 1.2

[Term]
id: X:1
name: ache

[Term]
id: X:2
name: lung ache
is_a: X:1

[Term]
id: X:3
name: skin ache
is_a: X:1
`

type predictions struct {
	Predictions []struct {
		LncRNA, Disease string
		Score           float32
	}
}

func (p predictions) pairs() (pairs []string) {
	for _, row := range p.Predictions {
		pairs = append(pairs, row.LncRNA+"/"+row.Disease)
	}
	return pairs
}

// quickly returns the flags that choose a model and keep its training short.
func quickly(model string) []string {
	flags := []string{"--model", model}
	chosen, _ := catalog.New(model)
	for _, setting := range [][2]string{{"epochs", "2"}, {"steps", "5"}, {"examples", "200"}, {"trees", "10"}} {
		if _, has := models.FindSetting(chosen, setting[0]); has {
			flags = append(flags, "--set", setting[0]+"="+setting[1])
		}
	}
	return flags
}

func rfldaFlags(t *testing.T) []string {
	return []string{"--associations", realdata.Path(t, "rflda/lnc_di.csv"), "--disease-similarity", realdata.Path(t, "rflda/07-disease-disease.xlsx")}
}

func TestPredictListsUnknownPairsWithTheirContext(t *testing.T) {
	o := succeed(t, "predict", "--model", "degree", "--associations", tempFile(t, "pairs.csv", tinyPairs), "--top", "4", "--format", "csv")
	assert.Equal(t, `rank,lncrna,disease,score,known_diseases,nearest_known,similarity
1,ALPHA,ache,5.25,3,,
1,DELTA,gout,5.25,1,,
3,BETA,ache,3.75,2,,
3,BETA,lung ache,3.75,2,skin ache,0.5
`, o.stdout)
	assert.Contains(t, o.stderr, "shared by 2 pairs beyond the list")
}

func TestPredictFilters(t *testing.T) {
	command := []string{"predict", "--model", "degree", "--associations", tempFile(t, "pairs.csv", tinyPairs)}
	assert.Len(t, succeedAs[predictions](t, append(command, "--top", "0")...).Predictions, 4*4-7)
	assert.Equal(t, []string{"GAMMA/skin ache", "GAMMA/ache"},
		succeedAs[predictions](t, append(command, "--lncrna", " gamma", "--disease", "ACHE", "--disease", "Skin  Ache")...).pairs())
	assert.Contains(t, succeed(t, append(command, "--lncrna", "alpha", "--disease", "gout")...).stderr, "already known")

	command = slices.Clip(append(command, "--ontology", tempFile(t, "terms.obo", tinyOntology)))
	assert.Equal(t, []string{"GAMMA/ache"}, succeedAs[predictions](t, append(command, "--disease", "X:1")...).pairs())
	assert.Contains(t, succeed(t, append(command, "--disease", "ache")...).stderr, "left out 2 pairs")
	assert.Len(t, succeedAs[predictions](t, append(command, "--disease", "ache", "--include-implied")...).Predictions, 3)
	assert.Contains(t, succeed(t, append(command, "--disease", "gout")...).stderr, "gout is not in the ontology")
}

func TestMistakesAreCaughtBeforeTraining(t *testing.T) {
	endless := []string{"--associations", tempFile(t, "pairs.csv", tinyPairs), "--set", "steps=1000000"}
	for _, c := range []struct {
		code       int
		want, line string
	}{
		{exitUsage, `unknown command "predcit"`, "predcit"},
		{exitUsage, "unknown flag: --colour", "predict --colour"},
		{exitUsage, `unknown command "extra"`, "predict extra"},
		{exitUsage, "want table, tsv, csv or json", "predict --format xml"},
		{exitUsage, "--top must be", "predict --top -1"},
		{exitUsage, "--threads must be", "predict --threads -1"},
		{exitUsage, `unknown model "oracle"; the models are`, "predict --model oracle"},
		{exitUsage, "only evaluate takes more", "predict --model stack,degree"},
		{exitUsage, `unknown setting "epoch": stack has`, "predict --set epoch=1"},
		{exitUsage, `"6" is not a whole number from 0 to 5`, "evaluate --model stack,resgcna --set layers=6"},
		{exitUsage, "want KEY=VALUE", "predict --set layers"},
		{exitUsage, "--from brings its own", "predict --from model"},
		{exitUsage, "folds must be at least 2", "evaluate --folds 1"},
		{exitUsage, "protocol must be", "evaluate --protocol open"},
		{exitUsage, "train needs -o FILE", "train"},
		{exitUsage, "explain needs --lncrna", "explain"},
		{exitUsage, "--samples must be", "explain --lncrna ALPHA --samples 2"},
		{exitFailure, "ALPHA", "predict --lncrna ALPA"},
		{exitFailure, "gout", "predict --disease goat"},
		{exitFailure, `\x1b[2J`, "predict --disease \x1b[2J"},
		{exitFailure, "too few for 8 folds", "evaluate --folds 8"},
		{exitFailure, "absent", "train -o absent/model"},
	} {
		fail(t, c.code, c.want, append(strings.Fields(c.line), endless...)...)
	}
}

func TestHelpListsEverySetting(t *testing.T) {
	help := succeed(t, "predict", "--help").stdout
	for _, model := range catalog.All() {
		for _, s := range model.Settings() {
			assert.Contains(t, help, s.Name+"="+s.Value())
		}
	}
	assert.Contains(t, help, "Settings of resgcna")
}

func TestThreadsChangeNoBitAndTheSeedDoes(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	for _, model := range catalog.Names() {
		for _, line := range []string{"predict --top 3000", "evaluate --folds 2"} {
			command := slices.Clip(slices.Concat(strings.Fields(line), quickly(model), []string{"--format", "tsv"}))
			want := succeed(t, append(command, "--threads", "1")...)
			assert.Contains(t, want.stderr, "synthetic")
			for _, threads := range []string{"2", "7"} {
				assert.True(t, want == succeed(t, append(command, "--threads", threads)...), "%s at %s threads", command, threads)
			}
			if !slices.Contains([]string{"degree", "rwr", "walk", "ease"}, model) { // the baselines draw nothing
				assert.False(t, want == succeed(t, append(command, "--seed", "2")...), "%s with another seed", command)
			}
		}
	}
}

func TestAnInterruptEndsTheRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, command := range []string{"predict", "evaluate"} {
		o := lncastWith(ctx, "", command, "--set", "steps=1000000")
		assert.Equal(t, outcome{exitFailure, "", o.stderr}, o)
		assert.True(t, strings.HasSuffix(o.stderr, "lncast: interrupted\n"), o.stderr)
	}
}

type failingWriter struct{ errno syscall.Errno }

func (w failingWriter) Write([]byte) (int, error) {
	return 0, &os.PathError{Op: "write", Path: "stdout", Err: w.errno}
}

func TestAClosedPipeIsQuietAndAFullDiskIsNot(t *testing.T) {
	for _, format := range []string{"table", "csv", "json"} {
		args := []string{"predict", "--model", "degree", "--top", "0", "--format", format}
		var quiet, loud strings.Builder
		assert.Equal(t, exitSuccess, execute(t.Context(), args, nil, failingWriter{syscall.EPIPE}, &quiet))
		assert.NotContains(t, quiet.String(), "stdout")
		assert.Equal(t, exitFailure, execute(t.Context(), args, nil, failingWriter{syscall.ENOSPC}, &loud))
		assert.Contains(t, loud.String(), "write stdout")
	}
}

func TestAnUnknownInstructionSetIsAnOrdinaryError(t *testing.T) {
	t.Setenv("LNCAST_ISA", "abacus")
	fail(t, exitFailure, "abacus", "predict", "--set", "steps=1")
}

func TestProstateCancerGetsNewLncRNAs(t *testing.T) {
	got := succeedAs[predictions](t, append([]string{"predict", "--model", "resgcna", "--disease", "DOID:10283", "--top", "10"}, rfldaFlags(t)...)...)
	data, _, err := load.Associations(t.Context(), realdata.Path(t, "rflda/lnc_di.csv"))
	require.NoError(t, err)
	require.Len(t, got.Predictions, 10)
	for _, p := range got.Predictions {
		assert.Equal(t, "DOID:10283", p.Disease)
		assert.False(t, data.Associations.Has(slices.Index(data.LncRNAs, p.LncRNA), slices.Index(data.Diseases, p.Disease)), p.LncRNA)
	}
}

func TestNamesStandBesideIdentifiers(t *testing.T) {
	realdata.Path(t, "rflda")
	o := succeed(t, "predict", "--data", "rflda", "--model", "degree", "--disease", "prostate cancer", "--top", "1", "--format", "csv")
	assert.Regexp(t, `disease,disease_name,.*,nearest_known,nearest_name,similarity\n1,[^,]+,DOID:10283,prostate cancer,[\d.]+,\d+,DOID:\d+,\w`, o.stdout)
}

func TestAFileFlagTakesOneName(t *testing.T) {
	for _, args := range [][]string{
		{"predict", "--new-sequences", ""}, {"predict", "--new-sequences", "a.fa", "--new-sequences", "b.fa"}, {"predict", "--from", ""},
		{"predict", "--data", "rflda", "--data", "hgc1"}, {"evaluate", "--log", ""}, {"evaluate", "--report", ""},
	} {
		fail(t, exitUsage, "it takes the name of one file", args...)
	}
}

func TestAnUnknownDiseaseMayBeASynonym(t *testing.T) {
	fail(t, exitFailure, "--ontology do", "predict", "--associations", tempFile(t, "pairs.csv", tinyPairs), "--disease", "podagra")
}
