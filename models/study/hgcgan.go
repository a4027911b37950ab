package study

import "github.com/lncast/lncast/models/evaluate"

// hgcGAN lays out the experiments of HGC-GAN's paper, in its order.
func (s *Study) hgcGAN() {
	s.notes = append(s.notes,
		`rows marked "paper" train the method as published, and rows marked "denoising" the default variant; all are held out, `+
			"and the held-out pairs choose no epoch")
	modes := []mode{
		{label: "paper", protocol: evaluate.HeldOut, changes: []string{"variant", "paper"}},
		{label: "denoising", protocol: evaluate.HeldOut, changes: []string{"variant", "denoising"}},
	}
	ten := func(data string) design { return s.splits(data, 10, 10) }

	s.experiment(experiment{
		name: "headline", title: "Ten folds, five folds and the independent tenth, on hgc1", column: "test", modes: modes, losses: true,
		claim: "The paper finds about the same figures in all three, and concludes that it does not overfit. AP falls as the folds get smaller.",
		points: []point{
			{label: "10 folds", design: ten("hgc1"), published: [2]float64{0.95548, 0.95869}},
			{label: "5 folds", design: s.splits("hgc1", 5, 5), published: [2]float64{0.95612, 0.96054}},
			{label: "independent", design: s.splits("hgc1", 1, 1), published: [2]float64{0.95544, 0.95884}},
		},
	})
	s.quote([]string{"method", "auc_lead_percent", "aupr_lead_percent"}, [][]any{
		{"NCPHLDA", Exact(2.33), Exact(60.635)}, {"TPGLDA", Exact(2.532), Exact(43.518)}, {"LDA-LNSUBRW", Exact(6.483), Exact(55.925)},
		{"LDASR", Exact(8.487), Exact(10.614)}, {"SDLDA", Exact(9.003), Exact(34.162)},
	}, "The paper's text gives only HGC-GAN's lead over each rival on hgc1, which is quoted here. None was run here.",
		"It gives no numbers for its other rivals. On hgc2 it puts HGC-GAN just below gGATLDA in AUC, and otherwise above it, GANLDA, BiGAN, "+
			"GAMCLDA, SIMCLDA and MFLDA; on hgc4, above RWRHLD, RWRlncD and a method on a tripartite network.")
	s.experiment(experiment{
		name: "datasets", title: "Four datasets", column: "data", modes: modes,
		claim: "The paper finds that the method does well on all four. Its hgc2 is 1363 x 501, as its own loader reads the same files.",
		points: []point{
			{label: "hgc1", design: ten("hgc1"), published: [2]float64{0.95548, 0.95869}},
			{label: "hgc2", design: ten("hgc2"), published: [2]float64{0.95937}},
			{label: "hgc3", design: ten("hgc3")},
			{label: "hgc4", design: ten("hgc4")},
		},
	})
	s.experiment(experiment{
		name: "ablations", title: "Ablations, on hgc2", column: "model", modes: modes, best: "whole",
		claim: "The paper finds that the graph layers and the filter each add over 0.01 to AUC.",
		points: []point{
			{label: "whole", design: ten("hgc2"), published: [2]float64{0.95937}},
			{label: "no graph layers", design: ten("hgc2"), changes: []string{"layers", "0"}, published: [2]float64{0.94823}},
			{label: "no filter", design: ten("hgc2"), changes: []string{"filter", "false"}, published: [2]float64{0.94579}},
		},
	})
	some := s.splits("hgc2", 10, 4)
	s.experiment(experiment{
		name: "layers", title: "Graph layers, on hgc2", column: "layers", axis: "layers", modes: modes, best: "3",
		claim:  "The paper finds 3 layers best. It names no dataset, and its figures are nearest to those of hgc2.",
		points: s.along(some, "layers", "1 2 3 4", "1 3"),
	}.publishing(0.9591, 0.9613))
	s.experiment(experiment{
		name: "width", title: "Width of the embeddings, on hgc2", column: "width", axis: "width", modes: modes, best: "64",
		claim:  "The paper finds 64 best.",
		points: s.along(some, "width", "32 64 128 256", "32 64"),
	}.publishing(0.9604, 0.9632))
	s.hgcGANCases("hgc2", modes)
}
