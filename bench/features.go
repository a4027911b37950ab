package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/evaluate"
	"github.com/lncast/lncast/models/explain"
	"github.com/lncast/lncast/models/hgcgan"
	"github.com/lncast/lncast/models/load"
	"github.com/lncast/lncast/models/modelfile"
	"github.com/lncast/lncast/models/rank"
	"github.com/lncast/lncast/models/resgcna"
	"github.com/lncast/lncast/models/similarity"
	"github.com/lncast/lncast/models/stack"
	"github.com/lncast/lncast/tensor"
)

// featureKinds is the work around the networks and the trees, from reading to ranking.
func featureKinds() []kind {
	on := func(name string, prepare func(m machine, data *dataset.Dataset) (Work, error)) kind {
		return kind{name, pairAxes, paperShape(), func(m machine, shape []int) (Work, error) {
			data, err := pairData(shape)
			if err != nil {
				return Work{}, err
			}
			m.run.Backend = nil
			return prepare(m, data)
		}}
	}
	return []kind{
		on("read/pairs", readPairs),
		on("similarity/gip", graphs),
		on("similarity/semantic", func(m machine, data *dataset.Dataset) (Work, error) {
			data.DiseaseSimilarity = closeness(len(data.Diseases))
			return graphs(m, data)
		}),
		on("stack/fit", func(m machine, data *dataset.Dataset) (Work, error) {
			return Work{Run: func() error { return failure(stack.New().Fit(m.ctx, data, m.run)) }}, nil
		}),
		on("stack/score", func(m machine, data *dataset.Dataset) (Work, error) {
			trained, err := stack.New().Fit(m.ctx, data, m.run)
			lncRNAs, diseases := models.OrAll(nil, len(data.LncRNAs)), models.OrAll(nil, len(data.Diseases))
			return Work{Run: func() error {
				return models.ScoreTiles(m.ctx, m.run, trained, lncRNAs, diseases, func([]int, *tensor.Dense) {})
			}}, err
		}),
		on("metrics", func(m machine, data *dataset.Dataset) (Work, error) {
			split, scores := evaluate.Fold(data.Associations, 5, 0, 1), randomScores(data)
			return Work{Run: func() error { return failure(evaluate.Measure(m.ctx, m.run, scores, split)) }}, nil
		}),
		on("lime", lime),
		on("model-file/save", func(m machine, data *dataset.Dataset) (Work, error) {
			return withModelFile(m, data, (*modelfile.File).Save)
		}),
		on("model-file/load", func(m machine, data *dataset.Dataset) (Work, error) {
			return withModelFile(m, data, func(_ *modelfile.File, path string) error { return failure(modelfile.Load(path)) })
		}),
		on("rank/top", ranking(100)),
		on("rank/all", ranking(0)),
	}
}

// withFile returns work on a temporary file, which lasts until the work is closed.
func withFile(name string, create, use func(path string) error) (Work, error) {
	folder, err := os.MkdirTemp("", "lncast-bench")
	if err != nil {
		return Work{}, err
	}
	path := filepath.Join(folder, name)
	work := Work{Run: func() error { return use(path) }, folder: folder}
	if err := create(path); err != nil {
		return Work{}, errors.Join(err, work.Close())
	}
	return work, nil
}

func readPairs(m machine, data *dataset.Dataset) (Work, error) {
	text := bytes.NewBufferString("lncRNA,disease\n")
	for e := range data.Associations.Entries() {
		fmt.Fprintf(text, "LINC%05d,disease number %d\n", e.Row, e.Col)
	}
	return withFile("pairs.csv", func(path string) error { return os.WriteFile(path, text.Bytes(), 0o600) }, func(path string) error {
		_, _, err := load.Associations(m.ctx, path)
		return err
	})
}

// withModelFile uses ResGCN-A. One epoch makes a file of the usual kind.
func withModelFile(m machine, data *dataset.Dataset, use func(file *modelfile.File, path string) error) (Work, error) {
	model := resgcna.New()
	model.Epochs = 1
	trained, err := model.Fit(m.ctx, data, m.run)
	if err != nil {
		return Work{}, err
	}
	file := &modelfile.File{Model: model, Seed: m.run.Seed, Data: data, Trained: trained}
	return withFile("model.safetensors", file.Save, func(path string) error { return use(file, path) })
}

// graphs is both sides' similarities, and their nearest neighbours.
func graphs(m machine, data *dataset.Dataset) (Work, error) {
	model := resgcna.New()
	return Work{Run: func() error {
		_, _, err := similarity.Graphs(m.ctx, m.pool, data, model.WangWeight, model.KL, model.KD)
		return err
	}}, nil
}

// closeness is a semantic similarity that falls with the distance between two diseases' numbers.
func closeness(diseases int) *tensor.Dense {
	m := tensor.NewDense(diseases, diseases)
	for i := range diseases {
		for j := range diseases {
			m.Row(i)[j] = 1 / float32(1+max(i-j, j-i))
		}
	}
	return m
}

func lime(m machine, data *dataset.Dataset) (Work, error) {
	random, bases := newRandom(), make([]byte, 1000)
	for range data.LncRNAs {
		for i := range bases {
			bases[i] = explain.Bases[random.IntN(len(explain.Bases))]
		}
		data.Sequences = append(data.Sequences, []string{string(bases)})
	}
	model := hgcgan.New()
	model.Epochs = 1 // scoring takes as long after one as after many
	trained, err := model.Fit(m.ctx, data, m.run)
	return Work{Run: func() error {
		return failure(explain.Sequence(m.ctx, m.run, data, trained.(models.SequenceScorer), explain.Question{}))
	}}, err
}

func ranking(top int) func(machine, *dataset.Dataset) (Work, error) {
	return func(m machine, data *dataset.Dataset) (Work, error) {
		scores := randomScores(data)
		return Work{Run: func() error { return failure(rank.Pairs(m.ctx, m.run, data, scores, rank.Query{Top: top})) }}, nil
	}
}

// storedScores is a scorer that takes next to no time of its own.
type storedScores struct{ all *tensor.Dense }

func randomScores(data *dataset.Dataset) storedScores {
	all, random := tensor.NewDense(len(data.LncRNAs), len(data.Diseases)), newRandom()
	for i := range all.Data {
		all.Data[i] = random.Float32()
	}
	return storedScores{all}
}

func (s storedScores) Score(_ context.Context, _ models.Run, lncRNAs, diseases []int) (*tensor.Dense, error) {
	lncRNAs, diseases = models.OrAll(lncRNAs, s.all.Rows), models.OrAll(diseases, s.all.Cols)
	scores := tensor.NewDense(len(lncRNAs), len(diseases))
	for i, lncRNA := range lncRNAs {
		to, from := scores.Row(i), s.all.Row(lncRNA)
		for j, disease := range diseases {
			to[j] = from[disease]
		}
	}
	return scores, nil
}
