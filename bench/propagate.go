package bench

import (
	"errors"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/models/hgcgan"
	"github.com/lncast/lncast/models/resgcna"
	"github.com/lncast/lncast/models/similarity"
	"github.com/lncast/lncast/nn"
	"github.com/lncast/lncast/tensor"
)

// propagationKinds is the sparse products of each model: with the lncRNAs' neighbours, and with their diseases.
func propagationKinds() []kind {
	return []kind{
		{"resgcna/spmm", pairAxes, paperShape(), func(m machine, shape []int) (Work, error) {
			data, err := pairData(shape)
			if err != nil {
				return Work{}, err
			}
			model := resgcna.New()
			graph, _, err := similarity.Graphs(m.ctx, m.pool, data, model.WangWeight, model.KL, model.KD)
			if err != nil {
				return Work{}, err
			}
			return propagate(m, graph, model.Width)
		}},
		{"hgcgan/spmm", pairAxes, [][]int{{861, 432, 4518}}, func(m machine, shape []int) (Work, error) {
			links, err := skewedLinks(shape[0], shape[1], shape[2])
			if err != nil {
				return Work{}, err
			}
			return propagate(m, links, hgcgan.New().Width)
		}},
	}
}

// roundTrips is how often one run of propagate goes each way. As in a training step, the products share one program.
const roundTrips = 10

// propagate averages features along the links, and back, as peers/spmm.py does.
func propagate(m machine, links *tensor.CSR, width int) (Work, error) {
	there, back := averaging(links), averaging(links.Transpose())
	x := autograd.Variable(nn.Normal().Draw(links.Cols, width, newRandom()))
	for range roundTrips {
		x = back.Mul(there.Mul(x))
	}
	cost, err := autograd.CostOf(x)
	if err != nil {
		return Work{}, err
	}
	backend, err := m.run.NewBackend()
	if err != nil {
		return Work{}, err
	}
	program, err := autograd.Compile(backend, x)
	if err != nil {
		return Work{}, errors.Join(err, backend.Close())
	}
	return Work{Run: program.Run, Cost: cost, backend: backend}, nil
}

func averaging(links *tensor.CSR) *autograd.Sparse {
	var entries []tensor.Entry
	for e := range links.Entries() {
		entries = append(entries, tensor.Entry{Row: e.Row, Col: e.Col, Value: 1 / float32(links.Degree(e.Row))})
	}
	return autograd.NewSparse(tensor.NewCSR(links.Rows, links.Cols, entries))
}
