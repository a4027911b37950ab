package main

import (
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/catalog"
	"github.com/lncast/lncast/models/dataset"
)

// kmerLength returns the k by which a model reads sequences, or 0 if it reads none.
func kmerLength(model models.Model) (k int) {
	if setting, found := models.FindSetting(model, "k"); found {
		k, _ = strconv.Atoi(setting.Value())
	}
	return k
}

// loadFor is load for models that are about to be trained. It also says which sequences they cannot use.
func (f *dataFlags) loadFor(cmd *cobra.Command, chosen ...models.Model) (*dataset.Dataset, error) {
	data, err := f.load(cmd)
	if err != nil || data.Sequences == nil {
		return data, err
	}
	reader := slices.IndexFunc(chosen, func(model models.Model) bool { return kmerLength(model) > 0 })
	if reader >= 0 {
		noteUnusableSequences(cmd, data, kmerLength(chosen[reader]))
	} else if f.sequences != "" {
		note(cmd, "%s makes no use of --sequences; --model %s does", chosen[0].Name(), catalog.DefaultForSequences)
	}
	return data, nil
}

func noteUnusableSequences(cmd *cobra.Command, data *dataset.Dataset, k int) {
	var causes []error
	for lncRNA, transcripts := range data.Sequences {
		if len(transcripts) > 0 {
			if _, err := models.Frequencies(data, []int{lncRNA}, k); err != nil {
				causes = append(causes, err)
			}
		}
	}
	if causes != nil {
		note(cmd, "the training does without the sequence of %s: %v", counted(len(causes), "lncRNA"), causes[0])
	}
}
