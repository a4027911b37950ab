// Package golden gives tests the reference values in testdata, which golden.py there writes.
package golden

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/nn"
	"github.com/lncast/lncast/tensor"
)

// Case is one file of named matrices.
type Case struct {
	t        *testing.T
	matrices map[string][][]float32
}

// Load reads testdata/name.json at the root of the module.
func Load(t *testing.T, name string) Case {
	root, err := os.Getwd()
	require.NoError(t, err)
	for !exists(filepath.Join(root, "go.mod")) {
		require.NotEqual(t, root, filepath.Dir(root), "the test runs outside the module")
		root = filepath.Dir(root)
	}
	text, err := os.ReadFile(filepath.Join(root, "testdata", name+".json"))
	require.NoError(t, err)
	c := Case{t: t}
	require.NoError(t, json.Unmarshal(text, &c.matrices))
	return c
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Dense returns the named matrix.
func (c Case) Dense(name string) *tensor.Dense {
	rows := c.matrices[name]
	require.NotEmpty(c.t, rows, "no golden value for %s", name)
	return tensor.FromSlice(len(rows), len(rows[0]), slices.Concat(rows...))
}

// Sparse returns the named matrix without its zeros.
func (c Case) Sparse(name string) *tensor.CSR {
	dense := c.Dense(name)
	var entries []tensor.Entry
	for n, value := range dense.Data {
		if value != 0 {
			entries = append(entries, tensor.Entry{Row: n / dense.Cols, Col: n % dense.Cols, Value: value})
		}
	}
	return tensor.NewCSR(dense.Rows, dense.Cols, entries)
}

// Set gives each parameter the matrix of its name.
func (c Case) Set(backend autograd.Backend, p *nn.Parameters) {
	for i, name := range p.Names {
		require.NoError(c.t, backend.Write(p.Values[i], c.Dense(name)), name)
	}
}

// Check computes v and holds it to the named matrix, within 1e-4 of that matrix's largest value.
func (c Case) Check(backend autograd.Backend, name string, v *autograd.Value) {
	got, err := autograd.Evaluate(backend, v)
	require.NoError(c.t, err, name)
	want := c.Dense(name)
	largest := float64(max(slices.Max(want.Data), -slices.Min(want.Data)))
	assert.InDeltaSlice(c.t, want.Data, got.Data, 1e-4*largest, name)
}

// CheckGradients checks the gradient of each parameter against the matrix named prefix and its name.
func (c Case) CheckGradients(backend autograd.Backend, prefix string, loss *autograd.Value, p *nn.Parameters) {
	for i, grad := range autograd.Gradients(loss, p.Values...) {
		c.Check(backend, prefix+p.Names[i], grad)
	}
}
