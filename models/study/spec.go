package study

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"
	"maps"
	"slices"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/catalog"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/evaluate"
	"github.com/lncast/lncast/tensor"
)

// Kind is a kind of study.
type Kind string

// The kinds.
const (
	Comparison   Kind = "evaluate"
	Sweep        Kind = "sweep"
	Reproduction Kind = "reproduce"
)

// Spec is all that decides a study's results. It holds hashes in place of data, so it is small enough to head a log,
// and with the log's records it is enough to present them.
type Spec struct {
	Kind Kind `json:"command"`
	// Build tells versions of the program apart.
	Build string `json:"build"`
	Seed  uint64 `json:"seed"`
	// Plan has the size of the folds as they were cut or read. A reproduction has its own plans.
	Plan evaluate.Plan `json:"plan,omitzero"`
	// OutsideFolds is the [HashFolds] of folds that no plan made.
	OutsideFolds string `json:"folds,omitempty"`
	// Models are those to compare or sweep, or the one whose paper is reproduced.
	Models []Candidate   `json:"models"`
	Grid   []Axis        `json:"grid,omitempty"`
	Quick  bool          `json:"quick,omitempty"`
	Data   []Fingerprint `json:"data"`
}

// Axis is a setting with the values to try.
type Axis struct {
	Key    string   `json:"key"`
	Values []string `json:"values"`
}

// Candidate is a model of the catalog with its settings, or another method's scores.
type Candidate struct {
	Name     string            `json:"name"`
	Settings map[string]string `json:"settings,omitempty"`
	// Outside is a hash of the other method's scores.
	Outside string `json:"outside,omitempty"`
}

// NewCandidate describes a model as it is now set.
func NewCandidate(model models.Model) Candidate {
	c := Candidate{Name: model.Name(), Settings: map[string]string{}}
	for _, s := range model.Settings() {
		c.Settings[s.Name] = s.Value()
	}
	return c
}

// model returns a new instance, with some further settings as pairs of a key and a value.
func (c Candidate) model(changes ...string) (models.Model, error) {
	model, err := catalog.New(c.Name)
	if err != nil {
		return nil, err
	}
	var settings []string
	for _, key := range slices.Sorted(maps.Keys(c.Settings)) {
		settings = append(settings, key, c.Settings[key])
	}
	for setting := range slices.Chunk(append(settings, changes...), 2) {
		if err := models.Configure(setting[0], setting[1], model); err != nil {
			return nil, err
		}
	}
	return model, nil
}

// describe gives a model's name and the settings that are not its defaults.
func describe(model models.Model) string {
	text := model.Name()
	if plain, err := catalog.New(text); err == nil {
		defaults := plain.Settings()
		for i, s := range model.Settings() {
			if s.Value() != defaults[i].Value() {
				text += " " + s.Name + "=" + s.Value()
			}
		}
	}
	return text
}

// Fingerprint identifies a dataset by its content, whichever files it came from.
type Fingerprint struct {
	// Name is that of a paper's dataset, or "" for the one of a comparison or a sweep.
	Name         string `json:"name,omitempty"`
	LncRNAs      int    `json:"lncrnas"`
	Diseases     int    `json:"diseases"`
	Associations int    `json:"associations"`
	SHA256       string `json:"sha256"`
}

// NewFingerprint hashes all that a model or a split can learn from.
func NewFingerprint(name string, d *dataset.Dataset) Fingerprint {
	h := hasher{sha256.New()}
	h.text("%q %q %q %q %v %v", d.LncRNAs, d.Diseases, d.MiRNAs, d.Sequences, d.Hierarchy, d.Evidence)
	h.links(d.Associations, d.LncRNAMiRNA, d.MiRNADisease)
	if s := d.DiseaseSimilarity; s != nil {
		for i := range s.Rows {
			h.numbers(s.Row(i))
		}
	}
	return Fingerprint{name, len(d.LncRNAs), len(d.Diseases), d.Associations.Count(), h.sum()}
}

// HashFolds identifies folds by their content.
func HashFolds(folds *evaluate.Folds) string {
	h := hasher{sha256.New()}
	h.text("%q %q %v", folds.Data.LncRNAs, folds.Data.Diseases, folds.Labels)
	for index := range folds.Len() {
		split := folds.Split(index)
		h.text("%v %v", split.LncRNAs, split.Diseases)
		h.links(split.Train, split.HeldOut, split.Ignored)
	}
	return h.sum()
}

// hasher drops errors, since writing to a hash has none.
type hasher struct{ hash.Hash }

func (h hasher) text(format string, args ...any) { _, _ = fmt.Fprintf(h, format, args...) }
func (h hasher) numbers(slice any)               { _ = binary.Write(h, binary.LittleEndian, slice) }
func (h hasher) sum() string                     { return hex.EncodeToString(h.Sum(nil)) }

func (h hasher) links(matrices ...*tensor.CSR) {
	for _, m := range matrices {
		if h.text(";"); m != nil {
			h.numbers(m.Offsets)
			h.numbers(m.Columns)
		}
	}
}
