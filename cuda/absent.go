//go:build !linux || !cgo

package cuda

import (
	"errors"
	"runtime"

	"github.com/lncast/lncast/autograd"
)

// Device is a GPU. This build can open none.
type Device struct{}

func absent() error {
	if runtime.GOOS != "linux" {
		return errors.New("cuda: the backend runs only on Linux, not on " + runtime.GOOS)
	}
	return errors.New("cuda: this program was built without cgo; build it again with a C compiler and CGO_ENABLED=1")
}

// Open says why this build has no CUDA.
func Open(int) (*Device, error) { return nil, absent() }

// Name returns nothing.
func (*Device) Name() string { return "" }

// NewBackend says why this build has no CUDA.
func (*Device) NewBackend() (autograd.Backend, error) { return nil, absent() }

// Close does nothing.
func (*Device) Close() error { return nil }
