package study

import (
	"slices"

	"github.com/lncast/lncast/models/evaluate"
)

// resGCNA lays out the experiments of ResGCN-A's paper, in its order.
func (s *Study) resGCNA() {
	const data = "rflda"
	s.notes = append(s.notes,
		"the paper's own 228 x 403 set was never released, so rflda stands in for it: the published figures are of other data",
		`rows marked "paper protocol" are optimistic: their embeddings have seen the held-out pairs`)
	modes := []mode{{label: "paper protocol", protocol: evaluate.Paper}, {label: "held out", protocol: evaluate.HeldOut}}
	five := s.splits(data, 5, 5)

	headline := s.experiment(experiment{
		name: "headline", title: "Five folds, twenty times", column: "data", modes: modes, losses: true,
		claim:  "The paper reports an AUC of 0.9916 and an AUPR of 0.9951.",
		points: []point{{label: data, design: s.splits(data, 5, 100), published: [2]float64{0.9916, 0.9951}}},
	})
	s.section("interval", func(r *results) Section {
		section := Section{
			Title: "The interval over repeats", Columns: []string{"method", "folds", "auc", "low", "high"},
			Findings: []string{"An interval over repeats says only how far other shuffles of the same pairs would move the mean, " +
				"so it is much narrower than those of the other tables."},
			Rows: [][]any{{"published", "5 x 20", Exact(0.9916), Exact(0.99124), Exact(0.99164)}},
		}
		for i, m := range modes {
			a := headline[i][0]
			f := figure(evaluate.OverRepeats(r.outcomes(a), a.folds), auc)
			row := []any{m.label, a.extent(), f.Mean, nil, nil}
			if f.Margin != nil {
				row[3], row[4] = f.Bounds()
			}
			section.Rows = append(section.Rows, row)
		}
		return section
	})

	s.experiment(experiment{
		name: "rate", title: "Learning rate", column: "rate", axis: "rate", modes: modes, best: "5e-5",
		claim:  "The paper finds 5e-5 best.",
		points: s.along(five, "rate", "1e-6 5e-6 1e-5 5e-5 1e-4 5e-4", "1e-5 5e-5 5e-4"),
	})
	s.experiment(experiment{
		name: "width", title: "Width of the embeddings", column: "width", axis: "width", modes: modes, best: "128",
		claim:  "The paper finds 128 best.",
		points: s.along(five, "width", "8 16 32 64 128 256", "8 32 128"),
	})
	var neighbours []point
	for _, kl := range s.along(five, "kl", "1 10 20 30 40 50", "1 20") {
		for _, kd := range s.along(five, "kd", "1 10 20 30 40 50", "1 10") {
			neighbours = append(neighbours, point{label: kl.label + " x " + kd.label, design: five, changes: slices.Concat(kl.changes, kd.changes)})
		}
	}
	threeFolds := slices.Clone(modes) // held out, every point trains anew on every fold
	threeFolds[1].most = 3
	s.experiment(experiment{
		name: "neighbours", title: "Neighbours in the two graphs", column: "kl_x_kd", axis: "kl", modes: threeFolds, best: "20 x 10",
		claim: "The paper finds kl = 20 with kd = 10 best.", points: neighbours,
	})
	s.experiment(experiment{
		name: "layers", title: "Graph convolutions", column: "layers", axis: "layers", modes: modes, best: "2",
		claim:  "The paper finds 2 layers best.",
		points: s.along(five, "layers", "0 1 2 3 4 5", "0 2 3"),
	})
	const classifiers = "extra-trees random-forest adaboost gbdt xgboost logistic"
	s.experiment(experiment{
		name: "classifiers", title: "Six classifiers on the same embeddings", column: "classifier", modes: modes, best: "extra-trees",
		claim:  "The paper finds Extra-Trees best in both AUC and AUPR.",
		points: s.along(five, "classifier", classifiers, classifiers),
	}.publishing(0.9916, 0.9951))
	s.experiment(experiment{
		name: "attention", title: "With and without attention", column: "attention", modes: modes, best: "with",
		claim: "The paper finds that attention adds 0.31% to AUC and 0.44% to AUPR. Without it, the rate is 0.001, as in the paper.",
		points: []point{
			{label: "with", design: five, changes: []string{"attention", "true"}},
			{label: "without", design: five, changes: []string{"attention", "false", "rate", "0.001"}},
		},
	}.publishing(0.9916, 0.9951))

	var datasets []point
	for _, name := range []string{data, brwmc, "tpglda"} {
		if name != brwmc || slices.ContainsFunc(s.spec.Data, func(f Fingerprint) bool { return f.Name == brwmc }) {
			datasets = append(datasets, point{label: name, design: s.splits(name, 5, 5)})
		} else {
			s.notes = append(s.notes, "brwmc is left out: it cannot be fetched, and the data folder has no brwmc/associations.tsv")
		}
	}
	s.experiment(experiment{
		name: "datasets", title: "The other datasets", column: "data", modes: modes, points: datasets,
		claim: "The paper finds little change on RFLDA's and BRWMC's data, and lower figures on TPGLDA's. Its text gives no numbers.",
	})

	s.quote([]string{"method", "auc", "aupr"}, [][]any{
		{"ResGCN-A", 0.9916, 0.9951}, {"LDA-LNSUBRW", 0.9780, 0.9760}, {"GCRFLDA", 0.9636, 0.8669},
		{"LDICDL", 0.9298, 0.9392}, {"GANLDA", 0.9248, 0.9286}, {"GAMCLDA", 0.8917, 0.8871},
	}, "These are quoted from the paper, on its unreleased set. None was run here.")
	s.resGCNACases(data)
}
