//go:build linux && cgo

package cuda

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "lncast-cuda"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	m.Run()
}

const standInSource = "testdata/standin.cpp"

func compiler() string { return cmp.Or(os.Getenv("CXX"), "c++") }

var buildStandIn = sync.OnceValues(func() (string, error) {
	library := filepath.Join(scratch, "libcuda.so.1")
	said, err := exec.Command(compiler(), "-std=c++17", "-O1", "-fno-strict-aliasing", "-fcf-protection=none", "-fvisibility-inlines-hidden",
		"-shared", "-fPIC", "-Wl,-Bsymbolic", standInSource, "-o", library).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%w: %s", err, said)
	}
	return library, nil
})

// standIn returns the path of a library that acts as the driver, and runs the kernels' source on the CPU.
func standIn(t *testing.T) string {
	if _, err := exec.LookPath(compiler()); err != nil {
		t.Skip("the stand-in for the driver needs a C++ compiler:", err)
	}
	if _, err := os.Stat(standInSource); err != nil {
		t.Skip("the stand-in for the driver needs its source:", err)
	}
	// Looking at the sources also tells go test that its cached result depends on them.
	_, _ = os.ReadDir(".")
	_, _ = os.ReadDir("testdata")
	library, err := buildStandIn()
	require.NoError(t, err)
	return library
}

// openStandIn returns a device whose closing fails the test if anything has leaked.
func openStandIn(t *testing.T) *Device {
	device, err := open(standIn(t), 0)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, device.Close()) })
	return device
}

// onEachDevice runs a test on the stand-in and on a real GPU. With LNCAST_GPU set, a missing GPU is a failure.
func onEachDevice(t *testing.T, test func(t *testing.T, device *Device)) {
	t.Run("stand-in", func(t *testing.T) { test(t, openStandIn(t)) })
	t.Run("gpu", func(t *testing.T) {
		device, err := Open(0)
		if err != nil && os.Getenv("LNCAST_GPU") == "" {
			t.Skip("not run on a GPU:", err)
		}
		require.NoError(t, err)
		defer func() { require.NoError(t, device.Close()) }()
		t.Log("on", device.Name())
		test(t, device)
	})
}
