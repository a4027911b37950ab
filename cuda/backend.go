//go:build linux && cgo

package cuda

// #include "calls.h"
import "C"

import (
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/tensor"
)

var errClosed = errors.New("cuda: the backend is closed")

// backend is one stream, with all the memory and graphs that it uses.
type backend struct {
	device      *Device
	driver      *C.Driver
	stream      C.CUstream // nil once closed
	fault       *matrix    // where kernels report a bad row number
	kept        map[*autograd.Value]*matrix
	sparse      map[*tensor.CSR]sparse
	allocations []C.CUdeviceptr
	graphs      []C.CUgraphExec
}

// matrix is 32-bit words on the device, with no gaps between its rows.
type matrix struct {
	rows, cols int
	address    C.CUdeviceptr // 0 until it has memory
	// kept says that it outlives a run, and so has memory of its own. That starts as a copy of initial, or as zeros.
	kept    bool
	initial unsafe.Pointer
}

const wordSize = 4

func (m *matrix) bytes() int { return wordSize * m.rows * m.cols }

// table returns a matrix that will hold a copy of items.
func table[T any](items []T) *matrix {
	if len(items) == 0 {
		items = make([]T, 1) // the driver allocates nothing empty
	}
	return &matrix{rows: len(items), cols: int(unsafe.Sizeof(items[0])) / wordSize, kept: true, initial: unsafe.Pointer(&items[0])}
}

// NewBackend returns a backend with a stream of its own, so that several can share the GPU side by side.
// A program's Run only queues its work: a bad row number is reported by the next Read.
func (d *Device) NewBackend() (autograd.Backend, error) {
	var stream C.CUstream
	if err := d.check("making a stream", C.call_cuStreamCreate(d.driver, &stream, C.STREAM_NON_BLOCKING)); err != nil {
		return nil, err
	}
	b := &backend{device: d, driver: d.driver, stream: stream, fault: table([]uint64{0}),
		kept: map[*autograd.Value]*matrix{}, sparse: map[*tensor.CSR]sparse{}}
	if err := b.realise(b.fault); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// keep returns the matrix that holds v between runs.
func (b *backend) keep(v *autograd.Value) *matrix {
	if b.kept[v] == nil {
		b.kept[v] = &matrix{rows: v.Rows(), cols: v.Cols(), kept: true}
		if v.Initial() != nil {
			b.kept[v].initial = unsafe.Pointer(&v.Initial().Data[0])
		}
	}
	return b.kept[v]
}

// realise gives a kept matrix its memory and its first contents, if it has none yet.
func (b *backend) realise(m *matrix) error {
	if m.address != 0 {
		return nil
	}
	address, err := b.allocate(m.bytes())
	if err == nil {
		err = b.fill(address, m.initial, m.bytes())
	}
	if err == nil {
		m.address, m.initial = address, nil
	}
	return err
}

func (b *backend) allocate(bytes int) (C.CUdeviceptr, error) {
	var address C.CUdeviceptr
	var unused, total C.size_t
	code := C.call_cuMemAlloc(b.driver, &address, C.size_t(bytes))
	if code == C.ERROR_OUT_OF_MEMORY && C.call_cuMemGetInfo(b.driver, &unused, &total) == 0 {
		return 0, fmt.Errorf("cuda: out of memory on %s: %.1f MB more are needed, and %.1f of its %.0f MB are free",
			b.device.name, float64(bytes)/1e6, float64(unused)/1e6, float64(total)/1e6)
	}
	if code == 0 {
		b.allocations = append(b.allocations, address)
	}
	return address, b.device.check("allocating memory", code)
}

// fill copies to the device, after all earlier work. nil stands for zeros.
func (b *backend) fill(to C.CUdeviceptr, from unsafe.Pointer, bytes int) error {
	if from == nil {
		return b.device.check("clearing memory", C.call_cuMemsetD32Async(b.driver, to, 0, C.size_t(bytes/wordSize), b.stream))
	}
	return b.device.check("copying to the GPU", C.upload(b.driver, to, from, C.size_t(bytes), b.stream))
}

func (b *backend) fetch(to unsafe.Pointer, m *matrix) error {
	return b.device.check("waiting for a result", C.download(b.driver, to, m.address, C.size_t(m.bytes()), b.stream))
}

// wait lets all queued work end, and reports a bad row number once.
func (b *backend) wait() error {
	var fault uint64
	if err := b.fetch(unsafe.Pointer(&fault), b.fault); err != nil || fault == 0 {
		return err
	}
	err := fmt.Errorf("cuda: %v is not the number of one of %d rows", math.Float32frombits(uint32(fault)), fault>>32)
	return errors.Join(err, b.fill(b.fault.address, nil, b.fault.bytes()))
}

func (b *backend) Read(v *autograd.Value) (*tensor.Dense, error) {
	switch {
	case b.stream == nil:
		return nil, errClosed
	case v.Err() != nil:
		return nil, v.Err()
	case b.kept[v] == nil && !v.IsLeaf():
		return nil, errors.New("cuda: read: the value is not an output of any program")
	}
	if err := b.wait(); err != nil {
		return nil, err
	}
	m, result := b.keep(v), tensor.NewDense(v.Rows(), v.Cols())
	if err := b.realise(m); err != nil {
		return nil, err
	}
	if err := b.fetch(unsafe.Pointer(&result.Data[0]), m); err != nil {
		return nil, err
	}
	return result, nil
}

func (b *backend) Write(v *autograd.Value, matrix *tensor.Dense) error {
	switch {
	case b.stream == nil:
		return errClosed
	case v.Err() != nil:
		return v.Err()
	case !v.IsVariable():
		return errors.New("cuda: write: only a variable can be written")
	case v.Rows() != matrix.Rows || v.Cols() != matrix.Cols || len(matrix.Data) != v.Rows()*v.Cols():
		return fmt.Errorf("cuda: write: cannot put %dx%d into %v", matrix.Rows, matrix.Cols, v)
	}
	m := b.keep(v)
	if err := b.realise(m); err != nil {
		return err
	}
	return b.fill(m.address, unsafe.Pointer(&matrix.Data[0]), m.bytes())
}

func (b *backend) Close() error {
	if b.stream == nil {
		return nil
	}
	codes := []C.CUresult{C.call_cuStreamSynchronize(b.driver, b.stream)}
	for _, graph := range b.graphs {
		codes = append(codes, C.call_cuGraphExecDestroy(b.driver, graph))
	}
	for _, address := range b.allocations {
		codes = append(codes, C.call_cuMemFree(b.driver, address))
	}
	codes = append(codes, C.call_cuStreamDestroy(b.driver, b.stream))
	*b = backend{device: b.device}
	return b.device.check("closing a backend", codes...)
}
