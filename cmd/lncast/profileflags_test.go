package main

import (
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const pairsToProfile = "lncrna,disease\nH19,glioma\nH19,asthma\nMEG3,glioma\nMEG3,gout\nXIST,asthma\nXIST,lupus\nGAS5,gout\nGAS5,lupus\n"

func TestProfilingChangesNoResult(t *testing.T) {
	pairs := tempFile(t, "pairs.csv", pairsToProfile)
	for _, command := range [][]string{{"predict"}, {"evaluate", "--folds", "2"}} {
		folder := t.TempDir()
		trace, cpu, memory := filepath.Join(folder, "trace"), filepath.Join(folder, "cpu"), filepath.Join(folder, "memory")
		args := append(command, "--associations", pairs, "--model", "resgcna", "--set", "epochs=3", "--format", "csv")
		watched := succeed(t, append(args, "--profile", "--trace", trace, "--cpuprofile", cpu, "--memprofile", memory)...)
		assert.Equal(t, succeed(t, args...).stdout, watched.stdout)
		assert.Regexp(t, `(?m)^adam +\d+x\d+ +\d+ `, watched.stderr)

		text, err := os.ReadFile(trace)
		require.NoError(t, err)
		assert.True(t, json.Valid(text))
		assert.Contains(t, string(text), `"name":"adam"`)
		for _, path := range []string{cpu, memory} {
			file, err := os.Open(path)
			require.NoError(t, err)
			_, err = gzip.NewReader(file)
			assert.NoError(t, err)
			assert.NoError(t, file.Close())
		}
	}
	assert.Contains(t, succeed(t, "predict", "--associations", pairs, "--model", "degree", "--profile").stderr, "no network ran")
}

func TestProfilesReplaceNoOtherFile(t *testing.T) {
	pairs, output := tempFile(t, "pairs.csv", pairsToProfile), filepath.Join(t.TempDir(), "output")
	for _, flag := range []string{"--trace", "--cpuprofile", "--memprofile"} {
		common := []string{"--associations", pairs, "--model", "degree", flag}
		fail(t, exitUsage, "would overwrite", append(append([]string{"predict"}, common...), pairs)...)
		fail(t, exitUsage, "would overwrite", append(append([]string{"evaluate", "--folds", "2"}, common...), pairs)...)
		fail(t, exitUsage, "would overwrite", append(append([]string{"train", "-o", output}, common...), output)...)
	}
	fail(t, exitUsage, "two outputs", "predict", "--associations", pairs, "--trace", output, "--memprofile", output)
	fail(t, exitUsage, "on the CPU", "predict", "--associations", pairs, "--profile", "--device", "cuda")
	text, err := os.ReadFile(pairs)
	require.NoError(t, err)
	assert.Equal(t, pairsToProfile, string(text))
	assert.NoFileExists(t, output)
}
