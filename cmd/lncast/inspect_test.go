package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
)

type inspection struct{ LncRNAs, Diseases, MiRNAs, Associations int }

func TestInspectSaysWhatWasRead(t *testing.T) {
	assert.Equal(t, inspection{228, 403, 0, 2588}, succeedAs[inspection](t, "inspect"))
	assert.Contains(t, succeed(t, "inspect").stdout, "synthetic")

	export := tempFile(t, "export", "gene;species;a;disease\nA1;human;p;gout\na1;human;q;\x1b[31mflu\nB2;mouse;p;gout\n")
	assert.Equal(t, inspection{1, 2, 1, 2},
		succeedAs[inspection](t, "inspect", "--associations", export, "--lncrna-mirna", tempFile(t, "links", "mir-1,A1\n")))
	assert.Equal(t, inspection{2, 1, 0, 2},
		succeedAs[inspection](t, "inspect", "--associations", export, "--columns", "gene,3", "--where", "species!=rat", "--where", "a=p"))
	text := succeed(t, "inspect", "--associations", export, "--aliases", tempFile(t, "map", "gout,\x1b[31mflu\n")).stdout
	for _, want := range []string{"semicolon-separated", `diseases in column 4 ("disease")`, "A1 = a1", "Mus musculus", "had several names"} {
		assert.Contains(t, text, want)
	}
	assert.NotContains(t, text, "\x1b")

	piped := lncastWith(t.Context(), "0 0 1\n1 0 0\n", "inspect", "--associations", "-", "--transpose", "--format", "csv")
	assert.Contains(t, piped.stdout, "lncrnas,3\ndiseases,2\n")
}

func TestInspectDescribesAModelFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model")
	succeed(t, "train", "--model", "degree", "--seed", "7", "-o", path)
	type described struct {
		inspection
		Model string
		Seed  int
	}
	assert.Equal(t, described{inspection{228, 403, 0, 2588}, "degree", 7}, succeedAs[described](t, "inspect", "--from", path))
	fail(t, exitUsage, "takes no data flags", "inspect", "--from", path, "--transpose")
}

func TestDataFlagsThatDoNotFitAreWrongUsage(t *testing.T) {
	for want, flags := range map[string][]string{
		"not both":            {"--data", "rflda", "--associations", "a"},
		"need --associations": {"--ontology", "do"},
		"use a manifest":      {"--associations", "a", "--associations", "b", "--columns", "1,2"},
		"wants two":           {"--associations", "a", "--columns", "1"},
		"COLUMN=VALUE":        {"--associations", "a", "--where", "human"},
		"one file":            {"--associations", "a", "--sequences", "b", "--sequences", "c"},
	} {
		fail(t, exitUsage, want, append([]string{"inspect"}, flags...)...)
	}
}
