package study

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load"
	"github.com/lncast/lncast/models/load/public"
)

// Paper is a publication whose experiments can be reproduced.
type Paper struct {
	// Model is the name of its model in the catalog.
	Model string
	Title string
	// Datasets are the names that [LoadDataset] takes.
	Datasets []string
	// Quick has the settings, as KEY=VALUE, that go with [Spec.Quick].
	Quick []string

	experiments func(*Study)
}

// FindPaper returns the paper of a model.
func FindPaper(model string) (Paper, error) {
	papers := []Paper{
		{"resgcna", "ResGCN-A", []string{"rflda", brwmc, "tpglda"}, []string{"epochs=150", "trees=20"}, (*Study).resGCNA},
		{"hgcgan", "HGC-GAN", []string{"hgc1", "hgc2", "hgc3", "hgc4"}, []string{"epochs=20"}, (*Study).hgcGAN},
	}
	if at := slices.IndexFunc(papers, func(p Paper) bool { return p.Model == model }); at >= 0 {
		return papers[at], nil
	}
	return Paper{}, fmt.Errorf("%s has no paper to reproduce; the papers are resgcna and hgcgan", model)
}

// brwmc is published only as MATLAB files, so it is no named set.
const brwmc = "brwmc"

// ErrAbsent says that the data folder lacks a dataset that a reproduction can do without.
var ErrAbsent = errors.New("the dataset is absent")

// LoadDataset reads one of a paper's datasets from the folder of public data.
func LoadDataset(ctx context.Context, name string) (*dataset.Dataset, *load.Report, error) {
	if name != brwmc {
		return load.Named(ctx, name)
	}
	folder, err := public.DefaultFolder()
	if err != nil {
		return nil, nil, err
	}
	m := load.Manifest{
		Credit:            "the authors of BRWMC",
		Associations:      load.Files{{Path: filepath.Join(folder.Path, brwmc, "associations.tsv")}},
		DiseaseSimilarity: &load.File{Path: filepath.Join(folder.Path, brwmc, "disease-similarity.tsv")},
	}
	if _, err := os.Stat(m.Associations[0].Path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil, ErrAbsent
	}
	return m.Load(ctx)
}

func (s *Study) reproduce() {
	paper, err := FindPaper(s.spec.Models[0].Name)
	if err != nil {
		s.err = err
		return
	}
	if s.title = paper.Title + ", reproduced"; s.spec.Quick {
		s.title += " in short"
		s.notes = append(s.notes, "a quick run trains briefly, on two folds and a part of each grid: it shows that every experiment runs, "+
			"and its figures say nothing about the paper's claims")
	}
	paper.experiments(s)
}

// splits is a design on a paper's dataset. A quick run uses two splits at most.
func (s *Study) splits(data string, folds, count int) design {
	if s.spec.Quick {
		count = min(count, 2)
	}
	return design{data, folds, count}
}
