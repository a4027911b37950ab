package load

import (
	"fmt"
	"slices"

	"github.com/lncast/lncast/models/dataset"
)

// readSide reads links between miRNAs and the lncRNAs (anchor 0) or diseases (anchor 1) of the associations,
// and turns them so that the names match.
func (a *assembly) readSide(f *File, kinds [2]kind, anchor int) (*links, error) {
	l, err := a.readLinks(f, kinds, nil)
	if err != nil {
		return nil, err
	}
	known := [2]*nodes{a.lncRNAs, a.diseases}[anchor]
	// A side without names fits if it is as long as the association matrix's, though less well than one name does.
	fit := func(side int) (score int) {
		if l.numbered[side] {
			if len(l.names[side]) == len(a.order[anchor]) {
				return 1
			}
			return 0
		}
		for _, name := range l.names[side] {
			if known.has(name) {
				score += 2
			}
		}
		return score
	}
	if f.Columns == nil && !f.Transpose && fit(1-anchor) > fit(anchor) {
		l.swap()
		a.add(detail, Read, nil, "%s: to judge by what matches, the %ss come first", l.name, kinds[1])
	}
	if lookLikeDiseases(l.names[1-anchor]) {
		return nil, fmt.Errorf("%s: the names that should be miRNAs look like diseases: %s", l.name, some(l.names[1-anchor], 3))
	}
	if l.numbered[anchor] {
		if fit(anchor) == 0 {
			return nil, fmt.Errorf("%s: has no names for the %ss, and no association matrix with as many gives their order",
				l.name, kinds[anchor])
		}
		l.names[anchor] = a.order[anchor]
		a.add(detail, Read, nil, "%s: its %ss are taken to be in the order of the association matrix", l.name, kinds[anchor])
	}
	return l, nil
}

// errNoMatch shows a few names from each side, which mostly makes the cause plain.
func errNoMatch(file string, its []string, known *nodes) error {
	return fmt.Errorf("%s: none of its names (%s) matches the %ss of the associations (%s)", file, some(its, 3), known.kind, some(known.names, 3))
}

// dropStrangers takes the rows about other lncRNAs or diseases out of a side file.
func (a *assembly) dropStrangers(l *links, anchor int, known *nodes) error {
	names, pairs := len(l.names[anchor]), len(l.pairs)
	strangers := l.keep(anchor, known.has)
	if len(strangers) == names {
		return errNoMatch(l.name, strangers, known)
	}
	if strangers != nil {
		underHalf, warning := 2*len(l.pairs) < pairs || 2*len(strangers) > names, ""
		if underHalf {
			warning = "under half of it joins; "
		}
		a.add(underHalf, Dropped, strangers, "%s: %sdropped %d of %d rows, about the %d of its %d %ss that no association has",
			l.name, warning, pairs-len(l.pairs), pairs, len(strangers), names, known.kind)
	}
	return nil
}

func (a *assembly) joinMiRNAs() (err error) {
	var columns []column
	var lncRNAMiRNA *links
	if f := a.manifest.LncRNAMiRNA; f != nil {
		if lncRNAMiRNA, err = a.readSide(f, [2]kind{lncRNA, miRNA}, 0); err != nil {
			return err
		}
		if err := a.dropStrangers(lncRNAMiRNA, 0, a.lncRNAs); err != nil {
			return err
		}
		columns = append(columns, column{lncRNAMiRNA, 1})
	}
	if a.miRNADisease != nil {
		if err := a.dropStrangers(a.miRNADisease, 1, a.diseases); err != nil {
			return err
		}
		columns = append(columns, column{a.miRNADisease, 0})
	}
	if len(columns) == 2 {
		// A matrix without miRNA names has the other matrix's, if they are as many.
		for i, c := range columns {
			if other := columns[1-i]; c.numbered[c.side] && other.isMatrix && len(c.names[c.side]) == len(other.names[other.side]) {
				c.names[c.side] = other.names[other.side]
				a.add(detail, Read, nil, "%s: its miRNAs are taken to be in the order of %s", c.name, other.name)
			}
		}
	}
	d := a.data
	a.miRNAs = a.miRNAs.newNodes(columns)
	d.MiRNAs = a.miRNAs.names
	if lncRNAMiRNA != nil {
		d.LncRNAMiRNA = unite(a.lncRNAs, a.miRNAs, lncRNAMiRNA)
		d.LncRNAMiRNAEvidence = gatherEvidence(d.LncRNAMiRNA, a.lncRNAs, a.miRNAs, lncRNAMiRNA)
	}
	if a.miRNADisease != nil {
		d.MiRNADisease = unite(a.miRNAs, a.diseases, a.miRNADisease)
		d.MiRNADiseaseEvidence = gatherEvidence(d.MiRNADisease, a.miRNAs, a.diseases, a.miRNADisease)
	}
	if len(columns) == 2 {
		a.reportBridges(lncRNAMiRNA)
	}
	return nil
}

// reportBridges says how many of the miRNAs that an lncRNA binds lead on to a disease.
func (a *assembly) reportBridges(l *links) {
	var bound int
	var deadEnds []string
	for i, uses := range l.uses(1) {
		if name := l.names[1][i]; uses > 0 {
			if bound++; a.data.MiRNADisease.Degree(a.miRNAs.find(name)) == 0 {
				deadEnds = append(deadEnds, name)
			}
		}
	}
	if slices.Sort(deadEnds); deadEnds != nil {
		a.add(2*len(deadEnds) > bound, Unmatched, deadEnds, "%s: %d of its %d miRNAs reach a disease; these do not",
			l.name, bound-len(deadEnds), bound)
	}
}

func (a *assembly) joinOntology() error {
	ontology, d := a.diseases.thesaurus, a.data
	if ontology == nil {
		return nil
	}
	concepts := a.diseases.concepts()
	var unknown, cut []string
	for i, concept := range concepts {
		if concept == none {
			unknown = append(unknown, d.Diseases[i])
		} else if ontology.IsIdentifier(d.Diseases[i]) {
			a.setTitle(i, ontology.Concepts[concept].Name)
		}
	}
	if len(unknown) == len(concepts) {
		return fmt.Errorf("%s: none of its terms matches the diseases of the associations (%s)", a.ontologyName, some(unknown, 3))
	}
	if unknown != nil {
		warning := ""
		if 2*len(unknown) > len(concepts) {
			warning = "under half of the diseases join; "
		}
		a.add(important, Unmatched, unknown, "%s: %s%d of %d diseases are not in the ontology, so each is similar only to itself",
			a.ontologyName, warning, len(unknown), len(concepts))
	}
	if d.Hierarchy, cut = ontology.Hierarchy(concepts); cut != nil {
		a.add(important, Dropped, cut, "%s: left out %s that would close a cycle", a.ontologyName, count(len(cut), "link"))
	}
	return nil
}

func (a *assembly) setTitle(disease int, title string) {
	if a.data.DiseaseTitles == nil {
		a.data.DiseaseTitles = make([]string, len(a.data.Diseases))
	}
	a.data.DiseaseTitles[disease] = dataset.Tidy(title)
}

func (a *assembly) joinTitles() error {
	f := a.manifest.DiseaseTitles
	if f == nil {
		return nil
	}
	if a.order[1] == nil {
		return errNoOrder(f.Path)
	}
	titles, err := a.readNames(f, len(a.order[1]), "diseases")
	for i, title := range titles {
		a.setTitle(a.diseases.find(a.order[1][i]), title)
	}
	return err
}

func errNoOrder(file string) error {
	return fmt.Errorf("%s: has no disease names to match, and only a single association matrix gives an order to take instead, "+
		"not a pair list; label it with the diseases' names", file)
}

// reportStrangers says which of the names in a side file no association has.
func (a *assembly) reportStrangers(file string, strangers []string, total int, k kind) {
	underHalf, warning := 2*len(strangers) > total, ""
	if underHalf {
		warning = "under half of it joins; "
	}
	if slices.Sort(strangers); len(strangers) > 0 {
		a.add(underHalf, Dropped, strangers, "%s: %sdropped the %d of its %d %ss that no association has",
			file, warning, len(strangers), total, k)
	}
}
