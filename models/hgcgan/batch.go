package hgcgan

import (
	"slices"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

// batch is what one step trains on. It is drawn on the backend, anew at each step.
type batch struct {
	query
	target *autograd.Value // the true rows, where the filter passes them
	mask   *autograd.Value // the filter passes cells above 0; nil passes all
}

func (b batch) filter(rows *autograd.Value) *autograd.Value {
	if b.mask == nil {
		return rows
	}
	return rows.Where(b.mask)
}

// newcomerShare is the share of a batch that loses all its links, where there are sequences.
// Without such rows the generator would lean on the links alone, and have nothing to say of a new lncRNA.
const newcomerShare = 0.25

// sampler draws batches.
type sampler struct {
	*Model
	data, noisy *dataset.Dataset
	features    *autograd.Value
	newcomers   bool // whether to train for lncRNAs that have a sequence and no links
}

// draw returns the batches of one kind of step. zeros is how many unknown cells of a row the paper's filter passes.
func (s sampler) draw(key kernels.Key, step *autograd.Value, zeros int) batch {
	known := s.data.Associations
	var candidates []float32
	for i := range known.Rows {
		if s.Variant == Paper || known.Degree(i) > 0 {
			candidates = append(candidates, float32(i))
		}
	}
	size := min(s.Batch, len(candidates))
	rows := autograd.Constant(tensor.FromSlice(len(candidates), 1, candidates)).Gather(autograd.Choose(size, len(candidates), key.Derive(0), step))
	b := batch{query: query{rows: rows, features: s.features.Gather(rows)}, target: autograd.NewSparse(known).Gather(rows)}
	noise := autograd.Uniform(size, known.Cols, key.Derive(1), step)

	if s.Variant == Paper {
		b.profiles = autograd.NewSparse(s.noisy.Associations).Gather(rows)
	} else {
		b.profiles = b.target.Where(noise.Sub(autograd.Scalar(dropShare)))
	}
	if s.newcomers {
		b.linked = autograd.Uniform(size, 1, key.Derive(2), step).Sub(autograd.Scalar(newcomerShare))
		b.profiles = b.profiles.Where(b.linked)
	}

	switch {
	case !s.Filter:
	case s.Variant == Paper:
		either := slices.AppendSeq(slices.Collect(known.Entries()), s.noisy.Associations.Entries())
		links := autograd.NewSparse(tensor.NewCSR(known.Rows, known.Cols, either)).Gather(rows)
		b.mask = links.Add(noise.Sub(links).TopK(zeros))
	default: // what the input shows teaches nothing
		b.mask = autograd.Scalar(1).Broadcast(size, known.Cols).Sub(b.profiles)
		b.target = b.filter(b.target)
	}
	return b
}
