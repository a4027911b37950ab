package main

import (
	"testing"

	"github.com/lncast/lncast/cuda"
)

func TestABadDeviceIsWrongUsage(t *testing.T) {
	for _, device := range []string{"gpu", "", "cuda:", "cuda:-1", "cuda:x", "cpu:0"} {
		fail(t, exitUsage, "want cpu, cuda or cuda:N", "predict", "--device", device)
	}
}

// The tests of package cuda try the other failures, behind a stand-in for the driver.
func TestWithoutCUDANothingIsReadOrRun(t *testing.T) {
	gpu, absent := cuda.Open(0)
	if absent == nil {
		t.Skip("this machine has a GPU", gpu.Close())
	}
	for _, command := range []string{"predict", "train", "evaluate", "sweep"} {
		fail(t, exitFailure, absent.Error(), command, "--device", "cuda", "--associations", "no such file")
	}
	fail(t, exitFailure, absent.Error(), "bench", "--device", "cuda")
}
