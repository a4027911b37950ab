package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/lncast/lncast/models/catalog"
	"github.com/lncast/lncast/models/load"
	"github.com/lncast/lncast/models/study"
	"github.com/lncast/lncast/tensor"
)

// scoreFiles is the value of --scores: other methods' scores, in one file for each fold.
type scoreFiles struct {
	given    []string
	names    []string
	patterns map[string]string
}

func (f *scoreFiles) parse() error {
	f.patterns = map[string]string{}
	for _, text := range f.given {
		name, pattern, _ := strings.Cut(text, "=")
		if name = strings.TrimSpace(name); name == "" || pattern == "" {
			return usageErrorf("--scores %q: want NAME=FILE, such as theirs=scores-{fold}.csv", text)
		}
		if _, err := catalog.New(name); err == nil || f.patterns[name] != "" {
			return usageErrorf("--scores: the name %q is taken; choose another", name)
		}
		f.names, f.patterns[name] = append(f.names, name), pattern
	}
	return nil
}

// join adds the methods to a job, once it has seen that each fold has a file of its own.
func (f *scoreFiles) join(j *job) error {
	folds, whole := j.inputs.Folds, j.spec.Data[0]
	path := func(name string, index int) string {
		repeat, fold := folds.Label(index)
		return strings.NewReplacer("{repeat}", strconv.Itoa(repeat), "{fold}", strconv.Itoa(fold)).Replace(f.patterns[name])
	}
	for _, name := range f.names {
		var paths []string
		taken := map[string]bool{}
		for index := range folds.Len() {
			if paths = append(paths, path(name, index)); taken[paths[index]] {
				return usageErrorf("--scores %s: each of the %d folds needs scores from its own training pairs; "+
					"put {fold}, and with several repeats {repeat}, in the file's name", name, folds.Len())
			}
			taken[paths[index]] = true
		}
		var hashes strings.Builder
		for _, path := range paths {
			hash, err := hashFile(path)
			if err != nil {
				return fmt.Errorf("the scores of %s: %w", name, err)
			}
			hashes.WriteString(hash)
		}
		j.files = append(j.files, paths...)
		j.spec.Models = append(j.spec.Models, study.Candidate{Name: name, Outside: hashText(hashes.String())})
	}
	j.inputs.Scores = func(ctx context.Context, name string, index int) (*tensor.Dense, error) {
		return load.ReadScores(ctx, path(name, index), folds.Data, [2]int{whole.LncRNAs, whole.Diseases})
	}
	return nil
}
