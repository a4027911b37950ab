package modelfile

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

const (
	dataPrefix    = "data."
	nodesKey      = dataPrefix + "nodes"
	similarityKey = dataPrefix + "disease_similarity"
)

// nodes is all of a dataset but its matrices. Its own types keep the format from changing with the dataset's.
type nodes struct {
	LncRNAs              []string       `json:"lncrnas"`
	Diseases             []string       `json:"diseases"`
	MiRNAs               []string       `json:"mirnas,omitzero"`
	DiseaseTitles        []string       `json:"disease_titles,omitzero"`
	LncRNAAliases        map[string]int `json:"lncrna_aliases,omitzero"`
	DiseaseAliases       map[string]int `json:"disease_aliases,omitzero"`
	Hierarchy            *hierarchy     `json:"hierarchy,omitzero"`
	Evidence             []evidence     `json:"evidence,omitzero"`
	LncRNAMiRNAEvidence  []evidence     `json:"lncrna_mirna_evidence,omitzero"`
	MiRNADiseaseEvidence []evidence     `json:"mirna_disease_evidence,omitzero"`
	Sequences            [][]string     `json:"sequences,omitzero"`
}

type hierarchy struct {
	Parents [][]int `json:"parents"`
	Terms   []int   `json:"terms"`
}

type evidence struct {
	PubMed []int `json:"pubmed,omitzero"`
	Year   int   `json:"year,omitzero"`
}

func convert[To, From evidence | dataset.Evidence](list []From) (converted []To) {
	for _, e := range list {
		converted = append(converted, To(e))
	}
	return converted
}

// relation is one of a dataset's 0/1 matrices.
type relation struct {
	key        string
	links      **tensor.CSR
	rows, cols int
}

func relations(d *dataset.Dataset) []relation {
	return []relation{
		{dataPrefix + "associations", &d.Associations, len(d.LncRNAs), len(d.Diseases)},
		{dataPrefix + "lncrna_mirna", &d.LncRNAMiRNA, len(d.LncRNAs), len(d.MiRNAs)},
		{dataPrefix + "mirna_disease", &d.MiRNADisease, len(d.MiRNAs), len(d.Diseases)},
	}
}

func (a archive) putData(d *dataset.Dataset) error {
	n := nodes{d.LncRNAs, d.Diseases, d.MiRNAs, d.DiseaseTitles, d.LncRNAAliases, d.DiseaseAliases, (*hierarchy)(d.Hierarchy),
		convert[evidence](d.Evidence), convert[evidence](d.LncRNAMiRNAEvidence), convert[evidence](d.MiRNADiseaseEvidence), d.Sequences}
	text, err := json.Marshal(n)
	if err != nil {
		return err
	}
	a.arrays[nodesKey] = array{Type: byteType, Shape: []int64{int64(len(text))}, bytes: text}
	for _, r := range relations(d) {
		if links := *r.links; links != nil {
			a.arrays[r.key+".offsets"], a.arrays[r.key+".columns"] = fromInts(links.Offsets), fromInts(links.Columns)
		}
	}
	if d.DiseaseSimilarity != nil {
		a.arrays[similarityKey] = fromMatrix(d.DiseaseSimilarity)
	}
	return nil
}

func (a archive) data() (*dataset.Dataset, error) {
	var n nodes
	if err := json.Unmarshal(a.arrays[nodesKey].bytes, &n); err != nil {
		return nil, fmt.Errorf("%s: %w", nodesKey, err)
	}
	d := &dataset.Dataset{
		LncRNAs: n.LncRNAs, Diseases: n.Diseases, MiRNAs: n.MiRNAs, DiseaseTitles: n.DiseaseTitles,
		LncRNAAliases: n.LncRNAAliases, DiseaseAliases: n.DiseaseAliases,
		Hierarchy: (*dataset.Hierarchy)(n.Hierarchy), Sequences: n.Sequences, Evidence: convert[dataset.Evidence](n.Evidence),
		LncRNAMiRNAEvidence: convert[dataset.Evidence](n.LncRNAMiRNAEvidence), MiRNADiseaseEvidence: convert[dataset.Evidence](n.MiRNADiseaseEvidence),
	}
	for _, r := range relations(d) {
		if _, given := a.arrays[r.key+".offsets"]; !given {
			continue
		}
		offsets, offsetsErr := a.ints(r.key + ".offsets")
		columns, columnsErr := a.ints(r.key + ".columns")
		if err := cmp.Or(offsetsErr, columnsErr); err != nil {
			return nil, err
		}
		*r.links = &tensor.CSR{Rows: r.rows, Cols: r.cols, Offsets: offsets, Columns: columns, Values: slices.Repeat([]float32{1}, len(columns))}
	}
	if _, given := a.arrays[similarityKey]; given {
		var err error
		if d.DiseaseSimilarity, err = a.matrix(similarityKey); err != nil {
			return nil, err
		}
	}
	return d, d.Validate()
}

// DataHash returns the SHA-256, in hexadecimal, of a dataset as a model file stores it.
// It depends on what was read, and not on the files' format or the order of their rows.
func DataHash(data *dataset.Dataset) (string, error) {
	a := archive{arrays: map[string]array{}}
	if err := a.putData(data); err != nil {
		return "", err
	}
	return a.dataHash(), nil
}

func (a archive) dataHash() string {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(a.arrays)) {
		if strings.HasPrefix(name, dataPrefix) {
			sum.Write(fmt.Appendf(nil, "%s %d\n", name, len(a.arrays[name].bytes)))
			sum.Write(a.arrays[name].bytes)
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}
