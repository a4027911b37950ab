// Package study turns a question, such as a comparison of models, a sweep or a paper's experiments, into
// independent tasks, and their records into tables and charts.
//
//	s, err := study.New(spec)
//	batches, err := s.Batches(inputs)
//	records, err := tasks.Run(ctx, run, batches, nil) // or tasks.Merge, with no inputs at all
//	document, err := s.Present(records)
package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/baseline"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/evaluate"
	"github.com/lncast/lncast/models/tasks"
	"github.com/lncast/lncast/tensor"
)

// MaxTrials is the most fits of a model on a fold that one study may ask for.
const MaxTrials = 1_000_000

var errTooManyTrials = fmt.Errorf("the models, grid points and folds come to more than the limit of %d fits", MaxTrials)

// Study is a [Spec] worked out.
type Study struct {
	spec  Spec
	title string
	notes []string

	arms     []arm
	cases    []cases
	sections []plannedSection
	// err is the first that came up while the study was laid out.
	err error
}

// Inputs are what the tasks read. They must be those that the spec's hashes are of.
type Inputs struct {
	// Folds are those of a comparison or a sweep, and Scores reads an outside candidate's scores for one of them.
	Folds  *evaluate.Folds
	Scores func(ctx context.Context, name string, index int) (*tensor.Dense, error)
	// Data has a reproduction's datasets by name.
	Data map[string]*dataset.Dataset
}

// New lays a study out. It needs no data.
func New(spec Spec) (*Study, error) {
	s := &Study{spec: spec}
	switch plan := spec.Plan; {
	case len(spec.Models) == 0:
		return nil, errors.New("the study has no model")
	case spec.Kind == Reproduction:
		s.reproduce()
	case plan.Folds < 1 || plan.Repeats < 1:
		return nil, errors.New("the study has no folds")
	case plan.Folds > MaxTrials/plan.Repeats/len(spec.Models):
		return nil, errTooManyTrials
	case spec.Kind == Comparison:
		s.compare()
	case spec.Kind == Sweep:
		s.sweep()
	default:
		return nil, fmt.Errorf("%q is no kind of study", spec.Kind)
	}
	return s, s.err
}

// plannedSection is a section that waits for its results.
type plannedSection struct {
	name string
	fill func(*results) Section
}

func (s *Study) section(name string, fill func(*results) Section) {
	s.sections = append(s.sections, plannedSection{name, fill})
}

// Tables returns the names that the sections will have.
func (s *Study) Tables() (names []string) {
	for _, section := range s.sections {
		names = append(names, section.name)
	}
	return names
}

// design names some folds.
type design struct {
	// data is a paper's dataset, or "" for Inputs.Folds.
	data string
	// folds is the number to a repeat. For a paper's dataset, 1 stands for a tenth that is set aside.
	folds int
	// count is how many splits are used, from the first on.
	count int
}

// arm is one model on the folds of a design.
type arm struct {
	design
	name     string
	model    models.Model // nil for outside scores
	protocol evaluate.Protocol
}

func (a arm) key(index int) string {
	key := fmt.Sprintf("%s, %s, split %d", a.name, a.protocol, index+1)
	if a.data != "" {
		key += fmt.Sprintf(" of %s in %d", a.data, a.folds)
	}
	return key
}

// model is [Candidate.model] that leaves its error in the study.
func (s *Study) model(c Candidate, changes ...string) models.Model {
	model, err := c.model(changes...)
	if err != nil {
		s.err = cmp.Or(s.err, err)
		return baseline.Degree{}
	}
	return model
}

// arm asks for a model's trials. Arms that ask for the same trial share it.
func (s *Study) arm(d design, model models.Model, protocol evaluate.Protocol) arm {
	s.arms = append(s.arms, arm{d, describe(model), model, protocol.Applied(model)})
	return s.arms[len(s.arms)-1]
}

// cases are tasks on a whole dataset that share some work, as a [tasks.Batch] does.
type cases struct {
	data  string
	keys  []string
	start func(ctx context.Context, run models.Run, data *dataset.Dataset) (tasks.Worker, error)
}

// Batches returns the study's tasks, in an order that depends on the spec alone.
func (s *Study) Batches(in Inputs) ([]tasks.Batch, error) {
	var outside, own []evaluate.Trial
	cut, asked := map[design]*evaluate.Folds{}, map[string]bool{}
	for _, a := range s.arms {
		which := design{data: a.data, folds: a.folds}
		if cut[which] == nil {
			var err error
			if cut[which], err = in.folds(which, s.spec.Seed); err != nil {
				return nil, err
			}
		}
		for index := range a.count {
			t := evaluate.Trial{Key: a.key(index), Model: a.model, Protocol: a.protocol, Folds: cut[which], Index: index}
			if a.model == nil {
				t.Model = t.Folds.Outside(a.name, index, func(ctx context.Context) (*tensor.Dense, error) { return in.Scores(ctx, a.name, index) })
				outside = append(outside, t)
			} else if !asked[t.Key] {
				own, asked[t.Key] = append(own, t), true
			}
		}
	}

	// What can fail on a file or a name comes first, before the long training.
	batches := evaluate.Batches(outside)
	for _, c := range s.cases {
		data, err := in.data(c.data)
		if err != nil {
			return nil, err
		}
		batches = append(batches, tasks.Batch{Keys: c.keys, Start: func(ctx context.Context, run models.Run) (tasks.Worker, error) {
			return c.start(ctx, run, data)
		}})
	}
	return append(batches, evaluate.Batches(own)...), nil
}

func (in Inputs) data(name string) (*dataset.Dataset, error) {
	if in.Data[name] == nil {
		return nil, fmt.Errorf("the study needs the dataset %s", name)
	}
	return in.Data[name], nil
}

func (in Inputs) folds(d design, seed uint64) (*evaluate.Folds, error) {
	if d.data == "" && in.Folds != nil {
		return in.Folds, nil
	}
	data, err := in.data(d.data)
	if err != nil {
		return nil, err
	}
	if d.folds == 1 { // from another shuffle than the ten folds'
		return evaluate.Given(data, 1, []evaluate.Split{evaluate.Fold(data.Associations, 10, 10, seed)}, nil)
	}
	return evaluate.Plan{Folds: d.folds, Repeats: evaluate.MaxSplits / d.folds, Protocol: evaluate.HeldOut}.Cut(data, seed)
}

// Present turns the records of all the tasks into tables and charts.
func (s *Study) Present(records tasks.Records) (Document, error) {
	r := &results{records: records, decoded: map[arm][]evaluate.Outcome{}}
	document := Document{Title: s.title, Notes: slices.Clone(s.notes)}
	for _, planned := range s.sections {
		section := planned.fill(r)
		if r.err != nil {
			return Document{}, r.err
		}
		section.Name = planned.name
		document.Sections = append(document.Sections, section)
	}
	return document, nil
}

// results reads records, and keeps the first error so that sections need not look.
type results struct {
	records tasks.Records
	decoded map[arm][]evaluate.Outcome
	err     error
}

func decode[T any](r *results, key string) (record T) {
	r.err = cmp.Or(r.err, r.records.Decode(key, &record))
	return record
}

func (r *results) outcomes(a arm) []evaluate.Outcome {
	if a.model = nil; r.decoded[a] == nil { // a model need not be comparable, and its name says as much
		for index := range a.count {
			r.decoded[a] = append(r.decoded[a], decode[evaluate.Outcome](r, a.key(index)))
		}
	}
	return r.decoded[a]
}

func (r *results) estimate(a arm) evaluate.Estimate { return evaluate.Summarise(r.outcomes(a)) }

func (r *results) difference(a, b arm) evaluate.Estimate {
	return evaluate.Difference(r.outcomes(a), r.outcomes(b))
}
