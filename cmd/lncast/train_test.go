package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/models/catalog"
)

func TestASavedModelAnswersAsTheRunThatSavedIt(t *testing.T) {
	data := []string{"--associations", tempFile(t, "pairs.csv", tinyPairs), "--ontology", tempFile(t, "terms.obo", tinyOntology), "--seed", "5"}
	for _, model := range catalog.Names() {
		path := filepath.Join(t.TempDir(), "model")
		assert.Empty(t, succeed(t, slices.Concat([]string{"train", "-o", path}, quickly(model), data)...).stdout)
		for _, query := range [][]string{{"predict", "--format", "json"}, {"predict", "--format", "json", "--disease", "X:2"}} {
			direct := succeed(t, slices.Concat(query, quickly(model), data)...)
			assert.Contains(t, direct.stdout, `"score"`)
			assert.Equal(t, direct.stdout, succeed(t, append(query, "--from", path)...).stdout, model)
		}
	}
}

func TestADamagedModelFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model")
	succeed(t, "train", "--model", "degree", "-o", path)
	whole, err := os.ReadFile(path)
	require.NoError(t, err)
	flipped := slices.Clone(whole)
	flipped[len(flipped)/2] ^= 4
	for want, content := range map[string][]byte{
		"broken: the model file is damaged: it is cut off": whole[:len(whole)/2],
		"broken: the model file is damaged: its checksum":  flipped,
		"broken: the model file is from a newer lncast":    bytes.Replace(whole, []byte(`"version":"1"`), []byte(`"version":"2"`), 1),
		"broken: not an lncast model file":                 []byte(tinyPairs),
	} {
		fail(t, exitFailure, want, "predict", "--from", tempFile(t, "broken", string(content)))
	}
}

func TestNoOutputGoesOverAnInput(t *testing.T) {
	pairs := tempFile(t, "pairs.csv", tinyPairs)
	manifest, link := filepath.Join(filepath.Dir(pairs), "set.json"), filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.WriteFile(manifest, []byte(`{"associations": "pairs.csv"}`), 0o600))
	require.NoError(t, os.Symlink(pairs, link))
	for _, flags := range [][]string{
		{"--associations", pairs, "-o", pairs}, {"--associations", pairs, "-o", link},
		{"--data", manifest, "-o", pairs}, {"--data", manifest, "-o", manifest},
	} {
		fail(t, exitUsage, "input", append([]string{"train", "--model", "degree"}, flags...)...)
	}
	kept, err := os.ReadFile(pairs)
	require.NoError(t, err)
	assert.Equal(t, tinyPairs, string(kept))
}
