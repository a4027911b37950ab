package dataset

import "github.com/lncast/lncast/tensor"

// Subset returns the data of the listed lncRNAs and diseases, with no trace of the others.
// Both lists are in rising order. All the miRNAs stay.
func (d *Dataset) Subset(lncRNAs, diseases []int) *Dataset {
	if len(lncRNAs) == len(d.LncRNAs) && len(diseases) == len(d.Diseases) {
		return d
	}
	s := &Dataset{
		LncRNAs: pick(d.LncRNAs, lncRNAs), Diseases: pick(d.Diseases, diseases), MiRNAs: d.MiRNAs,
		Associations: d.Associations.Select(lncRNAs, diseases),
		Sequences:    pick(d.Sequences, lncRNAs), DiseaseTitles: pick(d.DiseaseTitles, diseases),
		LncRNAAliases: pickAliases(d.LncRNAAliases, lncRNAs), DiseaseAliases: pickAliases(d.DiseaseAliases, diseases),
	}
	miRNAs := make([]int, len(d.MiRNAs))
	for i := range miRNAs {
		miRNAs[i] = i
	}
	if d.LncRNAMiRNA != nil {
		s.LncRNAMiRNA = d.LncRNAMiRNA.Select(lncRNAs, miRNAs)
	}
	if d.MiRNADisease != nil {
		s.MiRNADisease = d.MiRNADisease.Select(miRNAs, diseases)
	}
	if d.DiseaseSimilarity != nil {
		s.DiseaseSimilarity = tensor.NewDense(len(diseases), len(diseases))
		for i, disease := range diseases {
			copy(s.DiseaseSimilarity.Row(i), pick(d.DiseaseSimilarity.Row(disease), diseases))
		}
	}
	if d.Hierarchy != nil {
		s.Hierarchy = &Hierarchy{d.Hierarchy.Parents, pick(d.Hierarchy.Terms, diseases)}
	}
	s.Evidence = pickEvidence(d.Associations, d.Evidence, s.Associations, lncRNAs, diseases)
	s.LncRNAMiRNAEvidence = pickEvidence(d.LncRNAMiRNA, d.LncRNAMiRNAEvidence, s.LncRNAMiRNA, lncRNAs, miRNAs)
	s.MiRNADiseaseEvidence = pickEvidence(d.MiRNADisease, d.MiRNADiseaseEvidence, s.MiRNADisease, miRNAs, diseases)
	return s
}

// pickEvidence returns the evidence of selected, which is the given rows and columns of links.
func pickEvidence(links *tensor.CSR, evidence []Evidence, selected *tensor.CSR, rows, cols []int) (picked []Evidence) {
	if evidence != nil {
		for pair := range selected.Entries() {
			picked = append(picked, evidenceAt(links, evidence, rows[pair.Row], cols[pair.Col]))
		}
	}
	return picked
}

func pick[T any](list []T, places []int) []T {
	if list == nil {
		return nil
	}
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = list[place]
	}
	return picked
}

func pickAliases(aliases map[string]int, nodes []int) map[string]int {
	if aliases == nil {
		return nil
	}
	places, picked := make(map[int]int, len(nodes)), map[string]int{}
	for place, node := range nodes {
		places[node] = place
	}
	for alias, node := range aliases {
		if place, stays := places[node]; stays {
			picked[alias] = place
		}
	}
	return picked
}
