package bench

import (
	"cmp"
	"errors"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/hgcgan"
	"github.com/lncast/lncast/models/resgcna"
)

const (
	pairAxes  = "LNCRNAS,DISEASES,LINKS"
	graphAxes = "LNCRNAS,MIRNAS,DISEASES,LD-LINKS,MD-LINKS,LM-LINKS"
)

func paperShape() [][]int { return [][]int{{228, 403, 2588}} }

// modelKinds is the work that runs on a backend.
func modelKinds() (kinds []kind) {
	for _, n := range []struct {
		models.Network
		epochs int
		axes   string
		shapes [][]int
		data   func(shape []int) (*dataset.Dataset, error)
	}{
		{resgcna.New(), resgcna.New().Epochs, pairAxes, paperShape(), pairData},
		{hgcgan.New(), hgcgan.New().Epochs, graphAxes, [][]int{{861, 673, 432, 4518, 4189, 2105}}, graphData},
	} {
		add := func(name string, prepare func(m machine, data *dataset.Dataset, run models.Run) (Work, error)) {
			kinds = append(kinds, kind{n.Name() + "/" + name, n.axes, n.shapes, func(m machine, shape []int) (Work, error) {
				data, err := n.data(shape)
				if err != nil {
					return Work{}, err
				}
				return prepare(m, data, m.run)
			}})
		}
		// Late epochs can be slower than early ones, when the optimiser's state has decayed.
		for _, epoch := range []struct {
			name  string
			after int
		}{{"epoch", 0}, {"late-epoch", n.epochs}} {
			add(epoch.name, func(m machine, data *dataset.Dataset, run models.Run) (Work, error) {
				training, err := n.NewTraining(m.ctx, data, run)
				if err != nil {
					return Work{}, err
				}
				return m.epochs(training, epoch.after)
			})
		}
		add("job", func(m machine, data *dataset.Dataset, run models.Run) (Work, error) {
			return Work{Run: func() error {
				trained, err := n.Fit(m.ctx, data, run)
				if err != nil {
					return err
				}
				return failure(trained.Score(m.ctx, run, nil, nil))
			}}, nil
		})
	}
	return append(append(kinds, gcnKind()), propagationKinds()...)
}

// epochs returns the work of one more epoch, after the given number.
func (m machine) epochs(training *models.Training, after int) (Work, error) {
	cost, err := training.Cost()
	if err := cmp.Or(err, training.Run(m.ctx, m.run, after)); err != nil {
		return Work{}, errors.Join(err, training.Close())
	}
	return Work{Run: func() error { return training.Epoch(m.ctx) }, Cost: cost, backend: training}, nil
}

func pairData(shape []int) (*dataset.Dataset, error) {
	known, err := skewedLinks(shape[0], shape[1], shape[2])
	return &dataset.Dataset{LncRNAs: dataset.Numbered("l", shape[0]), Diseases: dataset.Numbered("d", shape[1]), Associations: known}, err
}

func graphData(shape []int) (*dataset.Dataset, error) {
	lncRNAs, miRNAs, diseases := shape[0], shape[1], shape[2]
	data, err := pairData([]int{lncRNAs, diseases, shape[3]})
	md, mdErr := skewedLinks(miRNAs, diseases, shape[4])
	lm, lmErr := skewedLinks(lncRNAs, miRNAs, shape[5])
	data.MiRNAs, data.MiRNADisease, data.LncRNAMiRNA = dataset.Numbered("m", miRNAs), md, lm
	return data, errors.Join(err, mdErr, lmErr)
}
