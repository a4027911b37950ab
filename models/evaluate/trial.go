package evaluate

import (
	"context"
	"fmt"
	"strings"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/tasks"
)

// Trial is one model on one split.
type Trial struct {
	// Key names the trial's record, which is an [Outcome].
	Key      string
	Model    models.Model
	Protocol Protocol
	Folds    *Folds
	Index    int
}

// Outcome is what a trial found.
type Outcome struct {
	Metrics Metrics `json:"metrics"`
	// Train and HeldOut count the split's pairs.
	Train   int `json:"train"`
	HeldOut int `json:"held_out"`
	// Lone marks a split that is the only one of its repeat. Its Jackknife has the metrics without each of
	// several groups of lncRNAs, unless it is too small for that.
	Lone      bool      `json:"lone,omitempty"`
	Jackknife []Metrics `json:"jackknife,omitempty"`
	// Curve is kept for the splits of the first repeat, and Losses for the very first split.
	Curve  *Curve `json:"curve,omitempty"`
	Losses []Loss `json:"losses,omitempty"`
}

// Loss is a network's losses after an epoch.
type Loss struct {
	Epoch  int       `json:"epoch"`
	Values []float32 `json:"values"`
}

// Applied returns the protocol that holds for a model when p is asked for.
func (p Protocol) Applied(model models.Model) Protocol {
	if _, twoStage := model.(models.TwoStage); !twoStage {
		return HeldOut
	}
	return p
}

const (
	// classifierSetting is the setting of a [models.TwoStage] that its embeddings do not depend on.
	classifierSetting = "classifier"
	// splitsPerEmbedding cuts a long run under the paper's protocol into batches for several threads or machines,
	// each of which learns the same embeddings again.
	splitsPerEmbedding = 25
)

// Batches turns trials into tasks. Trials that need the same embeddings share them.
func Batches(trials []Trial) []tasks.Batch {
	type embeddings struct {
		folds    *Folds
		protocol Protocol
		index    int
		settings string
	}
	var groups [][]Trial
	places := map[embeddings]int{}
	for _, t := range trials {
		t.Protocol = t.Protocol.Applied(t.Model)
		if _, twoStage := t.Model.(models.TwoStage); twoStage {
			e := embeddings{t.Folds, t.Protocol, t.Index, firstStageSettings(t.Model)}
			if t.Protocol == Paper {
				e.index /= splitsPerEmbedding
			}
			if place, found := places[e]; found {
				groups[place] = append(groups[place], t)
				continue
			}
			places[e] = len(groups)
		}
		groups = append(groups, []Trial{t})
	}

	batches := make([]tasks.Batch, len(groups))
	for i, group := range groups {
		for _, t := range group {
			batches[i].Keys = append(batches[i].Keys, t.Key)
		}
		batches[i].Start = func(ctx context.Context, run models.Run) (tasks.Worker, error) {
			var losses lossRecorder
			model, err := group[0].embed(ctx, losses.listen(run))
			return func(ctx context.Context, task int) (any, error) {
				outcome, err := group[task].finish(ctx, run, model, losses)
				return outcome, group[task].blame(err)
			}, group[0].blame(err)
		}
	}
	return batches
}

func firstStageSettings(model models.Model) string {
	words := []string{model.Name()}
	for _, s := range model.Settings() {
		if s.Name != classifierSetting {
			words = append(words, s.Value())
		}
	}
	return strings.Join(words, " ")
}

func (t Trial) blame(err error) error {
	if err != nil {
		return fmt.Errorf("%s, %s: %w", t.Model.Name(), t.Folds.name(t.Index), err)
	}
	return nil
}

// runs gives each split random streams of its own, which are the same for every model.
func (t Trial) runs(run models.Run) (fitting, measuring models.Run) {
	random := stream(run.Seed, foldStream, t.Index)
	fitting, measuring = run, run
	fitting.Seed, measuring.Seed, measuring.Progress = random.Uint64(), random.Uint64(), nil
	return fitting, measuring
}

// embed runs the model's first stage, if it has one, and returns what is left to fit.
func (t Trial) embed(ctx context.Context, run models.Run) (models.Model, error) {
	twoStage, ok := t.Model.(models.TwoStage)
	switch {
	case !ok:
		return t.Model, nil
	case t.Protocol == Paper:
		return twoStage.Embed(ctx, t.Folds.Data, run)
	}
	fitting, _ := t.runs(run)
	return twoStage.Embed(ctx, t.Folds.Data.WithAssociations(t.Folds.Split(t.Index).Train), fitting)
}

// finish fits and measures what embed returned, for this trial or another of its batch.
func (t Trial) finish(ctx context.Context, run models.Run, model models.Model, losses lossRecorder) (o Outcome, err error) {
	if _, twoStage := t.Model.(models.TwoStage); twoStage {
		if classifier, found := models.FindSetting(t.Model, classifierSetting); found {
			if err := models.Configure(classifierSetting, classifier.Value(), model); err != nil {
				return o, err
			}
		}
	}
	split := t.Folds.Split(t.Index)
	b := split.block()
	if err := b.check(); err != nil {
		return o, err
	}
	fitting, measuring := t.runs(run)
	trained, err := model.Fit(ctx, t.Folds.Data.WithAssociations(split.Train), losses.listen(fitting))
	if err != nil {
		return o, err
	}

	o = Outcome{Train: split.Train.Count(), HeldOut: b.heldOut.Count(), Lone: t.Folds.PerRepeat == 1}
	keep := models.TileCells
	if o.Lone {
		keep *= 8 // the jackknife goes over the scores many times
	}
	sample, rows := b.sample(measuring.Seed), rowsOf(ctx, measuring, trained, split, keep)
	if o.Metrics, o.Curve, err = b.measure(sample, rows); err == nil && o.Lone {
		o.Jackknife, err = b.jackknife(run.Seed, sample, rows)
	}
	if t.Index >= t.Folds.PerRepeat {
		o.Curve = nil
	}
	if t.Index == 0 {
		o.Losses = losses.thinned()
	}
	return o, err
}

// lossRecorder keeps the losses of one training.
type lossRecorder []Loss

func (r *lossRecorder) listen(run models.Run) models.Run {
	run.Loss = func(epoch int, values []float32) { *r = append(*r, Loss{epoch, values}) }
	return run
}

// thinned returns enough of the losses for a chart, the last one among them.
func (r lossRecorder) thinned() (losses []Loss) {
	const most = 200
	every := len(r)/most + 1
	for i, loss := range r {
		if (len(r)-1-i)%every == 0 {
			losses = append(losses, loss)
		}
	}
	return losses
}
